// The moves of the line that is shown, and the list of variations.

import { changeDetector, html } from "./dom.js";
import { forkOf, isAnalyzing, withoutVariation } from "./state.js";

/** @import { Session } from "./session.js" */
/** @import { Shown, State, View } from "./types" */

/** Of a longer line, only the moves this near to the position are listed. */
const LISTED_PLIES = 200;
const VARIATION_PLIES = 8;

/**
 * @param {Session} session
 * @returns {View}
 */
export function movesView(session) {
  const node = html("div", { class: "vb-moves", "aria-hidden": "true" });
  const hasChanged = changeDetector();
  // A move that is drawn again between the press and the release would lose its click.
  node.onpointerdown = ({ target }) => {
    if (target instanceof HTMLElement && target.dataset.ply) session.seek(Number(target.dataset.ply));
  };

  /** @param {Shown} shown */
  function draw({ state, review }) {
    node.hidden = !isAnalyzing(state);
    const marks = new Map(review?.moves.map(({ ply, mark }) => [ply, mark]));
    const fork = forkOf(state, state.line);
    if (!hasChanged(state.line, state.ply, fork, [...marks])) return;
    const first = Math.max(0, state.ply - LISTED_PLIES);
    const chips = [...state.line.slice(first, state.ply + LISTED_PLIES)].map((digit, at) => {
      const ply = first + at;
      const chip = html("span", { class: `vb-chip vb-paint-${digit}`, "data-ply": ply, title: `Ply ${ply}` }, digit);
      chip.classList.toggle("vb-current", ply === state.ply);
      chip.classList.toggle("vb-aside", ply >= fork);
      chip.dataset.mark = marks.get(ply) ?? "";
      return chip;
    });
    node.replaceChildren(...chips);
  }
  return { node, draw };
}

/**
 * @param {Session} session
 * @returns {View}
 */
export function variationsView(session) {
  const node = html("ul", { class: "vb-variations", "aria-label": "Variations" });
  const hasChanged = changeDetector();

  /**
   * @param {State} state
   * @param {string} line
   */
  function item(state, line) {
    const fork = forkOf(state, line);
    const moves = [...line.slice(fork, fork + VARIATION_PLIES)];
    const chips = moves.map((digit) => html("span", { class: `vb-chip vb-paint-${digit}` }, digit));
    const more = line.length > fork + VARIATION_PLIES ? "…" : "";
    const open = html("button", { "data-line": line }, `From ply ${fork}: `, ...chips, more);
    const remove = html("button", { "aria-label": `Remove the variation from ply ${fork}` }, "×");
    open.onclick = () => session.act(({ state }) => ({ ...state, line, ply: line.length }));
    remove.onclick = () => session.act(({ state }) => withoutVariation(state, line));
    return html("li", {}, open, remove);
  }

  /** @param {Shown} shown */
  function draw({ state }) {
    node.hidden = !isAnalyzing(state) || state.variations.length === 0;
    if (hasChanged(state.game.moves, state.variations)) {
      node.replaceChildren(...state.variations.map((line) => item(state, line)));
    }
    for (const open of node.querySelectorAll("[data-line]")) {
      open.setAttribute("aria-current", String(open.getAttribute("data-line") === state.line));
    }
  }
  return { node, draw };
}
