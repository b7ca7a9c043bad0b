// The five colors' buttons, each with its value and its "Why?".

import { html, setEnabled, setText } from "./dom.js";
import { isAnalyzing, mayMove } from "./state.js";

/** @import { Session } from "./session.js" */
/** @import { Shown, View } from "./types" */

export const DIGITS = [1, 2, 3, 4, 5];

/**
 * Asks why a color is worse than the best, or takes the question back.
 * @param {Session} session
 * @param {number} digit
 */
export function askWhy(session, digit) {
  session.act((shown) => {
    const mayAsk = digit > 0 && (isAnalyzing(shown.state) || shown.isHinted);
    if (mayAsk) session.wonder({ why: shown.why === digit ? null : digit });
    return null;
  });
}

/**
 * @param {Session} session
 * @param {(digit: number) => void} preview
 * @returns {View}
 */
export function colorsView(session, preview) {
  const colors = DIGITS.map((digit) => colorView(session, preview, digit));
  return {
    node: html("div", { class: "vb-colors" }, ...colors.map(({ node }) => node)),
    draw(shown) {
      for (const color of colors) color.draw(shown);
    },
  };
}

/**
 * @param {Session} session
 * @param {(digit: number) => void} preview
 * @param {number} digit
 * @returns {View}
 */
function colorView(session, preview, digit) {
  const name = html("span", { class: "vb-color-name" });
  const gain = html("span", { class: "vb-gain" });
  const worth = html("span", { class: "vb-worth" });
  const button = html("button", { class: `vb-paint-${digit}`, "data-color": digit }, name, " ", gain, " ", worth);
  const tags = html("span", { class: "vb-tags" });
  const why = html("button", { class: "vb-why" }, "Why?");
  button.onclick = (event) => event.detail <= 1 && session.play(digit);
  button.onpointerenter = (event) => event.pointerType === "mouse" && preview(digit);
  button.onfocus = () => button.matches(":focus-visible") && preview(digit);
  button.onpointerleave = () => preview(0);
  button.onblur = () => preview(0);
  why.onclick = () => askWhy(session, digit);

  /** @param {Shown} shown */
  function draw(shown) {
    const { state, position } = shown;
    const color = position.colors[digit - 1];
    const value = shown.thought?.values?.[digit - 1];
    const isPlayed = isAnalyzing(state) && state.line[state.ply] === String(digit);
    setText(name, `${digit} ${color.name}`);
    setText(gain, position.ending ? "" : `takes ${color.takes.length}`);
    setText(worth, value?.text.replace("by ", "by\u00a0") ?? "");
    worth.classList.toggle("vb-estimate", Boolean(value?.isEstimate));
    setText(
      tags,
      [value?.isBest ? "best" : "", value?.seemsBest ? "best?" : "", isPlayed ? "played" : ""]
        .filter(Boolean)
        .join(", "),
    );
    button.classList.toggle("vb-best", Boolean(value?.isBest));
    setEnabled(button, mayMove(shown));
    for (const bound of /** @type {const} */ (["low", "high"])) {
      if (value) button.dataset[bound] = String(value[bound]);
      else delete button.dataset[bound];
    }
    why.hidden = !value || value.isBest || value.seemsBest;
    why.setAttribute("aria-label", `Why? Why ${color.name} is worse`);
    why.setAttribute("aria-pressed", String(shown.why === digit));
  }
  return { node: html("div", {}, button, html("div", { class: "vb-under" }, tags, why)), draw };
}
