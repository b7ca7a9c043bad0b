// The final lead under best play, along the line that is shown.

import { changeDetector, html, svg } from "./dom.js";
import { isAnalyzing } from "./state.js";

/** @import { Review, View } from "./types" */

const GRAPH = { width: 360, height: 140, margin: 8 };
/** So that a close game does not look like a rout. */
const LEAST_REACH = 6;

/**
 * @param {(ply: number) => void} seek
 * @returns {View}
 */
export function graphView(seek) {
  const viewBox = `0 0 ${GRAPH.width} ${GRAPH.height}`;
  const picture = svg("svg", { viewBox, role: "img", "aria-label": "The lead with best play, move by move" });
  /** @type {(mark: string, words: string) => Element} */
  const key = (mark, words) => html("span", {}, html("i", { class: `vb-key vb-${mark}` }), words);
  const legend = html("figcaption", {}, "The final lead with best play, dashed until it is proved. ");
  legend.append(key("blunder", "blunder"), " ", key("turn", "changed the result"));
  const node = html("figure", { class: "vb-graph" }, picture, legend);
  const hasChanged = changeDetector();
  let plies = 1;

  picture.onclick = ({ target, clientX }) => {
    const marked = target instanceof SVGElement ? target.dataset.ply : undefined;
    const box = picture.getBoundingClientRect();
    const x = ((clientX - box.left) / box.width) * GRAPH.width;
    seek(Number(marked ?? Math.round((plies * (x - GRAPH.margin)) / (GRAPH.width - 2 * GRAPH.margin))));
  };

  return {
    node,
    draw({ state, position, review }) {
      node.hidden = !isAnalyzing(state) || state.line.length <= state.opening;
      plies = Math.max(state.line.length, 1);
      if (!hasChanged(review, state.ply, position.names)) return;
      picture.replaceChildren(...(review?.moves.length ? plot(review, state.ply, plies, position.names) : []));
    },
  };
}

/**
 * @param {Review} review
 * @param {number} shownPly
 * @param {number} plies
 * @param {string[]} names
 */
function plot({ moves, last }, shownPly, plies, names) {
  const { width, height, margin } = GRAPH;
  const points = [...moves, { ply: plies, ...last }];
  const reach = Math.ceil(Math.max(LEAST_REACH, ...points.map(({ lead }) => Math.abs(lead))));
  const x = (/** @type {number} */ ply) => margin + ((width - 2 * margin) * ply) / plies;
  const y = (/** @type {number} */ lead) => height / 2 - ((height / 2 - 2.5 * margin) * lead) / reach;

  // Where the lead changes sides, both areas end on the axis.
  const outline = points.flatMap(({ ply, lead }, at) => {
    const before = points[at - 1]?.lead ?? 0;
    const crossing = before * lead < 0 ? [{ ply: ply - lead / (lead - before), lead: 0 }] : [];
    return [...crossing, { ply, lead }];
  });
  const area = (/** @type {string} */ mark, /** @type {(a: number, b: number) => number} */ clip) => {
    const edge = outline.map(({ ply, lead }) => `L${x(ply)} ${y(clip(lead, 0))}`).join("");
    const d = `M${x(points[0].ply)} ${y(0)}${edge}V${y(0)}Z`;
    return svg("path", { d, class: `vb-area vb-paint-${mark}` });
  };
  const curve = (/** @type {boolean} */ isProved) => {
    const pen = (/** @type {number} */ at) => (points[at - 1]?.isProved === isProved ? "L" : "M");
    const d = points.map(({ ply, lead }, at) => `${pen(at)}${x(ply)} ${y(lead)}`).join("");
    return svg("path", { d, class: isProved ? "vb-curve" : "vb-curve vb-unproved" });
  };
  const dots = moves
    .filter(({ mark }) => mark)
    .map(({ ply, lead, mark, text }) => {
      const look = { cx: x(ply), cy: y(lead), r: mark === "turn" ? 5 : 3.5, class: `vb-${mark}`, "data-ply": ply };
      return svg("circle", look, svg("title", {}, `Ply ${ply}. ${text}`));
    });
  return [
    area("X", Math.max),
    area("O", Math.min),
    svg("path", { d: `M0 ${y(0)}H${width}`, class: "vb-axis" }),
    svg("path", { d: `M${x(shownPly)} 0V${height}`, class: "vb-cursor" }),
    curve(true),
    curve(false),
    svg("text", { x: margin, y: 14 }, `+${reach} for ${names[0]}`),
    svg("text", { x: margin, y: height - 6 }, `+${reach} for ${names[1]}`),
    ...dots,
  ];
}
