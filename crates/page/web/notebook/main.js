// The module that anywidget loads for every widget.

import { html } from "../board/dom.js";
import { adoptPictures, offerAdoption } from "./adoption.js";
import { mountGame } from "./game.js";
import { mountHill } from "./hill.js";

/** @import { Model, Mount } from "./types" */

/** @type {Mount} */
function mountWidget(model, parent) {
  const root = parent.appendChild(html("div", { class: "virants" }));

  /**
   * JupyterLab takes the keys of any focused control for its shortcuts. It keeps those that run or save.
   * @param {KeyboardEvent} event
   */
  function keepKey(event) {
    const isTheNotebooks = event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter");
    if (event.target instanceof Node && root.contains(event.target) && !isTheNotebooks) event.stopPropagation();
  }

  addEventListener("keydown", keepKey, { capture: true });
  const unmount = ("state" in model.get("_view") ? mountGame : mountHill)(model, root);
  return () => {
    unmount();
    removeEventListener("keydown", keepKey, { capture: true });
    root.remove();
  };
}

export default {
  initialize: (/** @type {{ model: Model }} */ { model }) => adoptPictures(model, mountWidget),
  render(/** @type {{ model: Model, el: HTMLElement }} */ { model, el }) {
    const unmount = mountWidget(model, el);
    const withdraw = offerAdoption(model, el);
    return () => {
      withdraw();
      unmount();
    };
  },
};
