"use strict";
const { names, colors, viruses, starts, games } = JSON.parse(byId("games").textContent);
const ENDINGS = { filled: "the board is full", blocked: "a player is blocked", "move-limit": "the moves ran out" };

function byId(id) {
  return document.getElementById(id);
}

// Strings among the children become text, never markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const make = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("board").namespaceURI, tag), attributes, children);
const nameOf = (entrant) => make("bdi", {}, names[entrant]);
const cellCount = (count) => `${count} ${count === 1 ? "cell" : "cells"}`;

// The rules.

const isShifted = (start, row) => (row % 2 === 1) === (start.layout === "odd-r");
const seatAt = (game, ply) => (starts[game.start].mover + ply) % 2;
const winnerOf = ({ scores }) => (scores[0] === scores[1] ? null : Number(scores[1] > scores[0]));

function neighbors(start, { row, col }) {
  const slant = col + (isShifted(start, row) ? 1 : -1);
  return [[row, col - 1], [row, col + 1], [row - 1, col], [row + 1, col], [row - 1, slant], [row + 1, slant]];
}

// Each cell, with its last owner and the number of moves after which it was taken.
function playThrough(game) {
  const start = starts[game.start];
  const cellOf = (mark, row, col) => ({ row, col, mark, owner: "XO".indexOf(mark), taken: "XO".includes(mark) ? 0 : Infinity });
  const grid = start.rows.map((marks, row) => [...marks].map((mark, col) => cellOf(mark, row, col)));
  const cells = grid.flat();
  [...game.moves].forEach((digit, ply) => {
    const seat = seatAt(game, ply);
    const spreading = cells.filter((cell) => cell.owner === seat);
    for (const source of spreading) {
      for (const [row, col] of neighbors(start, source)) {
        const cell = grid[row]?.[col];
        if (cell?.mark !== digit || cell.owner >= 0) continue;
        Object.assign(cell, { owner: seat, taken: ply + 1 });
        if (start.capture === "connected") spreading.push(cell);
      }
    }
  });
  return cells;
}

// Lists of games.

function losingMoveLink(game) {
  if (game.review?.hopeless) return "lost from the start";
  if (!game.review?.losing) return "";
  const [ply] = game.review.losing;
  return make("a", { href: `#game=${game.id}&move=${ply + 1}` }, `ply ${ply}`);
}

function showList(entrant, opponent) {
  const isWanted = ({ seats }) => seats.includes(entrant) && (opponent === null || seats.includes(opponent));
  const listed = games.filter(isWanted);
  const row = (game) => {
    const seat = game.seats.indexOf(entrant);
    const winner = winnerOf(game);
    const verb = winner === null ? "drew" : winner === seat ? "won" : "lost";
    const margin = game.fault ? "by forfeit" : `${game.scores[seat]} : ${game.scores[1 - seat]}`;
    const link = make("a", { href: `#game=${game.id}` }, `${verb} ${margin}`);
    const words = [link, nameOf(game.seats[1 - seat]), `${game.start + 1}, ${viruses[seat].name}`, losingMoveLink(game)];
    return make("tr", {}, ...words.map((word) => make("td", { class: "words" }, word)));
  };
  const titles = ["Result", "Opponent", "Board, seat", listed.some((game) => game.review) ? "The move that lost" : ""];
  const table = make("table", {}, make("tr", {}, ...titles.map((title) => make("th", { class: "words" }, title))));
  listed.forEach((game) => table.append(row(game)));
  byId("list").replaceChildren(
    make("p", {}, make("a", { href: "#" }, "← Standings")),
    make("h2", {}, nameOf(entrant), ...(opponent === null ? [] : [" against ", nameOf(opponent)])),
    make("div", { class: "wide" }, table),
  );
}

// The replay.

const slider = byId("ply");
let shown = null;

function drawBoard(start, cells) {
  const board = byId("board");
  board.setAttribute("viewBox", `-14 -16 ${20 * start.rows[0].length + 18} ${17.4 * start.rows.length + 15}`);
  const drawCell = (cell) => {
    const x = 20 * cell.col + (isShifted(start, cell.row) ? 10 : 0);
    cell.hexagon = shape("polygon", { points: "0,-11.6 10,-5.8 10,5.8 0,11.6 -10,5.8 -10,-5.8" });
    cell.disc = shape("circle", { r: 5 });
    cell.label = shape("text", {}, cell.mark);
    return shape("g", { transform: `translate(${x} ${17.4 * cell.row})` }, cell.hexagon, cell.disc, cell.label);
  };
  board.replaceChildren(...cells.map(drawCell));
}

