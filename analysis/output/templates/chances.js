// The chart of each seat's chances, and the lists of the moments that it marks.
const { points, moments } = analysis;
const lastMove = points.at(-1)[0];
const HEIGHT = 190, LEFT = 38, RIGHT = 14, TOP = 12, BOTTOM = 22;
const DASHES = ["", "7 3", "2 3", "9 3 2 3", "12 3"];

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const seatColour = (seat) => SEAT_COLOURS[seat % SEAT_COLOURS.length];
const seatLine = (seat) => ({ fill: "none", stroke: seatColour(seat), "stroke-width": 2, "stroke-dasharray": DASHES[seat % DASHES.length] });
const movesMade = () => view.frames.slice(0, place + 1).findLast((frame) => frame.move)?.move[0] ?? 0;
const showMove = (number) => show(Math.max(0, view.frames.findIndex((frame) => frame.move?.[0] === number)));
const percent = (share) => Math.round(100 * share);

function chanceAt(number, seat) {
  const next = points.findIndex(([at]) => at >= number);
  const [[from, before], [to, after]] = [points[Math.max(next - 1, 0)], points[next]];
  return before[seat][0] + (after[seat][0] - before[seat][0]) * (to > from ? (number - from) / (to - from) : 0);
}

function drawLegend(now) {
  const [at, chances] = points.findLast(([each]) => each <= now);
  const entries = chances.map(([value, low, high], seat) => {
    const sample = shape("svg", { width: 26, height: 8 }, shape("path", { d: "M0 4H26", ...seatLine(seat) }));
    const range = low < high && element("small", "", ` (${percent(low)} to ${percent(high)})`);
    return element("span", "", sample, ` ${names[seat]} `, element("b", "", `${percent(value)}%`), range);
  });
  byId("legend").replaceChildren(element("span", "", at ? `After move ${at}:` : "At the start:"), ...entries);
}

function drawChances() {
  const width = byId("chart").clientWidth, across = width - LEFT - RIGHT, now = movesMade();
  const x = (number) => LEFT + (across * number) / Math.max(lastMove, 1);
  const y = (share) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - share);
  const rule = (number, stroke) => shape("path", { d: `M${x(number)} ${y(1)}V${y(0)}`, stroke });
  const chart = shape("svg", { width, height: HEIGHT, role: "img", "aria-label": "Each seat's chance of winning, move by move" });
  for (const share of [0, 0.5, 1]) {
    chart.append(shape("path", { d: `M${LEFT} ${y(share)}h${across}`, stroke: "#ddd" }));
    chart.append(shape("text", { x: LEFT - 5, y: y(share) + 4, "text-anchor": "end" }, `${percent(share)}%`));
  }
  const starts = view.frames.flatMap((frame, at) => (frame.heading && frame.toMove !== null ? [[frame.round, view.frames[at - 1]?.move[0] ?? 0]] : []));
  for (const [round, number] of starts.filter((_, index) => index % Math.ceil((starts.length * 45) / across) === 0)) {
    const label = starts.length === 1 ? "start" : across / starts.length > 60 ? `round ${round}` : round;
    chart.append(rule(number, "#ddd"), shape("text", { x: x(number), y: HEIGHT - 6 }, label));
  }
  names.forEach((_, seat) => {
    const edge = (which) => points.map(([at, chances]) => `${x(at)},${y(chances[seat][which])}`);
    chart.append(shape("polygon", { points: [...edge(1), ...edge(2).reverse()].join(" "), fill: seatColour(seat), opacity: 0.13 }));
    chart.append(shape("polyline", { points: edge(0).join(" "), ...seatLine(seat) }));
  });
  chart.append(shape("g", { id: "cursor", "stroke-width": 2 }, rule(now, "#e69f00")));
  moments.forEach(([, found], kind) => {
    for (const [number, seat, sentence] of found) {
      const transform = `translate(${x(number)} ${y(chanceAt(number, seat))})`;
      const mark = shape("path", { d: kind ? "M-7-6H7L0 7z" : "M0-8 8 0 0 8-8 0z", transform, class: `moment kind-${kind}` }, shape("title", {}, sentence));
      mark.onclick = (event) => {
        event.stopPropagation();
        showMove(number);
      };
      chart.append(mark);
    }
  });
  chart.onclick = (event) => {
    const along = (event.clientX - chart.getBoundingClientRect().left - LEFT) / across;
    showMove(Math.round(lastMove * Math.max(0, Math.min(along, 1))));
  };
  byId("chart").replaceChildren(chart);
  drawLegend(now);
}

moments.forEach(([title, found], kind) => {
  const lines = found.map(([number, , sentence]) => {
    const line = element("button", "", sentence);
    line.onclick = () => showMove(number);
    return line;
  });
  const heading = element("h3", "", element("span", `kind-${kind}`, kind ? "▼ " : "◆ "), title);
  byId("moments").append(element("div", "", heading, ...(lines.length ? lines : ["None was confirmed."])));
});
document.addEventListener("shown", drawChances);
window.addEventListener("resize", drawChances);
drawChances();
