// The hexagons.

import { changeDetector, svg } from "./dom.js";
import { isAnalyzing, mayMove, nextJudged } from "./state.js";

/** @import { Position, Shown } from "./types" */

const HEXAGON = "0,-11.6 10,-5.8 10,5.8 0,11.6 -10,5.8 -10,-5.8";
const CELL_WIDTH = 20;
const ROW_HEIGHT = 17.4;
export const MARKS = "XO";

export class CellsView {
  node = svg("svg", { class: "vb-cells", role: "img", "aria-label": "The board" });
  /** @type {SVGGElement[]} */
  #cells = [];
  /** @type {Shown | null} */
  #shown = null;
  /** The color under the pointer, whose cells are ringed. */
  #previewed = 0;
  #isNewBoard = changeDetector();

  /** @param {(digit: number) => void} play */
  constructor(play) {
    const digitUnder = (/** @type {Event} */ { target }) =>
      Number(target instanceof Element && target.closest("[data-playable]")?.getAttribute("data-playable"));
    this.node.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse") this.preview(digitUnder(event));
    });
    this.node.addEventListener("pointerleave", () => this.preview(0));
    this.node.addEventListener("click", (event) => {
      // The second click of a pair would be the other player's move.
      if (event.detail <= 1 && digitUnder(event)) play(digitUnder(event));
    });
  }

  /** @param {number} digit */
  preview(digit) {
    if (digit === this.#previewed) return;
    this.#previewed = digit;
    if (this.#shown) this.draw(this.#shown);
  }

  /** @param {Shown} shown */
  draw(shown) {
    const { position } = shown;
    if (position !== this.#shown?.position) this.#previewed = 0;
    this.#shown = shown;
    if (this.#isNewBoard(position.digits, position.shifted)) this.#lay(position);
    const changing = shown.thought?.why?.cells;
    const better = isAnalyzing(shown.state) ? nextJudged(shown)?.better : null;
    const ringedColor = position.colors[(this.#previewed || better || 0) - 1];
    const ringed = new Set(changing || !mayMove(shown) ? [] : ringedColor?.takes);
    const lastTaken = new Set(position.lastTaken);
    this.#cells.forEach((cell, at) => {
      const digit = position.digits[at];
      const isHealthy = position.owners[at] === ".";
      const heir = changing?.findIndex((cells) => cells.includes(at)) ?? position.heir ?? -1;
      const hasHeir = isHealthy && heir >= 0;
      const classes = [
        `vb-paint-${isHealthy ? digit : position.owners[at]}`,
        isHealthy && !hasHeir ? "vb-labeled" : "",
        hasHeir ? "vb-bequeathed" : "",
        lastTaken.has(at) ? "vb-fresh" : "",
        ringed.has(at) ? "vb-ringed" : "",
        changing && isHealthy && !hasHeir ? "vb-dimmed" : "",
      ];
      update(cell, "class", classes.filter(Boolean).join(" "));
      update(cell, "data-owner", position.owners[at]);
      update(cell, "data-playable", isHealthy && mayMove(shown) ? digit : null);
      update(cell.children[1], "class", `vb-paint-${hasHeir ? MARKS[heir] : digit}`);
    });
  }

  /** @param {Position} position */
  #lay({ digits, shifted }) {
    const columns = digits.length / shifted.length;
    const width = CELL_WIDTH * columns + 18;
    const height = ROW_HEIGHT * shifted.length + 15;
    this.node.setAttribute("viewBox", `-14 -16 ${width} ${height}`);
    this.node.style.setProperty("--aspect", String(width / height));
    this.#cells = [...digits].map((digit, at) => {
      const row = Math.floor(at / columns);
      const x = CELL_WIDTH * ((at % columns) + (shifted[row] ? 0.5 : 0));
      const parts = [svg("polygon", { points: HEXAGON }), svg("circle", { r: 7 }), svg("text", {}, digit)];
      return svg("g", { transform: `translate(${x} ${ROW_HEIGHT * row})` }, ...parts);
    });
    this.node.replaceChildren(...this.#cells);
  }
}

/**
 * Most cells are as they were, and the browser then has nothing to draw again.
 * @param {Element} node
 * @param {string} name
 * @param {string | null} value
 */
function update(node, name, value) {
  if (value === null) node.removeAttribute(name);
  else if (node.getAttribute(name) !== value) node.setAttribute(name, value);
}
