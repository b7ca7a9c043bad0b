// Draws the view that Python describes, and reports what is pressed. Text is only ever set as text.

const SVG = "http://www.w3.org/2000/svg";
const CELL_RADIUS = 16;
const FRAME_MS = 60;
const POLL_MS = 150;
const CHART = { width: 256, height: 250, left: 34, right: 250, top: 42, bottom: 196 };

function add(parent, tag, attributes = {}, text = "") {
  const isShape = tag === "svg" || parent instanceof SVGElement;
  const node = isShape ? document.createElementNS(SVG, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

function drawRings(layer, cells) {
  for (const { x: cx, y: cy } of cells) {
    add(layer, "circle", { cx, cy, r: 10, fill: "none", stroke: "#000", "stroke-width": 5 });
    add(layer, "circle", { cx, cy, r: 10, fill: "none", stroke: "#fff", "stroke-width": 2.5 });
  }
}

// One player's lead over the game. A click goes to that ply.
function drawChart(chart, { whose, points, blunders }, { value: ply, max: last }, seek) {
  const { left, right, top, bottom } = CHART;
  const reach = Math.ceil(Math.max(4, ...points.map(({ lead }) => Math.abs(lead))));
  const x = (at) => left + ((right - left) * at) / last;
  const y = (lead) => (top + bottom) / 2 - ((bottom - top) * lead) / (2 * reach);
  add(chart, "text", { x: 0, y: 13, "font-weight": "bold" }, `Lead of ${whose}`);
  add(chart, "text", { x: 0, y: 29 }, "in cells at the end, with best play");
  for (const lead of [reach, 0, -reach]) {
    const label = lead > 0 ? `+${lead}` : `${lead}`;
    add(chart, "text", { x: left - 5, y: y(lead) + 4, "text-anchor": "end" }, label);
  }
  add(chart, "text", { x: left, y: bottom + 15 }, "0");
  add(chart, "text", { x: right, y: bottom + 15, "text-anchor": "end" }, `ply ${last}`);
  add(chart, "path", { d: `M${left} ${top}V${bottom}M${left} ${y(0)}H${right}`, class: "virants-guide" });
  add(chart, "path", { d: `M${x(ply)} ${top}V${bottom}`, class: "virants-cursor" });
  for (const proved of [true, false]) {
    const step = (to, at) => `${at && points[at - 1].proved === proved ? "L" : "M"}${x(to.ply)} ${y(to.lead)}`;
    const dashes = proved ? "none" : "2 3";
    add(chart, "path", { d: points.map(step).join(""), class: "virants-lead", "stroke-dasharray": dashes });
  }
  const mark = (cx, cy, decisive) =>
    add(chart, "circle", { cx, cy, r: decisive ? 5.5 : 3.5, class: decisive ? "virants-decisive" : "virants-blunder" });
  for (const blunder of blunders) {
    const dot = mark(x(blunder.ply), y(blunder.lead), blunder.decisive);
    dot.dataset.ply = blunder.ply;
    add(dot, "title", {}, blunder.title);
  }
  mark(6, bottom + 31, false);
  add(chart, "text", { x: 14, y: bottom + 35 }, "blunder");
  mark(82, bottom + 31, true);
  add(chart, "text", { x: 92, y: bottom + 35 }, "changed the result");
  add(chart, "text", { x: 0, y: bottom + 51 }, "A dotted line is an estimate.");
  chart.onclick = (event) => {
    const share = (event.clientX - chart.getBoundingClientRect().left - left) / (right - left);
    seek(Number(event.target.dataset.ply ?? Math.round(share * last)));
  };
}

// Builds the controls in an element, and returns the function that takes them away.
function mount(model, el) {
  // JupyterLab leaves the keys of such an element alone.
  const root = add(el, "div", { class: "virants", tabindex: 0, "data-lm-suppress-shortcuts": true });
  const row = add(root, "div", { class: "virants-row" });
  const picture = add(row, "div", { class: "virants-picture" });
  const chart = add(row, "svg", { class: "virants-chart", width: CHART.width, height: CHART.height });
  const controls = add(root, "div", { class: "virants-row" });
  const slider = add(root, "input", { type: "range", min: 0 });
  const rateBox = add(root, "div", { class: "virants-rates" });
  const status = add(root, "div", { class: "virants-status", role: "status" });
  const view = () => model.get("_view");
  const send = (action, value) => model.send({ action, value });
  let previewLayer;

  function preview(color) {
    previewLayer.replaceChildren();
    drawRings(previewLayer, (view().targets ?? []).filter(({ digit, taken }) => taken && digit === color));
  }

  function colorUnder(event) {
    const toPicture = picture.firstChild.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
    const distance = (cell) => Math.hypot(cell.x - x, cell.y - y);
    const near = (view().targets ?? []).filter((cell) => distance(cell) < CELL_RADIUS);
    return near.sort((one, other) => distance(one) - distance(other))[0]?.digit;
  }

  // Buttons are kept between frames, or a click that spans two would be lost.
  function drawButton({ action, value, label, enabled, once, fill, ink }, at) {
    const button = controls.children[at] ?? add(controls, "button");
    if (button.textContent !== label) button.textContent = label;
    // A button that is disabled would take the keys with it.
    if (!enabled && document.activeElement === button) root.focus({ preventScroll: true });
    button.disabled = !enabled;
    Object.assign(button.style, { background: fill ?? "", color: ink ?? "" });
    button.onclick = (event) => (once && event.detail > 1) || send(action, value);
    button.onmouseenter = button.onfocus = () => preview(fill && value);
    button.onmouseleave = button.onblur = () => preview();
  }

  // A slider that is being dragged keeps its place, whatever frame arrives.
  function drawRate({ name, value, max }, at) {
    const label = rateBox.children[at] ?? add(rateBox, "label");
    const text = label.children[0] ?? add(label, "span");
    const input = label.children[1] ?? add(label, "input", { type: "range", min: 0, "aria-label": name });
    text.textContent = `${name} ${Number(value.toPrecision(3))}`;
    if (!input.matches(":active")) Object.assign(input, { max, step: max / 200, value });
    input.oninput = () => send("rate", { name, value: Number(input.value) });
  }

  function update() {
    const { svg, buttons, rings = [], rates = [], slider: range, chart: leads } = view();
    picture.innerHTML = svg;
    drawRings(add(picture.firstChild, "g", { class: "virants-better" }), rings);
    previewLayer = add(picture.firstChild, "g", { class: "virants-preview" });
    status.textContent = view().status;
    buttons.forEach(drawButton);
    while (controls.children.length > buttons.length) controls.lastChild.remove();
    rates.forEach(drawRate);
    rateBox.style.display = rates.length ? "" : "none";
    slider.setAttribute("aria-label", range?.label ?? "ply");
    slider.style.display = range ? "" : "none";
    if (range && !slider.matches(":active")) Object.assign(slider, { max: range.max, value: range.value });
    chart.replaceChildren();
    chart.style.display = leads ? "" : "none";
    if (leads) drawChart(chart, leads, range, (ply) => send("seek", ply));
  }

  root.onkeydown = (event) => {
    const bound = view().buttons.find(({ key }) => key === event.key);
    if (!bound || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (!(bound.once && event.repeat)) send(bound.action, bound.value);
  };
  picture.onmousemove = (event) => {
    const color = colorUnder(event);
    picture.style.cursor = color ? "pointer" : "";
    preview(color);
  };
  picture.onmouseleave = () => preview();
  picture.onclick = (event) => {
    root.focus({ preventScroll: true });
    if (event.detail === 1 && colorUnder(event)) send("play", colorUnder(event));
  };
  slider.oninput = () => send("seek", Number(slider.value));
  const stopAsking = keepAsking(model, root);
  model.on("change:_view", update);
  update();
  return () => {
    stopAsking();
    model.off("change:_view", update);
    root.remove();
  };
}

// Asks for the next frame, or whether a thread has finished. It waits for each answer, so that
// nothing piles up while the kernel runs a long cell.
function keepAsking(model, root) {
  let timer;
  function ask() {
    const { playing, busy } = model.get("_view");
    clearTimeout(timer);
    if (!playing && !busy) return;
    const send = () => (root.isConnected ? model.send({ action: playing ? "frame" : "poll" }) : ask());
    timer = setTimeout(send, playing ? FRAME_MS : POLL_MS);
  }
  const events = ["change:_view", "msg:custom"];
  events.forEach((event) => model.on(event, ask));
  ask();
  return () => {
    clearTimeout(timer);
    events.forEach((event) => model.off(event, ask));
  };
}

// In JupyterLab, puts the controls in the place of each picture that has this widget's mark.
// `_output.py` says why.
function initialize({ model }) {
  const outputs = document.getElementsByClassName("jp-RenderedSVG");
  const seen = new WeakSet();
  const mounted = new Map();

  function adopt() {
    for (const output of outputs) {
      const [image, panel] = [output.querySelector("img"), output.parentElement];
      if (!image || seen.has(image) || mounted.has(panel)) continue;
      seen.add(image);
      if (!image.src.includes(model.get("_view").mark)) continue;
      const host = add(panel, "div", { class: "virants-host" });
      mounted.set(panel, [mount(model, host), () => host.remove()]);
    }
  }

  // The pictures show again when the kernel is gone.
  function release() {
    observer.disconnect();
    [...mounted.values()].flat().forEach((undo) => undo());
    mounted.clear();
  }

  const observer = new MutationObserver(adopt);
  observer.observe(document.body, { childList: true, subtree: true });
  model.on("comm_live_update comm:close", release);
  adopt();
  return release;
}

function render({ model, el }) {
  const unmount = mount(model, el);
  // It is attached a moment later. Inside another widget, it has no output of its own.
  let tries = 50;
  const timer = setInterval(() => {
    const output = el.parentElement;
    if (output || --tries === 0) clearInterval(timer);
    if (output?.matches(".jp-OutputArea-output") && !output.closest(".widget-output")) {
      model.send({ action: "adopt" });
    }
  }, 20);
  return () => {
    clearInterval(timer);
    unmount();
  };
}

export default { initialize, render };
