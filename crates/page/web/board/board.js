// The analysis board. It knows no rule: its host answers for those, and for the engine.

import { CellsView } from "./cells.js";
import { askWhy, colorsView, DIGITS } from "./colors.js";
import { fileCommands, gameCommands, stepCommands } from "./commands.js";
import { html, setEnabled, setText } from "./dom.js";
import { Forms } from "./forms.js";
import { graphView } from "./graph.js";
import { movesView, variationsView } from "./lines.js";
import { Session } from "./session.js";
import { isAnalyzing, isPlaying } from "./state.js";
import { playersView, resultView, statusView, stderrView } from "./story.js";

/** @import { Command, Host, Shown, View } from "./types" */

const KEY_NAMES = new Map([
  ["ArrowLeft", "←"],
  ["ArrowRight", "→"],
  ["ArrowUp", "↑"],
  ["ArrowDown", "↓"],
  ["Escape", "Esc"],
  [" ", "Space"],
]);
const ANALYSIS_KEYS =
  "A ply is one move. Keys: 1 to 5 play a color, ← → Home End step, ↑ ↓ go to blunders, Esc leaves a variation, " +
  "B plays the best, W asks why. N, C, S and P are New game, Copy, Save and Projector.";
const PLAY_KEYS = "Keys: 1 to 5 play a color, U takes it back, H gives a hint.";

/**
 * @param {Command} command
 * @param {Shown} shown
 */
function isEnabled(command, shown) {
  return command.isOffered(shown) && (command.isPossible?.(shown) ?? true);
}

/**
 * @param {Command} command
 * @returns {View}
 */
function commandView(command) {
  const { label, title = label, key = "" } = command;
  const keyName = KEY_NAMES.get(key) ?? (key.length === 1 ? key.toUpperCase() : key);
  const node = html("button", { "aria-label": title, title: key ? `${title} (${keyName})` : title }, label);
  node.onclick = () => node.getAttribute("aria-disabled") === "false" && command.run();
  return {
    node,
    draw(shown) {
      node.hidden = !command.isOffered(shown);
      setEnabled(node, isEnabled(command, shown));
    },
  };
}

/**
 * @param {(ply: number) => void} seek
 * @returns {View}
 */
function sliderView(seek) {
  const node = html("input", { type: "range", min: 0, "aria-label": "Moves played" });
  node.oninput = () => seek(node.valueAsNumber);
  return {
    node,
    draw({ state }) {
      node.hidden = !isAnalyzing(state);
      node.max = String(state.line.length);
      if (!node.matches(":active")) node.value = String(state.ply);
    },
  };
}

/** @returns {View} */
function footView() {
  const node = html("p", { class: "vb-foot" });
  return {
    node,
    draw({ state, position }) {
      setText(node, `Rules: ${position.rules}. ${isPlaying(state) ? PLAY_KEYS : ANALYSIS_KEYS}`);
    },
  };
}

export class Board {
  /** @type {View[]} */
  #views = [];
  #notice = html("p", { class: "vb-notice", role: "alert" });

  /** @param {Host} host */
  constructor(host) {
    const session = new Session(host, () => this.#draw());
    const seek = (/** @type {number} */ ply) => session.seek(ply);
    const cells = new CellsView((digit) => session.play(digit));
    this.session = session;
    this.forms = new Forms(session, () => {
      this.node.focus({ preventScroll: true });
      // On a phone, the forms are far below it.
      cells.node.scrollIntoView({ block: "nearest" });
    });
    const steps = stepCommands(session);
    const ofGame = gameCommands(session);
    const ofFile = fileCommands(session, this.forms);
    this.commands = [...steps, ...ofGame, ...ofFile];

    const [start, back, next, end] = steps.map(commandView);
    const field = this.#group("vb-field", [
      playersView(),
      cells,
      colorsView(session, (digit) => cells.preview(digit)),
      this.#group("vb-steps", [start, back, sliderView(seek), next, end]),
    ]);
    const side = this.#group("vb-side", [
      statusView(),
      this.#group("vb-row", ofGame.map(commandView)),
      stderrView(),
      graphView(seek),
      movesView(session),
      variationsView(session),
      this.#group("vb-row", ofFile.map(commandView)),
      this.forms,
      footView(),
    ]);
    side.node.firstChild?.after(this.#notice);
    this.#views = [resultView(seek), field, side];
    this.layout = html("div", { class: "vb-layout", hidden: "" }, ...this.#views.map(({ node }) => node));
    this.trouble = html("p", { class: "vb-notice", role: "alert" });
    /** @type {HTMLElement} */
    this.node = html("div", { class: "vb", tabindex: -1 }, this.trouble, this.layout);
  }

  /**
   * @param {string} name
   * @param {View[]} views
   * @returns {View}
   */
  #group(name, views) {
    return {
      node: html("div", { class: name }, ...views.map(({ node }) => node)),
      draw(shown) {
        for (const view of views) view.draw(shown);
      },
    };
  }

  #draw() {
    const { shown, notice } = this.session;
    const focused = document.activeElement;
    const hadFocus = this.node.contains(focused);
    this.layout.hidden = !shown;
    setText(this.trouble, shown ? "" : notice);
    setText(this.#notice, shown ? notice : "");
    if (!shown) return;
    this.node.classList.toggle("vb-projected", shown.state.isProjected);
    this.node.classList.toggle("vb-playing", isPlaying(shown.state));
    for (const view of this.#views) view.draw(shown);
    // A button that has gone must not take the keys with it.
    if (hadFocus && !(focused?.isConnected && !focused.closest("[hidden]"))) this.node.focus({ preventScroll: true });
  }

  /**
   * Acts on a key, if it is one of the board's.
   * @param {KeyboardEvent} event
   */
  press(event) {
    const action = this.#actionOf(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat || event.key.startsWith("Arrow")) action();
  }

  /** @param {KeyboardEvent} event */
  #actionOf({ key, code, target, ctrlKey, metaKey, altKey }) {
    const { session } = this;
    const { shown } = session;
    if (key === "Escape" && target instanceof Node && this.forms.node.contains(target)) return () => this.forms.close();
    const isTyping =
      target instanceof Element && target.closest("form, textarea, pre, [contenteditable], input:not([type=range])");
    const isPressingAButton = key === " " && target instanceof HTMLButtonElement;
    if (!shown || ctrlKey || metaKey || altKey || isTyping || isPressingAButton) return null;
    // A letter of another alphabet goes by its place on the keyboard.
    const letter = /^[^ -~]$/.test(key) ? code.replace(/^Key/, "") : key;
    const name = letter.length === 1 ? letter.toLowerCase() : key;
    if (DIGITS.includes(Number(name))) return () => session.play(Number(name));
    if (name === "Escape" && shown.why) return () => session.wonder({ why: null });
    if (name === "w") return () => askWhy(session, Number(shown.state.line[shown.state.ply]));
    // Whether a step is possible may depend on those that are still waiting.
    const isStep = (/** @type {Command} */ command) => (command.key?.length ?? 0) > 1 && command.isOffered(shown);
    return this.commands.find((command) => command.key === name && (isStep(command) || isEnabled(command, shown)))?.run;
  }
}
