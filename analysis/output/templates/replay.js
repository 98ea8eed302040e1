"use strict";
const { names, parts, boards, views, result } = JSON.parse(document.getElementById("game").textContent);
const byId = (id) => document.getElementById(id);

// Hues that differ in lightness too, for colour-blind readers; every card also names its colour.
const COLOURS = new Map([
  ["red", ["#b93a0a", "#fff"]], ["green", ["#35bd93", "#111"]], ["blue", ["#0a58a8", "#fff"]],
  ["yellow", ["#f3df42", "#111"]], ["white", ["#fbfbfb", "#111"]], ["purple", ["#cf8fc4", "#111"]],
  ["orange", ["#e69f00", "#111"]], ["black", ["#222", "#fff"]], ["brown", ["#6e4620", "#fff"]],
  ["grey", ["#b5b5b5", "#111"]], ["gray", ["#b5b5b5", "#111"]], ["pink", ["#f6c1d3", "#111"]],
]);
const SEAT_COLOURS = ["#1b1b1b", "#a3195b", "#0b6f7d", "#8a5300", "#5440b5"];
const MEEPLE = "M12 1c3 0 4.2 2.4 4 5 3 1.5 7 3 7 5.5 0 2-4 1.5-5.5 2 1.5 3 4 6 4 9.5h-7L12 19l-2.5 4h-7c0-3.5 2.5-6.5 4-9.5C5 13 1 13.5 1 11.5 1 9 5 7.5 8 6c-.2-2.6 1-5 4-5z";

let view = views[0];
let place = 0;

// All text goes in as text nodes, so nothing that a game says is read as markup.
function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children.filter(Boolean));
  return made;
}

function icon(path) {
  const [svg, shape] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  shape.setAttribute("d", path);
  svg.append(shape);
  return svg;
}

function painted(made, { colour, seat }) {
  // "initial" keeps a piece from taking the colour of the zone that it lies in.
  const [fill, ink] = COLOURS.get(colour) ?? ["initial", "initial"];
  made.style.setProperty("--colour", fill);
  made.style.setProperty("--lettering", ink);
  if (seat !== undefined) made.style.setProperty("--seat", SEAT_COLOURS[seat % SEAT_COLOURS.length]);
  return made;
}

function drawPiece(piece) {
  const face = piece.face ?? piece.text;
  const owner = piece.seat === undefined ? "" : String(piece.seat + 1);
  const made = painted(element("span", `piece ${piece.shape}`), piece);
  if (piece.shape.endsWith("figure")) {
    made.append(icon(piece.icon || MEEPLE), element("b", "", owner));
  } else if (piece.shape !== "bar") {
    if (face) made.append(element("b", face.length > 3 ? "long" : "", face));
    if (piece.icon) made.append(icon(piece.icon));
    if (piece.colour && piece.shape === "card") made.append(element("i", "", piece.colour));
    if (owner) made.append(element("span", "owner", owner));
    made.classList.toggle("back", !piece.text);
    made.classList.toggle("down", Boolean(piece.face_down));
  }
  const words = [owner && `seat ${owner}'s`, piece.face_down && "face-down", piece.colour, piece.text || "unseen card"];
  made.title = made.ariaLabel = words.filter(Boolean).join(" ");
  made.role = "img";
  return made;
}

// The pieces that the zone did not have in the frame before are marked.
function drawPieces(zone, earlier) {
  const left = [...(earlier ?? zone).pieces];
  return zone.pieces.map((number) => {
    const made = drawPiece(parts[number]);
    const found = left.indexOf(number);
    if (found < 0) made.classList.add("new");
    else left.splice(found, 1);
    return made;
  });
}

function drawZone(zone, earlier) {
  const label = element("div", "label", zone.label, zone.note && element("span", "", zone.note));
  const kind = zone.colour ? "coloured" : zone.pieces.length ? "" : "bare";
  if (kind === "bare" && !zone.note) label.append(element("span", "", "none"));
  return painted(element("div", `zone ${kind}`, label, element("div", "pieces", ...drawPieces(zone, earlier))), zone);
}

function drawSpace(path, index, earlierPath) {
  const space = parts[path.pieces[index]];
  const pieces = drawPieces(space, parts[earlierPath?.pieces[index]]);
  const made = element("div", "space", ...pieces, space.note && element("small", "", space.note));
  return painted(made, { colour: space.colour || path.colour });
}

