// The chart of each seat's chances, and the moments that it marks. All come from the chosen view.
const HEIGHT = 160, LEFT = 38, RIGHT = 14, TOP = 12, BOTTOM = 22;
const DASHES = ["", "7 3", "2 3", "9 3 2 3", "12 3"];

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const seatColour = (seat) => `var(--line-${seat % DASHES.length})`;
const seatLine = (seat) => ({ fill: "none", style: `stroke: ${seatColour(seat)}`, "stroke-width": 2, "stroke-dasharray": DASHES[seat % DASHES.length] });
const symbol = (kind) => element("span", `kind-${kind}`, kind ? "▼ " : "◆ ");
const chancesAfter = (number) => view.analysis.points.findLast(([at]) => at <= number);

function drawFigures(now) {
  const [at, chances] = chancesAfter(now);
  const entries = chances.map(([value, low, high], seat) => {
    const sample = shape("svg", { viewBox: "0 0 26 8", preserveAspectRatio: "xMinYMid slice" }, shape("path", { d: "M0 4H26", ...seatLine(seat) }));
    const range = low < high && element("small", "", ` (${low} to ${high})`);
    return element("span", "", sample, ` Seat ${seat + 1} `, element("b", "", `${value}%`), range);
  });
  const when = at ? `after move ${at}` : "at the start";
  const label = element("span", "when", at === now ? `Chances ${when}:` : `Chances as last measured, ${when}:`);
  byId("chances").replaceChildren(label, ...entries);
  byId("chances").classList.toggle("stale", at !== now);
}

function drawRemarks(screen) {
  const remarks = view.analysis.moments.flatMap(([, found], kind) => {
    const here = found.filter(({ number }) => screen.move && number === screen.movesMade);
    return here.map(({ where, remark }) => {
      // The bar names this move already, but not a stretch of moves.
      const text = where.startsWith("Moves") ? `${where}: ${remark}` : remark[0].toUpperCase() + remark.slice(1);
      return element("p", "", symbol(kind), text);
    });
  });
  byId("remarks").replaceChildren(...remarks);
  for (const line of byId("moments").querySelectorAll("button")) line.ariaCurrent = Number(line.value) === screen.movesMade;
}

function drawChart() {
  const { points, moments } = view.analysis;
  const lastMove = points.at(-1)[0];
  const width = byId("chart").clientWidth, across = width - LEFT - RIGHT;
  const x = (number) => LEFT + (across * number) / Math.max(lastMove, 1);
  const y = (percent) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - percent / 100);
  const rule = (number, kind) => shape("path", { d: `M${x(number)} ${y(100)}V${y(0)}`, class: kind });
  const chart = shape("svg", { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": "Each seat's chance of winning, move by move" });
  for (const percent of [0, 50, 100]) {
    chart.append(shape("path", { d: `M${LEFT} ${y(percent)}h${across}`, class: "grid" }));
    chart.append(shape("text", { x: LEFT - 5, y: y(percent) + 4, "text-anchor": "end" }, `${percent}%`));
  }
  const starts = view.screens.filter((screen) => screen.heading && screen.toMove !== null);
  for (const { round, movesMade } of starts.filter((_, index) => index % Math.ceil((starts.length * 20) / across) === 0)) {
    const label = starts.length === 1 ? "start" : across / starts.length > 60 ? `round ${round}` : round;
    chart.append(rule(movesMade, "grid"), shape("text", { x: x(movesMade), y: HEIGHT - 6 }, label));
  }
  if (across / starts.length <= 60) chart.append(shape("text", { x: LEFT - 4, y: HEIGHT - 6, "text-anchor": "end" }, "round"));
  names.forEach((_, seat) => {
    const edge = (which) => points.map(([at, chances]) => `${x(at)},${y(chances[seat][which])}`);
    chart.append(shape("polygon", { points: [...edge(1), ...edge(2).reverse()].join(" "), style: `fill: ${seatColour(seat)}`, opacity: 0.13 }));
    chart.append(shape("polyline", { points: edge(0).join(" "), ...seatLine(seat) }));
  });
  chart.append(rule(view.screens[place].movesMade, "cursor"));
  moments.forEach(([, found], kind) => {
    for (const { number, seat, where, remark } of found) {
      const transform = `translate(${x(number)} ${y(chancesAfter(number)[1][seat][0])})`;
      const title = shape("title", {}, `${where}: ${remark}`);
      const mark = shape("path", { d: kind ? "M-7-6H7L0 7z" : "M0-8 8 0 0 8-8 0z", transform, class: `moment kind-${kind}` }, title);
      mark.onclick = (event) => {
        event.stopPropagation();
        goTo(firstScreenAfter(number));
      };
      chart.append(mark);
    }
  });
  chart.onclick = (event) => {
    const along = (event.clientX - chart.getBoundingClientRect().left - LEFT) / across;
    goTo(firstScreenAfter(Math.round(lastMove * Math.max(0, Math.min(along, 1)))));
  };
  byId("chart").replaceChildren(chart);
}

function listMoments() {
  const lists = view.analysis.moments.map(([title, found], kind) => {
    const lines = found.map(({ number, where, remark }) => {
      const line = element("button", "", `${where}: ${remark}`);
      line.value = number;
      line.onclick = () => goTo(firstScreenAfter(number));
      return line;
    });
    return element("div", "", element("h3", "", symbol(kind), title), ...(lines.length ? lines : ["None was confirmed."]));
  });
  byId("moments").replaceChildren(...lists);
  byId("method").textContent = view.analysis.method;
}

document.addEventListener("viewed", listMoments);
document.addEventListener("shown", () => {
  drawChart();
  drawFigures(view.screens[place].movesMade);
  drawRemarks(view.screens[place]);
});
window.addEventListener("resize", drawChart);
