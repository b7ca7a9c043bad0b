import { addressOf } from "./address.js";
import { html } from "./dom.js";

/** @import { Games, State } from "./types" */

/**
 * Offers a page that has only this game, and opens as it stands now.
 * @param {string} anyPage
 * @param {State} state
 */
export function savePage(anyPage, state) {
  const { game, names, opening, account } = state;
  /** @type {Games} */
  const games = {
    names,
    starts: [{ ...game, moves: "" }],
    games: [{ id: 0, seats: [0, 1], start: 0, opening, moves: game.moves, scores: [0, 0], ...account }],
    opens: addressOf(state).toString(),
  };
  const page = new DOMParser().parseFromString(anyPage, "text/html");
  const replace = (/** @type {string} */ selector, /** @type {string} */ text) =>
    page.querySelector(selector)?.replaceChildren(text);
  for (const part of page.querySelectorAll("#tables, #handout")) part.remove();
  page.title = names.join(" against ");
  replace("h1", "Virus Attack");
  replace("#subtitle", "");
  replace("time", new Date().toISOString().slice(0, 16).replace("T", " "));
  // A script's text is written as it is, so a name must not be able to end it.
  replace("#games", JSON.stringify(games).replaceAll("<", "\\u003c"));

  const file = new Blob([`<!DOCTYPE html>\n${page.documentElement.outerHTML}`], { type: "text/html" });
  const link = html("a", { href: URL.createObjectURL(file), download: "virus-attack.html" });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
