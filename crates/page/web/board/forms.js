// Beginning a game, and opening pasted text.

import { html, messageOf } from "./dom.js";
import { randomSeed } from "./session.js";
import { FRIEND, gameSoFar, stateOf, stateOfPlay } from "./state.js";

/** @import { Session } from "./session.js" */
/** @import { Rules, Shown } from "./types" */

/** As for a board's file. */
const MOST_TEXT = 2 ** 20;

/**
 * @param {string} title
 * @param {string[][]} options each a value and its words
 */
function choice(title, options) {
  const select = html("select", {}, ...options.map(([value, words]) => html("option", { value }, words)));
  return { select, label: html("label", {}, html("span", {}, title), select) };
}

export class Forms {
  #rival = choice("Against", [[FRIEND, "a friend"]]);
  #seat = choice("You play", [
    ["0", "black, first"],
    ["1", "white, second"],
  ]);
  #board = choice("On", [
    ["random", "a random board"],
    ["fair", "a fair board: a proved draw"],
    ["this", "this position"],
  ]);
  #text = html("textarea", { rows: 8, spellcheck: "false", wrap: "off" });
  #problem = html("p", { class: "vb-notice", role: "alert" });
  /** @type {Rules | undefined} */
  #firstRules;

  /**
   * @param {Session} session
   * @param {() => void} onClose
   */
  constructor(session, onClose) {
    this.session = session;
    this.onClose = onClose;
    const settings = [this.#rival.label, this.#seat.label, this.#board.label];
    const box = html(
      "label",
      {},
      html("span", {}, "A board, a diagram, a saved game or a program's input"),
      this.#text,
    );
    this.gameForm = this.#form("Play", settings, () => session.act((shown) => this.#begin(shown)));
    this.textForm = this.#form("Open", [box, this.#problem], () => this.read(this.#text.value));
    this.#rival.select.onchange = () => {
      this.#seat.label.hidden = this.#rival.select.value === FRIEND;
    };
    this.node = html("div", {}, this.gameForm, this.textForm);
  }

  /**
   * @param {string} verb
   * @param {Element[]} fields
   * @param {() => void} submit
   */
  #form(verb, fields, submit) {
    const cancel = html("button", { type: "button" }, "Cancel");
    const buttons = html("div", { class: "vb-row" }, html("button", {}, verb), cancel);
    const form = html("form", { class: "vb-form", hidden: "" }, ...fields, buttons);
    cancel.onclick = () => this.close();
    form.onsubmit = (event) => {
      event.preventDefault();
      submit();
    };
    return form;
  }

  /** @param {Shown} shown */
  draw({ state }) {
    // A diagram's rules may be a puzzle's, with a few moves left, which would not suit a new board.
    this.#firstRules ??= state.game.rules;
  }

  /** @param {HTMLFormElement | null} form */
  #showOnly(form) {
    for (const one of [this.gameForm, this.textForm]) one.hidden = one !== form;
  }

  close() {
    if (this.node.contains(document.activeElement)) this.onClose();
    this.#showOnly(null);
  }

  newGame = () => {
    this.session.act(async ({ state }) => {
      const { select } = this.#rival;
      if (select.length === 1) {
        const rungs = await this.session.host.ask("rungs", {});
        select.append(...rungs.map((rung, at) => html("option", { value: rung }, `level ${at + 1}: ${rung}`)));
        select.value = state.rival && rungs.includes(state.rival) ? state.rival : rungs[1];
      }
      this.#showOnly(this.gameForm);
      select.focus();
      return null;
    });
  };

  paste = (text = "", problem = "") => {
    this.#showOnly(this.textForm);
    this.#text.value = text;
    this.#problem.textContent = problem;
    this.#text.focus();
    if (!problem) this.#text.select();
  };

  /** @param {string} text */
  read(text) {
    this.session.act(async ({ state }) => {
      try {
        if (text.length > MOST_TEXT) throw new Error("the text is over 1 MiB long");
        const rules = this.#firstRules ?? state.game.rules;
        const { game, rival, seat } = await this.session.host.ask("read", { text, rules });
        this.close();
        await this.session.replace(rival ? stateOfPlay(game, rival, seat) : stateOf(game));
      } catch (error) {
        this.paste(text.length > MOST_TEXT ? "" : text, messageOf(error));
      }
      return null;
    });
  }

  /** @param {Shown} shown */
  async #begin({ state, position }) {
    const kind = this.#board.select.value;
    if (kind === "this" && position.ending) throw new Error("This game is over. Go back to an earlier position first.");
    const deal = { isFair: kind === "fair", seed: randomSeed(), rules: this.#firstRules ?? state.game.rules };
    const game = kind === "this" ? gameSoFar(state) : await this.session.host.ask("deal", deal);
    this.close();
    return this.session.replace(stateOfPlay(game, this.#rival.select.value, Number(this.#seat.select.value)));
  }
}
