// What the board holds, and what the crate `wasm` answers. Moves are strings of digits, a seat is 0
// or 1, and a cell is its place in reading order.

export interface Rules {
  capture: string;
  layout: string;
  move_limit: number;
}

/** As in a saved game. */
export interface Game {
  board: string[];
  rules: Rules;
  start: { owners: string[]; to_move: string } | null;
  moves: string;
}

/** What only a referee knows of a game. */
export interface Account {
  fault?: { seat: number; detail: string; stderr: string };
  /** For each move. */
  stderr?: string[];
}

/** All that is needed to show the same thing again. */
export interface State {
  game: Game;
  names: string[];
  /** How many of the game's moves were given, and so are not judged. */
  opening: number;
  account: Account;
  /** Each from the first move. */
  variations: string[];
  /** The game's moves, or a variation. */
  line: string;
  ply: number;
  /** A bot, or "friend", if the game is the user's own. */
  rival: string | null;
  seat: number;
  /** Whether such a game has ended. */
  isOver: boolean;
  isProjected: boolean;
}

export interface Position {
  /** For each row, whether it sits half a cell to the right. */
  shifted: boolean[];
  digits: string;
  /** X, O, or a dot. */
  owners: string;
  lastTaken: number[];
  /** Who was handed the healthy cells. */
  heir: number | null;
  colors: { name: string; takes: number[] }[];
  names: string[];
  scores: number[];
  mover: number;
  ending: string | null;
  diagram: string;
  rules: string;
}

/** The bounds are of the first player's lead, and the rest is the mover's view. */
export interface Value {
  low: number;
  high: number;
  text: string;
  isEstimate: boolean;
  isBest: boolean;
  /** By the estimates, while none is proved best. */
  seemsBest: boolean;
}

export interface JudgedMove {
  ply: number;
  lead: number;
  isProved: boolean;
  mark: "blunder" | "turn" | null;
  better: number | null;
  text: string;
}

export interface Review {
  moves: JudgedMove[];
  /** Of the position after them. */
  last: { lead: number; isProved: boolean };
  ending: string | null;
  finding: { ply: number | null; text: string } | null;
}

export interface Thought {
  values: Value[] | null;
  review: Review | null;
  /** The cells that change to each seat. */
  why: { cells: number[][]; text: string } | null;
  isFinished: boolean;
  hasGivenUp: boolean;
}

export interface Inquiry {
  transcript: { game: Game; opening: number; names: string[] };
  ply: number;
  isReviewed: boolean;
  why: number | null;
}

/** Each call's arguments, and its answer. */
export interface Calls {
  describe: [{ game: Game; names: string[] }, Position];
  read: [{ text: string; rules: Rules }, { game: Game; rival: string | null; seat: number }];
  deal: [{ isFair: boolean; seed: number; rules: Rules }, Game];
  rungs: [object, string[]];
  reply: [{ game: Game; rival: string; seed: number }, number | null];
  think: [{ inquiry: Inquiry; milliseconds: number }, Thought];
}

export type Ask = <Name extends keyof Calls>(name: Name, given: Calls[Name][0]) => Promise<Calls[Name][1]>;

/** A page, or a notebook. */
export interface Host {
  ask: Ask;
  /** Settles when a call would be answered at once. */
  ready(): Promise<unknown>;
  /** Is told of each state that is shown, and whether that is one that it gave. */
  note(state: State, isGiven: boolean): void;
  /** The HTML of any page, for "Save" to put this game in. */
  page(): Promise<string>;
  /** Whether the host referees the game, so that the user can't leave it. */
  isReferee: boolean;
  mayUndo: boolean;
}

/** What is on the board now. */
export interface Shown {
  state: State;
  position: Position;
  thought: Thought | null;
  /** It outlasts a step along the same line. */
  review: Review | null;
  isHinted: boolean;
  why: number | null;
}

/** Something that a button or a key does. */
export interface Command {
  label: string;
  /** Its name in full, if the label is not that. */
  title?: string;
  key?: string;
  /** Whether its button shows. */
  isOffered(shown: Shown): boolean;
  /** Whether it would do anything. Without this, it always would. */
  isPossible?(shown: Shown): boolean;
  run(): void;
}

/** A part of the board. */
export interface View {
  node: Element;
  draw(shown: Shown): void;
}

export interface PlayedGame extends Account {
  id: number;
  seats: number[];
  start: number;
  opening?: number;
  moves: string;
  scores: number[];
  losing?: number;
  hopeless?: boolean;
}

/** A page's games, as `games.rs` writes them. */
export interface Games {
  names: string[];
  starts: Game[];
  games: PlayedGame[];
  opens: string;
}
