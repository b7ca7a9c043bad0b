// The words around the board: the players, the result, and what is said of the position.

import { MARKS } from "./cells.js";
import { html, setText } from "./dom.js";
import { FRIEND, forkOf, INPUT, isAnalyzing, isBotsTurn, isPlaying, nextJudged } from "./state.js";

/** @import { Shown, View } from "./types" */

/** @returns {View} */
export function playersView() {
  const players = [...MARKS].map((mark) => {
    const name = html("bdi");
    const score = html("b");
    const node = html("div", {}, html("i", { class: `vb-virus vb-paint-${mark}` }), name, " ", score);
    return { node, name, score };
  });
  return {
    node: html("div", { class: "vb-players" }, ...players.map(({ node }) => node)),
    draw({ position }) {
      players.forEach(({ node, name, score }, seat) => {
        setText(name, position.names[seat]);
        setText(score, String(position.scores[seat]));
        node.classList.toggle("vb-to-move", !position.ending && position.mover === seat);
      });
    },
  };
}

/**
 * The forfeit that ended the line that is shown, if one did.
 * @param {Shown} shown
 */
function forfeitOf({ state, position }) {
  const fault = state.line === state.game.moves ? state.account.fault : undefined;
  if (!fault) return null;
  return `A win for ${position.names[1 - fault.seat]}, as ${position.names[fault.seat]} forfeits: it ${fault.detail}.`;
}

/**
 * How the line ended, and the move that decided it.
 * @param {(ply: number) => void} seek
 * @returns {View}
 */
export function resultView(seek) {
  const result = html("p");
  const remark = html("p", { class: "vb-finding" });
  const link = html("button", { class: "vb-finding" });
  const node = html("div", { class: "vb-result" }, result, remark, link);

  /** @param {Shown} shown */
  function draw(shown) {
    const { state, review, thought } = shown;
    node.hidden = !isAnalyzing(state) || (state.game.moves + state.line === "" && !state.account.fault);
    const isGame = state.line === state.game.moves;
    const kind = isGame || !state.game.moves ? "" : `A variation from ply ${forkOf(state, state.line)}. `;
    const forfeit = forfeitOf(shown);
    setText(result, kind + (forfeit ?? review?.ending ?? (isGame && review ? "The game is unfinished." : "")));
    // No move decided a forfeit.
    const finding = forfeit ? null : review?.finding;
    const ply = finding?.ply ?? null;
    const isDue = !forfeit && !thought?.isFinished && state.line.length > state.opening;
    setText(remark, ply !== null ? "" : (finding?.text ?? (isDue ? "Looking for the move that decided it…" : "")));
    setText(link, finding?.text ?? "");
    link.hidden = ply === null;
    link.onclick = () => seek(ply ?? 0);
  }
  return { node, draw };
}

/** @param {Shown} shown */
function promptOf(shown) {
  const { state, position } = shown;
  const mover = position.names[position.mover];
  if (isBotsTurn(shown)) return `Waiting for ${mover}…`;
  if (state.rival?.startsWith(INPUT)) return "An input has only the rival's moves, so play the program's own.";
  return `${state.rival === FRIEND ? `${mover} to move` : "Your move"}: choose a color or a cell, or press 1 to 5.`;
}

/** @param {Shown} shown */
function lastMoveOf({ state, position }) {
  const color = position.colors[Number(state.line[state.ply - 1]) - 1];
  const name = position.names[1 - position.mover].replace(
    /^(you|the rival)$/,
    (it) => it[0].toUpperCase() + it.slice(1),
  );
  return color ? `${name} played ${color.name}, and took ${position.lastTaken.length}. ` : "";
}

/** @param {Shown} shown */
function statusOf(shown) {
  const { state, position } = shown;
  const ending = position.ending ?? (state.ply === state.line.length ? forfeitOf(shown) : null);
  if (state.isProjected) return (lastMoveOf(shown) || "The start. ") + (ending ?? "");
  if (isPlaying(state)) return lastMoveOf(shown) + promptOf(shown);
  const judged = nextJudged(shown);
  const rings = judged?.better && !shown.why ? " Rings show what that takes." : "";
  const place = state.line ? `Ply ${state.ply} of ${state.line.length}. ` : "";
  // The result stands above, unless there is no move to tell it of.
  const end = ending && (state.line ? "The game is over." : ending);
  return place + (end ?? judged?.text ?? `The next move is for ${position.names[position.mover]}.`) + rings;
}

/** @param {Shown} shown */
function progressOf({ state, position, thought, why, isHinted }) {
  if (!isAnalyzing(state) && !isHinted) return "";
  const unanswered = thought?.isFinished ? "The two moves could not be played out." : "Playing both moves out…";
  if (why) return thought?.why?.text ?? unanswered;
  const whose = position.ending ? "" : `Values are for ${position.names[position.mover]}, with best play after. `;
  if (thought?.hasGivenUp) return `${whose}It is too hard to prove all of this: ≈ marks an estimate.`;
  if (!thought?.isFinished) return `${whose}Proving… ≈ marks an estimate.`;
  return thought.values?.every(({ low, high }) => low === high) ? `${whose}All are proved.` : "";
}

/** @returns {View} */
export function statusView() {
  const status = html("p", { class: "vb-status", role: "status" });
  const progress = html("p", { class: "vb-progress" });
  return {
    node: html("div", { class: "vb-words" }, status, progress),
    draw(shown) {
      setText(status, statusOf(shown));
      const words = progressOf(shown);
      const isNewReason = shown.thought?.why && progress.textContent !== words;
      setText(progress, words);
      if (isNewReason) progress.scrollIntoView({ block: "nearest" });
      progress.classList.toggle("vb-reason", shown.why !== null);
    },
  };
}

/**
 * What the mover's program wrote while it chose in this position.
 * @returns {View}
 */
export function stderrView() {
  const title = html("figcaption");
  const text = html("pre", { tabindex: 0 });
  const node = html("figure", { class: "vb-stderr" }, title, text);

  /** @param {Shown} shown */
  function draw(shown) {
    const { state, position } = shown;
    const isInGame = state.ply <= forkOf(state, state.line);
    const fault = state.ply === state.game.moves.length ? state.account.fault : undefined;
    const written = (isInGame && (fault?.stderr ?? state.account.stderr?.[state.ply])) || "";
    node.hidden = !written || !isAnalyzing(state);
    setText(title, `What ${position.names[fault?.seat ?? position.mover]} wrote here to standard error`);
    setText(text, written);
  }
  return { node, draw };
}
