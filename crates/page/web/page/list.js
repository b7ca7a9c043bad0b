// An entrant's games.

import { addressOf } from "../board/address.js";
import { html } from "../board/dom.js";
import { stateOfPlayed } from "../board/state.js";

/** @import { Games, PlayedGame } from "../board/types" */

const SEATS = ["first", "second"];

/**
 * @param {Record<string, string>} address
 * @param {(Node | string)[]} words
 */
export function linkTo(address, ...words) {
  return html("a", { href: `#${new URLSearchParams(address)}` }, ...words);
}

/**
 * @param {Games} games
 * @param {PlayedGame} game
 * @param {number} entrant
 * @param {boolean} isReviewed whether the list has a column for what a review found
 */
function rowOf(games, game, entrant, isReviewed) {
  const seat = game.seats.indexOf(entrant);
  const own = game.scores[seat];
  const theirs = game.scores[1 - seat];
  const state = stateOfPlayed(games, game);
  const link = (/** @type {number} */ ply, /** @type {string} */ words) =>
    html("a", { href: `#${addressOf({ ...state, ply })}` }, words);
  const verb = own === theirs ? "drew" : own > theirs ? "won" : "lost";
  const losing = game.losing === undefined ? "" : link(game.losing, `ply ${game.losing}`);
  const verdict = game.hopeless ? "lost from the start" : losing;
  const cells = [
    link(state.ply, `${verb} ${game.fault ? "by forfeit" : `${own} : ${theirs}`}`),
    html("bdi", {}, games.names[game.seats[1 - seat]]),
    SEATS[seat],
    String(game.id),
    // What a review found is the loser's.
    ...(isReviewed ? [own < theirs ? verdict : ""] : []),
  ];
  return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
}

/**
 * @param {Games} games
 * @param {URLSearchParams} address
 */
export function listAt(games, address) {
  const name = address.get("entrant") ?? "";
  const against = address.get("against");
  const onlyForfeits = address.get("only") === "forfeits";
  const back = html("p", {}, linkTo({}, "← Results"));
  const missing = [name, against ?? name].find((one) => !games.names.includes(one));
  if (missing !== undefined)
    return [back, html("p", {}, "This page has no entrant called ", html("bdi", {}, missing), ".")];

  const entrant = games.names.indexOf(name);
  const opponent = games.names.indexOf(against ?? name);
  const listed = games.games.filter(
    ({ seats, fault }) =>
      seats.includes(entrant) &&
      seats.includes(opponent) &&
      (!onlyForfeits || (fault && seats[fault.seat] === entrant)),
  );
  const isReviewed = listed.some(({ losing, hopeless }) => losing !== undefined || hopeless);
  const titles = ["Result", "Opponent", "Seat", "Game", ...(isReviewed ? ["The move that lost"] : [])];
  const table = html("table", {}, html("tr", {}, ...titles.map((title) => html("th", {}, title))));
  for (const game of listed) table.append(rowOf(games, game, entrant, isReviewed));
  const heading = html("h2", {}, onlyForfeits ? "Forfeits of " : "", html("bdi", {}, name));
  if (against !== null) heading.append(" against ", html("bdi", {}, against));
  return [back, heading, html("p", { class: "note" }, "Open a game, and it finds the move that lost."), table];
}