function drawBoard(paths, earlierOf) {
  const board = element("div", "board", element("div", ""));
  board.style.gridTemplateColumns = `auto repeat(${paths.length}, minmax(48px, 1fr))`;
  board.append(...paths.map((path) => painted(element("div", "path", `${path.label} ${path.note}`), path)));
  for (let index = paths[0].pieces.length - 1; index >= 0; index--) {
    board.append(element("div", "step", parts[paths[0].pieces[index]].label));
    board.append(...paths.map((path) => drawSpace(path, index, earlierOf(path))));
  }
  return board;
}

function drawLinks({ adjacency }, centres, width, height) {
  const links = icon(adjacency.flatMap((others, one) => others.map((other) => `M${centres[one]}L${centres[other]}`)).join(""));
  links.setAttribute("viewBox", `0 0 ${width} ${height}`);
  links.setAttribute("class", "links");
  return links;
}

// Lengths are in units of one place's width, so that the map scales with the page.
function drawMap(zone, earlier) {
  const board = boards[zone.board];
  const tallness = board.outline === "hexagon" ? 2 / Math.sqrt(3) : 1;
  const [left, top] = [0, 1].map((axis) => Math.min(...board.positions.map((at) => at[axis])));
  const centres = board.positions.map(([x, y]) => [x - left + 0.5, y - top + tallness / 2]);
  const width = Math.max(...centres.map(([x]) => x)) + 0.5;
  const height = Math.max(...centres.map(([, y]) => y)) + tallness / 2;
  const map = element("div", `map ${board.outline}`, board.outline === "circle" && drawLinks(board, centres, width, height));
  Object.assign(map.style, { aspectRatio: width / height, minWidth: `${width * 40}px`, maxWidth: `${width * 84}px` });
  const percent = (length, of) => `${(100 * length) / of}%`;
  centres.forEach(([x, y], index) => {
    const space = parts[zone.pieces[index]];
    const made = element("div", "place", element("small", "", space.label), ...drawPieces(space, parts[earlier?.pieces[index]]));
    made.style.left = percent(x - 0.5, width);
    made.style.top = percent(y - tallness / 2, height);
    made.style.width = percent(1, width);
    made.style.height = percent(tallness, height);
    map.append(made);
  });
  return element("div", "map-frame", map);
}

const isPath = (zone) => zone.pieces.length > 0 && "pieces" in parts[zone.pieces[0]];

function drawArea(index) {
  const screen = view.screens[place];
  const before = (screen.move ? view.screens[place - 1] : screen).areas[index].flat().map((number) => parts[number]);
  const earlierOf = (zone) => before.find((other) => other.label === zone.label && isPath(other) === isPath(zone));
  return screen.areas[index].map((group) => {
    const zones = group.map((number) => parts[number]);
    if ("board" in zones[0]) return drawMap(zones[0], before.find((other) => other.board === zones[0].board));
    return isPath(zones[0]) ? drawBoard(zones, earlierOf) : drawZone(zones[0], earlierOf(zones[0]));
  });
}

function seatHeading(seat, remark) {
  const figure = drawPiece({ shape: "figure", text: "figure", seat });
  return element("h3", "", figure, names[seat], remark && element("small", "", remark));
}

function drawSeat(seat) {
  const toMove = view.screens[place].toMove === seat;
  return element("div", toMove ? "seat to-move" : "seat", seatHeading(seat, toMove && "to move"), ...drawArea(seat + 1));
}

const plain = (points) => String(points).replace("-", "−");
const signed = (points) => (points === null ? "" : points < 0 ? plain(points) : `+${points}`);

function drawScore({ seat, items, points, total, standing }) {
  const row = (text, number) => element("tr", "", element("td", "", text), element("td", "number", number));
  const lines = element("tbody", "", ...items.map(([text, number]) => row(text, signed(number))));
  const sums = element("tfoot", "", row("this round", signed(points)));
  if (total !== points) sums.append(row("earlier rounds", plain(total - points)));
  sums.append(row("total", plain(total)));
  if (standing !== null) sums.append(row("if the game ended now", plain(standing)));
  return element("div", "seat", seatHeading(seat), element("table", "", lines, sums));
}

function drawResult() {
  const { scores, winners } = result;
  const won = (seat) => winners.includes(seat);
  const ranked = [...scores.keys()].sort((a, b) => won(b) - won(a) || scores[b] - scores[a]);
  return ranked.map((seat) => {
    const heading = seatHeading(seat, `${won(seat) ? "wins: " : ""}${plain(scores[seat])} points`);
    return element("div", won(seat) ? "seat final winner" : "seat final", heading);
  });
}

