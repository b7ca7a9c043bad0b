// What is on the board, and all that changes it: the user, the engine's thought, a rival, the projector.

import { messageOf } from "./dom.js";
import { Errands } from "./errands.js";
import { afterMove, atPly, gameSoFar, isAnalyzing, isAtGameEnd, isBotsTurn, isPlaying, mayMove } from "./state.js";

/** @import { Host, Inquiry, Shown, State } from "./types" */
/** @typedef {(shown: Shown) => State | null | Promise<State | null>} Change */

/** Work for a position that was left goes on for no longer than this. */
const SLICE_MS = 70;
/** So that the user sees their own move before the answer. */
const REPLY_MS = 250;
const PROJECTOR_MS = 900;

export const randomSeed = () => Math.floor(Math.random() * 2 ** 32);

export class Session {
  /** @type {Shown | null} */
  shown = null;
  /** Something to tell the user, until the next position. */
  notice = "";
  isPaused = false;
  /** The games that a new or a pasted one has replaced. @type {State[]} */
  replaced = [];
  /** A color that takes nothing, and was chosen once. */
  #offeredPass = 0;
  #isThinking = false;
  #projector = 0;
  /** Counts the times that it was emptied, so that work from before is not shown. */
  #era = 0;

  /**
   * @param {Host} host
   * @param {() => void} draw
   */
  constructor(host, draw) {
    this.host = host;
    this.draw = draw;
    this.errands = new Errands(host.ready, (problem) => this.tell(problem));
  }

  /** @param {string} notice */
  tell(notice) {
    this.notice = notice;
    this.draw();
  }

  /**
   * Shows a state from outside, once the rules have passed all its lines.
   * @param {State} state
   * @param {string} notice
   * @param {(problem: string) => void} refuse
   */
  open(state, notice, refuse) {
    const era = this.#era;
    this.errands.add(async () => {
      try {
        for (const moves of [state.game.moves, ...state.variations]) {
          await this.host.ask("describe", { game: { ...state.game, moves }, names: state.names });
        }
        if (era === this.#era) await this.show(state, notice, true);
      } catch (error) {
        refuse(messageOf(error));
      }
    }, "open");
  }

  /**
   * Takes the game away, and stops all work on it.
   * @param {string} notice
   */
  empty(notice = "") {
    this.#era++;
    this.replaced = [];
    this.shown = null;
    this.tell(notice);
  }

  /**
   * @param {Change} change
   * @param {string} [kind] as for an errand
   */
  act(change, kind) {
    this.errands.add(async () => {
      const next = this.shown && (await change(this.shown));
      if (next) await this.show(next);
    }, kind);
  }

  /** @param {number} ply */
  seek(ply) {
    this.act(({ state }) => atPly(state, ply), "seek");
  }

  /** @param {number} digit */
  play(digit) {
    this.act((shown) => {
      if (!mayMove(shown)) return null;
      const { name, takes } = shown.position.colors[digit - 1];
      if (isPlaying(shown.state) && takes.length === 0 && this.#offeredPass !== digit) {
        this.#offeredPass = digit;
        this.tell(`Here ${name} takes nothing. Choose another color, or this one again to pass.`);
        return null;
      }
      return afterMove(shown.state, digit);
    });
  }

  /**
   * Asks more about the same position.
   * @param {Partial<Shown>} wish
   */
  wonder(wish) {
    if (!this.shown) return;
    const thought = this.shown.thought && { ...this.shown.thought, why: null, isFinished: false };
    this.shown = { ...this.shown, thought, ...wish };
    this.draw();
    this.#think();
  }

  /**
   * Shows another game, and keeps this one to come back to. Only an errand may call this.
   * @param {State} state
   */
  async replace(state) {
    if (this.shown) this.replaced.push(this.shown.state);
    await this.show(state);
    return null;
  }

  /** Comes back to the game that was last replaced. */
  restore() {
    this.act(() => this.replaced.pop() ?? null);
  }

  /** @param {boolean} isPaused */
  pause(isPaused) {
    this.isPaused = isPaused;
    this.draw();
    this.#project();
  }

  /**
   * Only an errand may call this.
   * @param {State} wanted
   * @param {string} notice
   * @param {boolean} isGiven whether it came from the host
   */
  async show(wanted, notice = "", isGiven = false) {
    const era = this.#era;
    const position = await this.host.ask("describe", { game: gameSoFar(wanted), names: wanted.names });
    if (era !== this.#era) return;
    const state = isAtGameEnd(wanted) ? { ...wanted, isOver: position.ending !== null } : wanted;
    const before = this.shown;
    const isSameLine = before && lineKey(before.state) === lineKey(state);
    const review = isSameLine && isAnalyzing(state) ? before.review : null;
    this.shown = { state, position, thought: null, review, isHinted: false, why: null };
    this.#offeredPass = 0;
    this.tell(notice);
    this.host.note(state, isGiven);
    this.#think();
    this.#project();
    if (isBotsTurn(this.shown)) this.#awaitReply(state);
  }

  async #think() {
    if (this.#isThinking) return;
    this.#isThinking = true;
    for (let asked = this.shown; asked && wantsThought(asked); asked = this.shown) {
      try {
        // The first answer is the estimate, and what is already proved.
        const milliseconds = asked.thought ? SLICE_MS : 0;
        const thought = await this.host.ask("think", { inquiry: inquiryOf(asked), milliseconds });
        if (asked !== this.shown) continue;
        this.shown = { ...asked, thought, review: thought.review };
        this.draw();
      } catch (error) {
        if (asked !== this.shown) continue;
        const nothing = { values: null, review: null, why: null, hasGivenUp: false };
        this.shown = { ...asked, thought: { ...nothing, ...asked.thought, isFinished: true } };
        this.tell(`The analysis has stopped: ${messageOf(error)}.`);
      }
    }
    this.#isThinking = false;
  }

  /** @param {State} asked */
  async #awaitReply(asked) {
    const isCurrent = () => this.shown?.state === asked;
    try {
      const reply = this.host.ask("reply", { game: asked.game, rival: asked.rival ?? "", seed: randomSeed() });
      const [digit] = await Promise.all([reply, new Promise((resolve) => setTimeout(resolve, REPLY_MS))]);
      this.errands.add(async () => {
        if (!isCurrent()) return;
        if (digit) await this.show(afterMove(asked, digit));
        else await this.show({ ...asked, rival: null }, "The input has no more moves.");
      }, "reply");
    } catch (error) {
      if (isCurrent()) this.tell(`The game stops: ${messageOf(error)}`);
    }
  }

  #project() {
    clearTimeout(this.#projector);
    const state = this.shown?.state;
    if (!state?.isProjected || this.isPaused || state.ply === state.line.length) return;
    const step = () => this.act((shown) => (shown.state === state ? atPly(state, state.ply + 1) : null), "project");
    this.#projector = setTimeout(step, PROJECTOR_MS);
  }
}

/** @param {State} state */
function lineKey({ game, line, names, opening }) {
  return JSON.stringify([game.board, game.rules, game.start, line, names, opening]);
}

/** @param {Shown} shown */
function wantsThought({ state, thought, isHinted }) {
  return (isAnalyzing(state) || isHinted) && !thought?.isFinished;
}

/**
 * @param {Shown} shown
 * @returns {Inquiry}
 */
function inquiryOf({ state, why }) {
  const { game, line, opening, names, ply } = state;
  return { transcript: { game: { ...game, moves: line }, opening, names }, ply, isReviewed: isAnalyzing(state), why };
}
