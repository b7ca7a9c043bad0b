// Moving about a game and its variations. A state is never changed: each step gives a new one.

/** @import { Game, Games, PlayedGame, Shown, State } from "./types" */

export const FRIEND = "friend";
/** Before the moves of a rival that only repeats a program's input. */
export const INPUT = "input:";
export const SEAT_NAMES = ["first player", "second player"];

/**
 * At the game's last position.
 * @param {Game} game
 * @param {Partial<State>} more
 * @returns {State}
 */
export function stateOf(game, more = {}) {
  return {
    game,
    names: SEAT_NAMES,
    opening: 0,
    account: {},
    variations: [],
    line: game.moves,
    ply: game.moves.length,
    rival: null,
    seat: 0,
    isOver: false,
    isProjected: false,
    ...more,
  };
}

/**
 * @param {Games} games
 * @param {PlayedGame} played
 */
export function stateOfPlayed({ names, starts }, { start, moves, seats, opening = 0, fault, stderr }) {
  const account = { fault, stderr };
  return stateOf({ ...starts[start], moves }, { names: seats.map((entrant) => names[entrant]), opening, account });
}

/**
 * A game of the user's own, which goes on from the end of another.
 * @param {Game} game
 * @param {string} rival
 * @param {number} seat
 */
export function stateOfPlay(game, rival, seat) {
  const names = rival === FRIEND ? ["Black", "White"] : ["you", "you"];
  if (rival !== FRIEND) names[1 - seat] = rival.startsWith(INPUT) ? "the rival" : rival;
  return stateOf(game, { names, opening: game.moves.length, rival, seat });
}

/**
 * The game up to the position that is shown.
 * @param {State} state
 */
export function gameSoFar({ game, line, ply }) {
  return { ...game, moves: line.slice(0, ply) };
}

/** @param {State} state */
export function isAtGameEnd({ game, line, ply }) {
  return line === game.moves && ply === line.length;
}

/** @param {State} state */
export function isPlaying({ rival, isOver }) {
  return rival !== null && !isOver;
}

/** @param {State} state */
export function isAnalyzing(state) {
  return !isPlaying(state) && !state.isProjected;
}

/** @param {Shown} shown */
export function isBotsTurn({ state, position }) {
  return isPlaying(state) && state.rival !== FRIEND && position.mover !== state.seat;
}

/** @param {Shown} shown */
export function mayMove(shown) {
  return !shown.position.ending && !isBotsTurn(shown) && !shown.state.isProjected;
}

/**
 * How many moves a line has in common with the game.
 * @param {State} state
 * @param {string} line
 */
export function forkOf({ game }, line) {
  let ply = 0;
  while (ply < line.length && line[ply] === game.moves[ply]) ply++;
  return ply;
}

/**
 * @param {State} state
 * @param {number} ply
 */
export function atPly(state, ply) {
  return { ...state, ply: Math.max(0, Math.min(state.line.length, ply)) };
}

/**
 * @param {State} state
 * @param {string} moves
 */
function withOwnMoves(state, moves) {
  const variations = state.variations.filter((line) => !moves.startsWith(line));
  return { ...state, game: { ...state.game, moves }, variations, line: moves, ply: moves.length };
}

/**
 * In analysis, a move that no line has makes a variation, or extends the one that it ends.
 * @param {State} state
 * @param {number} digit
 * @returns {State}
 */
export function afterMove(state, digit) {
  const moves = gameSoFar(state).moves + digit;
  if (isPlaying(state)) return withOwnMoves(state, moves);
  const known = [state.line, state.game.moves, ...state.variations].find((line) => line.startsWith(moves));
  if (known !== undefined) return { ...state, line: known, ply: moves.length };
  const others = state.variations.filter((line) => !moves.startsWith(line));
  return { ...state, variations: [...others, moves], line: moves, ply: moves.length };
}

/**
 * Where the line that is shown left the game.
 * @param {State} state
 */
export function backInGame(state) {
  return { ...state, line: state.game.moves, ply: Math.min(state.ply, forkOf(state, state.line)) };
}

/**
 * @param {State} state
 * @param {string} line
 */
export function withoutVariation(state, line) {
  const variations = state.variations.filter((other) => other !== line);
  return { ...(state.line === line ? backInGame(state) : state), variations };
}

/**
 * Before the user's last move, if there is one to take back.
 * @param {Shown} shown
 * @returns {State | null}
 */
export function undone({ state, position }) {
  const ply = state.ply - (state.rival !== FRIEND && position.mover === state.seat ? 2 : 1);
  if (state.rival === null || !isAtGameEnd(state) || ply < state.opening) return null;
  return withOwnMoves(state, state.line.slice(0, ply));
}

/**
 * The review's word on the move that comes next.
 * @param {Shown} shown
 */
export function nextJudged({ review, state }) {
  return review?.moves.find(({ ply }) => ply === state.ply);
}