function verdictOn(review, ply) {
  const loss = review?.losses.find(([at]) => at === ply);
  if (!loss) return review && ply >= review.exact ? " That was a best move." : "";
  const [, cells, better, isExact] = loss;
  const best = colors[better - 1].name;
  return isExact ? ` That lost ${cellCount(cells)}: ${best} was best.` : ` That lost at least ${cellCount(cells)}: ${best} was better.`;
}

function showPly(wanted) {
  const { game, cells } = shown;
  const ply = Math.max(0, Math.min(game.moves.length, wanted));
  slider.value = ply;
  for (const cell of cells) {
    const isHealthy = cell.taken > ply;
    const color = colors[cell.mark - 1];
    cell.hexagon.setAttribute("fill", (isHealthy ? color : viruses[cell.owner]).fill);
    cell.label.setAttribute("fill", isHealthy ? color.ink : "none");
    cell.disc.setAttribute("fill", ply > 0 && cell.taken === ply ? color.fill : "none");
  }
  const player = (entrant, seat) => {
    const count = cells.filter((cell) => cell.owner === seat && cell.taken <= ply).length;
    const disc = make("span", { class: "virus", style: `background: ${viruses[seat].fill}` });
    return make("div", {}, disc, make("b", {}, nameOf(entrant)), `: ${cellCount(count)}`);
  };
  byId("players").replaceChildren(...game.seats.map(player));
  if (ply === 0) return byId("move").replaceChildren("The start.");
  const taken = cellCount(cells.filter((cell) => cell.taken === ply).length);
  byId("move").replaceChildren(
    `Ply ${ply - 1}: `,
    nameOf(game.seats[seatAt(game, ply - 1)]),
    ` played ${colors[game.moves[ply - 1] - 1].name}, and took ${taken}.${verdictOn(game.review, ply - 1)}`,
  );
}

function storyOf(game) {
  const winner = winnerOf(game);
  const loser = winner === null ? "" : nameOf(game.seats[1 - winner]);
  const score = `${Math.max(...game.scores)} : ${Math.min(...game.scores)}, as ${ENDINGS[game.end]}.`;
  const story = [];
  if (game.fault) {
    const [detail, stderr] = game.fault;
    story.push(make("p", {}, loser, ` forfeits: it ${detail}.`), stderr && make("pre", {}, stderr));
  } else if (!game.end) {
    story.push(make("p", {}, "The game is unfinished."));
  } else {
    story.push(make("p", {}, ...(winner === null ? ["A draw, "] : [nameOf(game.seats[winner]), " wins "]), score));
  }
  if (game.review?.hopeless) story.push(make("p", {}, loser, " was lost from the start, and was never given a chance."));
  if (game.review?.losing) story.push(make("p", {}, "The move that lost: ", losingMoveLink(game), "."));
  if (game.review?.exact > 0) story.push(make("p", { class: "note" }, `The review had no time to prove all of plies 0 to ${game.review.exact - 1}.`));
  if (games.length > 1) {
    const pairing = make("a", { href: `#entrant=${game.seats[0]}&against=${game.seats[1]}` }, "All games of these two");
    story.push(make("p", {}, `Game ${game.id}. `, pairing, " · ", make("a", { href: "#" }, "Standings")));
  }
  return story;
}

function showGame(game, ply) {
  shown = { game, cells: playThrough(game) };
  slider.max = game.moves.length;
  drawBoard(starts[game.start], shown.cells);
  byId("story").replaceChildren(...storyOf(game));
  showPly(ply ?? game.moves.length);
}

const step = (moves) => showPly(slider.valueAsNumber + moves);
slider.addEventListener("input", () => step(0));
byId("back").addEventListener("click", () => step(-1));
byId("forward").addEventListener("click", () => step(1));
document.addEventListener("keydown", (event) => {
  const moves = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (!moves || byId("replay").hidden || event.altKey || event.metaKey) return;
  event.preventDefault();
  step(moves);
});

// The address says what is shown, so that links and the Back button work.

function route() {
  const address = new URLSearchParams(location.hash.slice(1));
  const number = (key) => (/^\d+$/.test(address.get(key)) ? Number(address.get(key)) : null);
  const game = games.length === 1 ? games[0] : games.find(({ id }) => id === number("game"));
  const view = game ? "replay" : number("entrant") in names ? "list" : "tables";
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== view;
  if (view === "replay") showGame(game, number("move"));
  if (view === "list") showList(number("entrant"), number("against") in names ? number("against") : null);
  if (view !== "tables") scrollTo(0, 0);
}

addEventListener("hashchange", route);
// A link to where the address already points, as after a few steps from it, changes no hash.
byId("story").addEventListener("click", (event) => event.target.hash === location.hash && route());
route();
