// In JupyterLab a widget's output is only a picture, and its controls are put in that picture's
// place. `_output.py` says why.

import { html } from "../board/dom.js";
import { END_EVENTS, isGone } from "./kernel.js";

/** @import { Model, Mount } from "./types" */

const LOOK_MS = 500;
const WIDGET = "application/vnd.jupyter.widget-view+json";

/**
 * @param {Model} model
 * @param {string} png in base64, whose groups of three bytes the mark must fill
 */
function hasMark(model, png) {
  return png.slice(0, 200).includes(btoa(model.get("_mark").slice(0, 30)));
}

/**
 * Writes the widget's latest picture into the notebook. The kernel can't, once the page is reloaded.
 * @param {Model} model
 */
function storeStill(model) {
  const still = model.get("_still");
  for (const { outputs } of model.widget_manager?.context?.model.cells ?? []) {
    for (let at = 0; outputs && at < outputs.length; at++) {
      const { data } = outputs.get(at);
      const isOwn =
        hasMark(model, String(data["image/png"])) || JSON.stringify(data[WIDGET])?.includes(model.get("_mark"));
      const isCurrent = Object.keys(data).every((kind) => String(data[kind]) === still[kind]);
      if (isOwn && !isCurrent) outputs.set(at, { output_type: "display_data", data: still, metadata: {} });
    }
  }
}

/**
 * Puts the controls in the place of each picture that has the widget's mark, for as long as it lives.
 * @param {Model} model
 * @param {Mount} mount
 */
export function adoptPictures(model, mount) {
  const outputs = document.getElementsByClassName("jp-RenderedImage");
  const seen = new WeakSet();
  /** @type {Map<Element, () => void>} */
  const mounted = new Map();

  function adopt() {
    if (isGone(model)) return release();
    for (const [panel, unmount] of mounted) {
      if (panel.isConnected && panel.querySelector(".jp-RenderedImage")) continue;
      unmount();
      // It may be put back.
      seen.delete(panel.querySelector("img") ?? panel);
      mounted.delete(panel);
    }
    for (const output of outputs) {
      const image = output.querySelector("img");
      const panel = output.parentElement;
      if (!image || !panel || seen.has(image) || mounted.has(panel)) continue;
      seen.add(image);
      if (!hasMark(model, image.src)) continue;
      const host = panel.appendChild(html("div", { class: "virants-host" }));
      const unmount = mount(model, host);
      mounted.set(panel, () => {
        unmount();
        host.remove();
      });
    }
  }

  function store() {
    if (!isGone(model) && model.get("_still")["image/png"]) storeStill(model);
  }

  // The pictures show again.
  function release() {
    observer.disconnect();
    clearInterval(watch);
    model.off("change:_still", store);
    for (const unmount of mounted.values()) unmount();
    mounted.clear();
  }

  const observer = new MutationObserver(adopt);
  const watch = setInterval(adopt, LOOK_MS);
  observer.observe(document.body, { childList: true, subtree: true });
  model.on("change:_still", store);
  model.on(END_EVENTS, release);
  adopt();
  // It may have changed while the notebook was closed.
  store();
  return release;
}

/**
 * Asks the kernel to leave this output to the page, if the page can keep it current.
 * @param {Model} model
 * @param {HTMLElement} element
 */
export function offerAdoption(model, element) {
  // It is attached a moment later. Inside another widget, it has no output of its own.
  let tries = 50;
  const timer = setInterval(() => {
    const output = element.parentElement;
    if (output || --tries === 0) clearInterval(timer);
    const isOwnOutput = output?.matches(".jp-OutputArea-output") && !output.closest(".widget-output");
    if (isOwnOutput && model.widget_manager?.context) model.send({ call: "adopt" });
  }, 20);
  return () => clearInterval(timer);
}
