// What the buttons and the keys do.

import { savePage } from "./save.js";
import { afterMove, atPly, backInGame, isAnalyzing, isPlaying, mayMove, undone } from "./state.js";

/** @import { Session } from "./session.js" */
/** @import { Command, Shown } from "./types" */

/**
 * The digit of a color that is proved best, or 0.
 * @param {Shown} shown
 */
function bestDigit({ thought, state }) {
  const played = Number(state.line[state.ply]);
  if (thought?.values?.[played - 1]?.isBest) return played;
  return (thought?.values?.findIndex(({ isBest }) => isBest) ?? -1) + 1;
}

/**
 * Whether the game that was last left is one that the user was playing.
 * @param {Session} session
 */
function wasInPlay({ replaced }) {
  return replaced.slice(-1).some(isPlaying);
}

/**
 * The ply of the nearest blunder, earlier (-1) or later (1).
 * @param {Shown} shown
 * @param {number} direction
 */
function blunderToward({ review, state }, direction) {
  const plies = review?.moves.filter(({ ply, mark }) => mark && (ply - state.ply) * direction > 0) ?? [];
  return plies.at(direction > 0 ? 0 : -1)?.ply;
}

/**
 * @param {Session} session
 * @returns {Command[]}
 */
export function stepCommands(session) {
  /** @type {(label: string, title: string, key: string, plies: number) => Command} */
  const step = (label, title, key, plies) => ({
    label,
    title,
    key,
    isOffered: ({ state }) => !isPlaying(state),
    isPossible: ({ state }) => atPly(state, state.ply + plies).ply !== state.ply,
    run: () => session.act(({ state }) => atPly(state, state.ply + plies)),
  });
  return [
    step("«", "Start", "Home", -Infinity),
    step("‹", "Back", "ArrowLeft", -1),
    step("›", "Next", "ArrowRight", 1),
    step("»", "End", "End", Infinity),
  ];
}

/**
 * @param {Session} session
 * @returns {Command[]}
 */
export function gameCommands(session) {
  const { isReferee, mayUndo } = session.host;
  /** @type {(label: string, key: string, direction: number) => Command} */
  const blunder = (label, key, direction) => ({
    label,
    key,
    isOffered: ({ state }) => isAnalyzing(state) && state.line !== "",
    isPossible: (shown) => blunderToward(shown, direction) !== undefined,
    run: () => session.act((shown) => atPly(shown.state, blunderToward(shown, direction) ?? shown.state.ply)),
  });
  return [
    blunder("Earlier blunder", "ArrowUp", -1),
    blunder("Later blunder", "ArrowDown", 1),
    {
      label: "Play the best",
      key: "b",
      isOffered: ({ state }) => isAnalyzing(state),
      isPossible: (shown) => bestDigit(shown) > 0,
      run: () => session.act((shown) => (bestDigit(shown) ? afterMove(shown.state, bestDigit(shown)) : null)),
    },
    {
      label: "Back to the game",
      key: "Escape",
      isOffered: ({ state }) => isAnalyzing(state) && state.line !== state.game.moves && state.game.moves !== "",
      run: () => session.act(({ state }) => backInGame(state)),
    },
    {
      label: "Undo",
      key: "u",
      isOffered: ({ state }) => state.rival !== null && !state.isProjected && mayUndo,
      isPossible: (shown) => undone(shown) !== null,
      run: () => session.act(undone),
    },
    {
      label: "Hint",
      key: "h",
      isOffered: ({ state }) => isPlaying(state),
      isPossible: (shown) => mayMove(shown) && !shown.isHinted,
      run: () => session.wonder({ isHinted: true }),
    },
    {
      label: "Stop and analyze",
      isOffered: ({ state }) => isPlaying(state) && !isReferee,
      run: () => session.act(({ state }) => session.replace({ ...state, rival: null })),
    },
    {
      label: "Play on",
      isOffered: (shown) => isAnalyzing(shown.state) && wasInPlay(session),
      run: () => session.restore(),
    },
    ...[true, false].map((pauses) => ({
      label: pauses ? "Pause" : "Go on",
      key: " ",
      isOffered: (/** @type {Shown} */ { state }) => state.isProjected && session.isPaused !== pauses,
      run: () => session.pause(pauses),
    })),
    {
      label: "Leave the projector",
      key: "Escape",
      isOffered: ({ state }) => state.isProjected,
      run: () => session.act(({ state }) => ({ ...state, isProjected: false })),
    },
  ];
}

/**
 * @param {Session} session
 * @param {{ newGame(): void, paste(text?: string): void }} forms
 * @returns {Command[]}
 */
export function fileCommands(session, forms) {
  const isShown = (/** @type {Shown} */ { state }) => !state.isProjected;
  const mayLeave = (/** @type {Shown} */ shown) => isShown(shown) && !session.host.isReferee;

  async function copy() {
    const diagram = session.shown?.position.diagram ?? "";
    try {
      await navigator.clipboard.writeText(diagram);
      session.tell("The position is copied, as text.");
    } catch {
      forms.paste(diagram);
      session.tell("The browser would not copy it. Copy it from the box.");
    }
  }

  /** @param {Shown} shown */
  async function save({ state }) {
    // Another page has no such rival to go on against.
    savePage(await session.host.page(), session.host.isReferee ? { ...state, rival: null } : state);
    return null;
  }

  function project() {
    session.pause(false);
    session.act(({ state }) => ({
      ...state,
      rival: session.host.isReferee ? state.rival : null,
      ply: 0,
      isProjected: true,
    }));
  }

  return [
    { label: "New game", key: "n", isOffered: mayLeave, run: forms.newGame },
    {
      label: "Previous game",
      isOffered: (shown) =>
        mayLeave(shown) && session.replaced.length > 0 && !(isAnalyzing(shown.state) && wasInPlay(session)),
      run: () => session.restore(),
    },
    { label: "Paste", title: "Paste a position", isOffered: mayLeave, run: () => forms.paste() },
    { label: "Copy", title: "Copy the position", key: "c", isOffered: isShown, run: copy },
    { label: "Save", title: "Save as a page", key: "s", isOffered: isShown, run: () => session.act(save) },
    {
      label: "Projector",
      key: "p",
      isOffered: ({ state }) => isAnalyzing(state) && state.line !== "",
      run: project,
    },
  ];
}