// The sentence in two parts: what was done, and what followed from it.
function sentence({ move, heading, isEnd }) {
  if (!move) return [isEnd ? `${heading}. ${result.sentence}` : heading, ""];
  return [`Seat ${move.seat + 1}: ${move.words}`, move.effects.length ? ` (${move.effects.join("; ")})` : ""];
}

// A round's scoring and the next round's start follow a move without being one: `step` counts them.
const firstScreenAfter = (moves) => view.screens.findIndex((screen) => screen.movesMade === moves);

function position() {
  const move = view.screens[place].movesMade;
  return { move, step: place - firstScreenAfter(move) };
}

function placeOf({ move, step }) {
  const last = view.screens.findLastIndex((screen) => screen.movesMade === move);
  return last < 0 ? 0 : Math.min(firstScreenAfter(move) + step, last);
}

// The address holds the place, so that a reload or a link comes back to it.
function writeAddress() {
  const { move, step } = position();
  const address = new URLSearchParams({ move });
  if (step) address.set("step", step);
  if (view.seat !== null) address.set("seat", view.seat + 1);
  try {
    history.replaceState(null, "", `#${address}`);
  } catch {
    // A browser refuses this when it comes too often, as when a key is held down.
  }
}

function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const number = (name) => Math.max(0, parseInt(address.get(name), 10) || 0);
  const index = views.findIndex(({ seat }) => seat === number("seat") - 1);
  showView(Math.max(index, 0), { move: number("move"), step: number("step") });
}

function show(wanted) {
  const last = view.screens.length - 1;
  place = Math.max(0, Math.min(wanted, last));
  const screen = view.screens[place];
  const where = screen.move && element("small", "", `Round ${screen.round}, move ${screen.movesMade} of ${view.screens[last].movesMade}. `);
  const [done, effects] = sentence(screen);
  byId("told").replaceChildren(element("span", "", where, element("b", "", done), effects));
  const sheets = screen.isEnd ? drawResult() : (screen.scoring ?? []).map(drawScore);
  byId("scoring").replaceChildren(...sheets);
  byId("seats").replaceChildren(...(sheets.length ? [] : names.map((_, seat) => drawSeat(seat))));
  byId("middle").replaceChildren(...drawArea(0));
  byId("slider").value = place;
  byId("earlier").ariaDisabled = byId("back").ariaDisabled = place === 0;
  byId("later").ariaDisabled = byId("forward").ariaDisabled = place === last;
  writeAddress();
  document.dispatchEvent(new Event("shown"));
}

// For a link to a move, which may stand far from the board.
function goTo(wanted) {
  show(wanted);
  byId("stage").scrollIntoView();
}

function showView(index, at) {
  view = views[index];
  byId("view").selectedIndex = index;
  byId("slider").max = view.screens.length - 1;
  const lines = view.screens.map((screen, number) => {
    const line = element("button", screen.move ? "" : "heading", screen.move && `${screen.movesMade}. `, ...sentence(screen));
    line.onclick = () => goTo(number);
    return line;
  });
  byId("log").replaceChildren(...lines);
  document.dispatchEvent(new Event("viewed"));
  show(placeOf(at));
}

// A round's start, or its scoring.
function landmark(step) {
  let at = place + step;
  while (view.screens[at]?.move) at += step;
  return at;
}

const STEPS = {
  ArrowLeft: () => place - 1, ArrowRight: () => place + 1,
  PageUp: () => landmark(-1), PageDown: () => landmark(1),
  Home: () => 0, End: () => Infinity,
};
const BUTTONS = { earlier: "PageUp", back: "ArrowLeft", forward: "ArrowRight", later: "PageDown" };
for (const [id, key] of Object.entries(BUTTONS)) byId(id).onclick = () => show(STEPS[key]());
document.addEventListener("keydown", (event) => {
  if (!(event.key in STEPS) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(STEPS[event.key]());
});
byId("slider").oninput = (event) => show(Number(event.target.value));
byId("view").append(...views.map(({ seat }) => new Option(seat === null ? "Everything open" : `As seat ${seat + 1} sees it`)));
byId("view").disabled = views.length === 1;
byId("view").onchange = (event) => showView(event.target.selectedIndex, position());
window.addEventListener("hashchange", followAddress);
