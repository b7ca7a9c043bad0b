// Draws the view that Python describes, and reports what is pressed. Text is only ever set as text.

const SVG = "http://www.w3.org/2000/svg";
const CELL_RADIUS = 16;
const FRAME_MS = 60;

function add(parent, tag, attributes = {}) {
  const isShape = tag === "svg" || parent instanceof SVGElement;
  const node = isShape ? document.createElementNS(SVG, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return parent.appendChild(node);
}

function drawLeads(chart, leads, ply) {
  chart.replaceChildren();
  chart.style.display = leads.length ? "" : "none";
  const reach = Math.max(4, ...leads.map(Math.abs));
  const x = (at) => 4 + (232 * at) / Math.max(leads.length, 1);
  const points = leads.map((lead, at) => `${x(at)},${90 - (64 * lead) / reach}`);
  add(chart, "path", { d: `M4 90H236M${x(ply)} 20V160`, class: "virants-guide" });
  add(chart, "polyline", { points: points.join(" "), class: "virants-lead" });
  add(chart, "text", { x: 4, y: 13 }).textContent = `first player ahead by ${Math.round(reach)}`;
  add(chart, "text", { x: 4, y: 175 }).textContent = `second player ahead by ${Math.round(reach)}`;
}

function render({ model, el }) {
  const root = add(el, "div", { class: "virants" });
  const row = add(root, "div", { class: "virants-row" });
  const picture = add(row, "div", { class: "virants-picture" });
  const chart = add(row, "svg", { class: "virants-chart", width: 240, height: 180 });
  const controls = add(root, "div", { class: "virants-row" });
  const slider = add(root, "input", { type: "range", min: 0, "aria-label": "ply" });
  const status = add(root, "div", { class: "virants-status", role: "status" });
  const view = () => model.get("_view");
  const send = (action, value) => model.send({ action, value });
  let marks, timer;

  function preview(color) {
    marks.replaceChildren();
    for (const { x: cx, y: cy, digit, taken } of view().targets ?? []) {
      if (digit !== color || !taken) continue;
      add(marks, "circle", { cx, cy, r: 10, fill: "none", stroke: "#000", "stroke-width": 5 });
      add(marks, "circle", { cx, cy, r: 10, fill: "none", stroke: "#fff", "stroke-width": 2.5 });
    }
  }

  function colorUnder(event) {
    const toPicture = picture.firstChild.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
    const distance = (cell) => Math.hypot(cell.x - x, cell.y - y);
    const near = (view().targets ?? []).filter((cell) => distance(cell) < CELL_RADIUS);
    return near.sort((one, other) => distance(one) - distance(other))[0]?.digit;
  }

  function update() {
    const { svg, buttons, leads = [], slider: range, playing } = view();
    picture.innerHTML = svg;
    marks = add(picture.firstChild, "g", { class: "virants-preview" });
    status.textContent = view().status;
    // Buttons are kept between frames, or a click that spans two would be lost.
    buttons.forEach(({ action, value, label, enabled, fill, ink }, at) => {
      const button = controls.children[at] ?? add(controls, "button");
      if (button.textContent !== label) button.textContent = label;
      button.disabled = !enabled;
      Object.assign(button.style, { background: fill ?? "", color: ink ?? "" });
      button.onclick = () => send(action, value);
      button.onmouseenter = button.onfocus = () => preview(fill && value);
      button.onmouseleave = button.onblur = () => preview();
    });
    slider.style.display = range ? "" : "none";
    if (range && !slider.matches(":active")) Object.assign(slider, { max: range.max, value: range.value });
    drawLeads(chart, leads, range?.value ?? 0);
    clearTimeout(timer);
    if (playing) timer = setTimeout(() => send("frame"), FRAME_MS);
  }

  picture.onmousemove = (event) => {
    const color = colorUnder(event);
    picture.style.cursor = color ? "pointer" : "";
    preview(color);
  };
  picture.onmouseleave = () => preview();
  picture.onclick = (event) => colorUnder(event) && send("play", colorUnder(event));
  slider.oninput = () => send("seek", Number(slider.value));
  model.on("change:_view", update);
  update();
  return () => {
    clearTimeout(timer);
    model.off("change:_view", update);
  };
}

export default { render };
