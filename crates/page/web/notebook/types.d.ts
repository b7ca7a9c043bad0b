import type { State } from "../board/types";

/** What a button of a hill's panel sends. */
export interface Button {
  action: string;
  label: string;
  enabled: boolean;
  value?: number | boolean;
}

export interface HillView {
  svg: string;
  status: string;
  playing: boolean;
  buttons: Button[];
  slider?: { label: string; value: number; max: number };
  rates?: { name: string; value: number; max: number }[];
}

export interface GameView {
  state: State;
  /** The board that sent this state, or else the kernel, with a number that is new each time. */
  origin: string;
  isReferee: boolean;
  mayUndo: boolean;
}

export type Bundle = Record<string, string>;

interface Traits {
  /** Which of the two it is never changes. */
  _view: HillView | GameView;
  /** The widget's id, which is also in the picture that stands for it once it is adopted. */
  _mark: string;
  _still: Bundle;
}

/** The little that is used of JupyterLab's outputs. */
interface Outputs {
  length: number;
  get(at: number): { data: Bundle };
  set(at: number, output: object): void;
}

/** Only JupyterLab's has these. */
interface Manager {
  isDisposed?: boolean;
  kernel?: { status: string } | null;
  context?: { model: { cells: Iterable<{ outputs?: Outputs }> } };
}

export interface Reply {
  asker: string;
  number: number;
  answer?: unknown;
  error?: string;
}

/** As anywidget gives it. */
export interface Model {
  get<Name extends keyof Traits>(name: Name): Traits[Name];
  on(event: "msg:custom", listener: (reply: Reply) => void): void;
  on(event: string, listener: () => void): void;
  off(event: string, listener: (reply: Reply) => void): void;
  send(message: object): void;
  widget_manager?: Manager;
}

/** Builds a widget's controls in an element, and returns the function that takes them away. */
export type Mount = (model: Model, parent: HTMLElement) => () => void;
