// The panel of a hill, a recording or an ecosystem. The kernel describes it, and hears what is pressed.

import { html, setEnabled, setText } from "../board/dom.js";
import { Errands } from "../board/errands.js";
import { Kernel } from "./kernel.js";

/** @import { Button, HillView, Model } from "./types" */

const FRAME_MS = 60;
const RATE_STEPS = 200;
const VALUE_CHARS = 7;

/**
 * @param {Model} model
 * @param {HTMLElement} root
 */
export function mountHill(model, root) {
  const picture = html("div", { class: "virants-picture" });
  const controls = html("div", { class: "virants-row" });
  const slider = html("input", { type: "range", min: 0 });
  const rateBox = html("div", { class: "virants-rates" });
  const status = html("div", { class: "virants-status", role: "status" });
  root.append(html("div", { class: "virants-hill" }, picture, controls, slider, rateBox, status));
  const view = () => /** @type {HillView} */ (model.get("_view"));
  const kernel = new Kernel(model, root);
  // An interrupt that took an answer with it has stopped the film too.
  const errands = new Errands(kernel.ready, () => kernel.ask("play", false).catch(() => {}));
  /** The sliders whose latest value the kernel has not answered. @type {Map<Element, number>} */
  const unanswered = new Map();
  let frameTimer = 0;

  /** @type {(action: string, value?: unknown, kind?: string) => void} */
  const send = (action, value, kind) => errands.add(() => kernel.ask(action, value), kind);

  /** @type {(input: HTMLInputElement, action: string, value: unknown) => void} */
  function slide(input, action, value) {
    const moved = input.valueAsNumber;
    unanswered.set(input, moved);
    errands.add(async () => {
      await kernel.ask(action, value).finally(() => unanswered.get(input) === moved && unanswered.delete(input));
    }, `${action} ${input.ariaLabel}`);
  }

  /**
   * A slider that the user is moving keeps its place, whatever frame arrives.
   * @type {(input: HTMLInputElement, value: number, max: number, step: number) => void}
   */
  function place(input, value, max, step) {
    if (!input.matches(":active") && !unanswered.has(input)) Object.assign(input, { max, step, value });
  }

  /**
   * Buttons are kept between frames, or a click that spans two would be lost.
   * @type {(button: Button, at: number) => void}
   */
  function drawButton({ action, value, label, enabled }, at) {
    const button = controls.querySelectorAll("button")[at] ?? controls.appendChild(html("button"));
    setText(button, label);
    setEnabled(button, enabled);
    // A pause is never too late, however long a frame takes.
    button.onclick = () => enabled && send(action, value, value === false ? "stop" : undefined);
  }

  /** @type {(rate: { name: string, value: number, max: number }, at: number) => void} */
  function drawRate({ name, value, max }, at) {
    const label = rateBox.children[at] ?? rateBox.appendChild(html("label", {}, html("span")));
    const input = label.querySelector("input") ?? label.appendChild(html("input", { type: "range", min: 0 }));
    input.ariaLabel = name;
    setText(label.children[0], `${name} ${Number(value.toPrecision(3))}`);
    place(input, value, max, max / RATE_STEPS);
    input.oninput = () => slide(input, "rate", { name, value: input.valueAsNumber });
  }

  /** Each frame waits for the one before, so a slow kernel is never sent more than it can do. */
  function askForFrame() {
    if (frameTimer || !view().playing) return;
    const frame = async () => {
      try {
        if (root.isConnected) await kernel.ask("frame");
      } finally {
        frameTimer = 0;
      }
      askForFrame();
    };
    frameTimer = setTimeout(() => errands.add(frame, "frame"), FRAME_MS);
  }

  function draw() {
    const { svg, buttons, rates = [], slider: frames } = view();
    // The kernel's own drawing, in which every name is escaped.
    picture.innerHTML = svg;
    setText(status, view().status);
    buttons.forEach(drawButton);
    while (controls.children.length > buttons.length) controls.lastChild?.remove();
    rates.forEach(drawRate);
    // Labels of a fixed width keep a slider still while its value changes.
    rateBox.style.setProperty("--label", `${Math.max(0, ...rates.map(({ name }) => name.length)) + VALUE_CHARS}ch`);
    while (rateBox.children.length > rates.length) rateBox.lastChild?.remove();
    slider.hidden = !frames;
    slider.ariaLabel = frames?.label ?? null;
    if (frames) place(slider, frames.value, frames.max, 1);
    askForFrame();
  }

  slider.oninput = () => slide(slider, "seek", slider.valueAsNumber);
  model.on("change:_view", draw);
  draw();
  return () => {
    clearTimeout(frameTimer);
    kernel.close();
    model.off("change:_view", draw);
  };
}
