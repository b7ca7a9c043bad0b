// The analysis board, with the kernel for its engine.

import { Board } from "../board/board.js";
import { Kernel } from "./kernel.js";

/** @import { Ask, State } from "../board/types" */
/** @import { GameView, Model } from "./types" */

const POLL_MS = 100;

/**
 * @param {Model} model
 * @param {HTMLElement} root
 */
export function mountGame(model, root) {
  const view = () => /** @type {GameView} */ (model.get("_view"));
  const kernel = new Kernel(model, root);

  /**
   * A bot thinks on a thread of its own, which may send nothing, so it is asked until it has moved.
   * @type {Ask}
   */
  async function ask(name, call) {
    for (;;) {
      const answer = await kernel.ask(name, call);
      if (answer !== "thinking") return answer;
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  /**
   * The kernel gets no word of what it sent itself, since it may have gone on by now.
   * @param {State} state
   * @param {boolean} isGiven
   */
  function note(state, isGiven) {
    if (!isGiven) kernel.ask("note", { state, origin: kernel.name }).catch(() => {});
  }

  const { isReferee, mayUndo } = view();
  const board = new Board({ ask, ready: kernel.ready, note, page: () => kernel.ask("page"), isReferee, mayUndo });

  function follow() {
    board.session.open(view().state, "", (problem) => board.session.tell(problem));
  }

  function followOthers() {
    if (view().origin !== kernel.name) follow();
  }

  /**
   * The keys are the board's while it has the focus, or the pointer.
   * @param {KeyboardEvent} event
   */
  function press(event) {
    const hasFocus = event.target instanceof Node && root.contains(event.target);
    const isForAnother = event.target instanceof Element && event.target.closest(".virants, .jp-Dialog");
    // With only the pointer, the notebook keeps its letters, such as B for a new cell.
    const isPointedAt = root.matches(":hover") && !isForAnother && /^([1-5]|ArrowLeft|ArrowRight)$/.test(event.key);
    if (hasFocus || isPointedAt) board.press(event);
  }

  root.append(board.node);
  addEventListener("keydown", press, { capture: true });
  model.on("change:_view", followOthers);
  follow();
  return () => {
    board.session.empty();
    // The kernel keeps a widget whose output is cleared, but need not keep its solver's memory.
    kernel.ask("rest");
    kernel.close();
    removeEventListener("keydown", press, { capture: true });
    model.off("change:_view", followOthers);
  };
}
