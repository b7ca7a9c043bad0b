// A page. Its address says what is shown, so that links, a reload and Back all work.

import { addressOf, stateAt } from "../board/address.js";
import { Board } from "../board/board.js";
import { changeDetector, messageOf } from "../board/dom.js";
import { isPlaying, stateOfPlayed } from "../board/state.js";
import { byId, NO_ENGINE, startEngine } from "./engine.js";
import { linkTo, listAt } from "./list.js";

/** @import { Games, State } from "../board/types" */

/** A browser ignores changes of address that come too fast, so the last is made again after this. */
const SETTLE_MS = 500;

const untouchedPage = document.documentElement.outerHTML;
/** @type {Games} */
const pageGames = JSON.parse(byId("games").textContent);
const hasTables = document.getElementById("tables") !== null;
/** How far down the tables and each list were. @type {Map<string, number>} */
const scrolls = new Map();
/** The state whose address is in the bar. @type {State | null} */
let addressed = null;
let settling = 0;
const isNewTrail = changeDetector();

const pageBoard = new Board({
  ask: startEngine(),
  ready: async () => {},
  note: noteState,
  page: async () => untouchedPage,
  isReferee: false,
  mayUndo: true,
});

/** @param {State} state */
function noteState(state) {
  const write = (/** @type {"pushState" | "replaceState"} */ how) => {
    try {
      history[how](null, "", `#${addressOf(state)}`);
    } catch {
      // Safari throws where the others ignore it.
    }
  };
  write(addressed && isElsewhere(addressed, state) ? "pushState" : "replaceState");
  addressed = state;
  clearTimeout(settling);
  settling = setTimeout(write, SETTLE_MS, "replaceState");
  document.body.classList.toggle("projected", state.isProjected);
  drawTrail(state);
}

/**
 * Back undoes another game or another line, but no single step, and no move against a rival.
 * @param {State} from
 * @param {State} to
 */
function isElsewhere(from, to) {
  const isSameBoard = from.game.board.join() === to.game.board.join();
  const isInPlay = isPlaying(from) || isPlaying(to);
  if (isInPlay && from.rival === to.rival && isSameBoard) return false;
  return !isSameBoard || from.line !== to.line || isInPlay;
}

/** @param {State} state */
function drawTrail({ names }) {
  // A link that has the focus must not be replaced at every step.
  if (!isNewTrail(names)) return;
  const entrants = [...new Set(names)].filter((name) => pageGames.names.includes(name));
  const links = entrants.flatMap((entrant) => [" · ", linkTo({ entrant }, `Games of ${entrant}`)]);
  byId("trail").replaceChildren(...(hasTables ? [linkTo({}, "← Results"), ...links] : []));
}

/**
 * One of the page's own games, with what the referee saw of it.
 * @param {State} state
 */
function refereed({ game, names }) {
  const key = (/** @type {State["game"]} */ { board, rules, start }) =>
    [board, rules.capture, rules.layout, rules.move_limit, start?.owners, start?.to_move].join();
  return pageGames.games
    .filter(({ moves }) => moves === game.moves)
    .map((played) => stateOfPlayed(pageGames, played))
    .find((own) => own.names.every((name, seat) => name === names[seat]) && key(own.game) === key(game));
}

/** @param {URLSearchParams} address */
function openGame(address) {
  /** @param {string} problem */
  const refuse = (problem) => {
    const words = problem.startsWith(NO_ENGINE) ? problem : `This address is damaged: ${problem}`;
    pageBoard.session.empty(`${words}.`);
    if (isNewTrail(null)) byId("trail").replaceChildren(linkTo({}, hasTables ? "← Results" : "← The page's own game"));
  };
  try {
    const state = stateAt(address);
    const own = refereed(state);
    const isOfEntrants = hasTables && state.names.every((name) => pageGames.names.includes(name));
    const notice = isOfEntrants && !own ? "This game comes from the link. It is not among this page's results." : "";
    pageBoard.session.open({ ...state, account: own?.account ?? {} }, notice, refuse);
  } catch (error) {
    refuse(messageOf(error));
  }
}

/** That of a page of one game. */
function firstAddress() {
  const address = addressOf(stateOfPlayed(pageGames, pageGames.games[0]));
  for (const [name, value] of new URLSearchParams(pageGames.opens)) address.set(name, value);
  return address;
}

function route() {
  const address = new URLSearchParams(location.hash.slice(1));
  const namesAGame = ["board", "moves", "first"].some((part) => address.has(part));
  const view = namesAGame || !hasTables ? "game" : address.has("entrant") ? "list" : "tables";
  const wasOnBoard = !byId("game").hidden;
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== view;
  clearTimeout(settling);
  addressed = null;
  if (view === "game") {
    openGame(namesAGame ? address : firstAddress());
    if (!wasOnBoard) scrollTo(0, 0);
    return;
  }
  pageBoard.session.empty();
  document.body.classList.remove("projected");
  if (view === "list") byId("list").replaceChildren(...listAt(pageGames, address));
  scrollTo(0, scrolls.get(location.hash) ?? 0);
}

history.scrollRestoration = "manual";
byId("board").append(pageBoard.node);
addEventListener("hashchange", route);
// It comes before that event, which a change of address in between would undo.
addEventListener("popstate", () => clearTimeout(settling));
addEventListener("click", () => byId("game").hidden && scrolls.set(location.hash, scrollY), { capture: true });
addEventListener("keydown", (event) => pageBoard.press(event));
addEventListener("paste", ({ target, clipboardData }) => {
  const text = clipboardData?.getData("text");
  if (text && !(target instanceof HTMLTextAreaElement)) pageBoard.forms.read(text);
});
route();
