// A state as the end of an address. It holds the whole game, so a link outlives the page's next edition.

import { isPlaying, SEAT_NAMES, stateOf } from "./state.js";

/** @import { State } from "./types" */

const MOST_VARIATIONS = 500;

/** @param {State} state */
export function addressOf(state) {
  const { board, rules, start, moves } = state.game;
  const parts = {
    first: state.names[0],
    second: state.names[1],
    ply: String(state.ply),
    line: state.line === moves ? "" : state.line,
    projector: state.isProjected ? "1" : "",
    rival: isPlaying(state) ? state.rival : "",
    seat: isPlaying(state) && state.seat ? "1" : "",
    moves,
    opening: state.opening ? String(state.opening) : "",
    variations: state.variations.join("-"),
    board: board.join("-"),
    owners: start?.owners.join("-"),
    mover: start?.to_move,
    rules: [rules.capture, rules.layout, rules.move_limit].join("_"),
  };
  const address = new URLSearchParams();
  for (const [name, value] of Object.entries(parts)) if (value) address.set(name, value);
  return address;
}

/**
 * Only the form is checked here. Whether it is a game is for the rules to say.
 * @param {URLSearchParams} address
 * @returns {State}
 */
export function stateAt(address) {
  const text = (/** @type {string} */ name) => address.get(name) ?? "";
  const list = (/** @type {string} */ name) => text(name).split("-").filter(Boolean);
  const count = (/** @type {string} */ name, /** @type {number} */ most) => {
    const given = text(name) || "0";
    if (!/^\d+$/.test(given) || Number(given) > most) throw new Error(`${name} must be a number from 0 to ${most}`);
    return Number(given);
  };
  const [capture, layout, limit] = text("rules").split("_");
  if (!/^\d+$/.test(limit)) throw new Error("its rules are missing or cut short");
  const game = {
    board: list("board"),
    rules: { capture, layout, move_limit: Number(limit) },
    start: text("owners") ? { owners: list("owners"), to_move: text("mover") } : null,
    moves: text("moves"),
  };
  const given = stateOf(game, {
    names: [text("first") || SEAT_NAMES[0], text("second") || SEAT_NAMES[1]],
    opening: count("opening", game.moves.length),
  });
  const line = text("line") || game.moves;
  const variations = [...new Set([...list("variations"), line])].filter((one) => one !== game.moves);
  if (variations.length > MOST_VARIATIONS) throw new Error(`it has over ${MOST_VARIATIONS} variations`);
  // The rules would skip a space, and the board would count it as a ply.
  const stray = [game.moves, ...variations].join("").match(/[^1-5]/u);
  if (stray) throw new Error(`a move is a digit from 1 to 5, not "${stray}"`);
  if (text("rival")) return { ...given, variations, rival: text("rival"), seat: count("seat", 1) };
  const ply = address.has("ply") ? count("ply", line.length) : line.length;
  return { ...given, variations, line, ply, isProjected: Boolean(text("projector")) };
}
