// Charts are drawn at the width that they will have, so that their text stays readable on a phone.
const SHAPES = [
  "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
  "M-4-4h8v8h-8z",
  "M0-5.5L5.5 4h-11z",
  "M0-6L5 0L0 6L-5 0z",
  "M0 5.5L5.5-4h-11z",
];
const LINES_A_PANEL = SHAPES.length;
const viewWidth = () => document.getElementById("board").clientWidth;
const colourOf = (index) => `var(--c${index % SHAPES.length})`;
const mark = (index, x, y) =>
  svg("path", { class: "mark", d: SHAPES[index % SHAPES.length], transform: `translate(${x} ${y})` });

function legend(items) {
  const key = (index, colour) =>
    svg("svg", { width: 14, height: 14, style: `color:${colour}`, "aria-hidden": true }, mark(index, 7, 7));
  return h("ul", { class: "legend" },
    items.map(([text, index, colour]) => h("li", {}, key(index, colour ?? colourOf(index)), text)));
}

function logAxis(title, values, words) {
  const [low, high] = [Math.min(...values) / 1.6, Math.max(...values) * 1.6].map(Math.log10);
  const steps = high - low > 3 ? [1] : high - low > 1.5 ? [1, 3] : [1, 2, 5];
  const ticks = [];
  for (let power = Math.floor(low); power <= high; power++) {
    ticks.push(...steps.map((step) => Number((step * 10 ** power).toPrecision(1))));
  }
  const place = (value) => (Math.log10(value) - low) / (high - low);
  return { title, place, words, ticks: ticks.filter((tick) => place(tick) >= 0 && place(tick) <= 1) };
}

function scoreAxis(title, values) {
  const low = Math.floor(Math.min(0.6, ...values) * 10) / 10;
  const ticks = [];
  for (let tenth = 10; tenth >= low * 10; tenth -= low < 0.3 ? 2 : 1) ticks.push(tenth / 10);
  return { title, ticks, words: String, place: (value) => (value - low) / (1 - low) };
}

function frame(label, width, height, across, up) {
  const [left, right, top, bottom] = [52, width - 12, 14, height - 42];
  const x = (value) => left + across.place(value) * (right - left);
  const y = (value) => bottom - up.place(value) * (bottom - top);
  const middle = { "text-anchor": "middle" };
  const viewBox = `0 0 ${width} ${height}`;
  const chart = svg("svg", { class: "chart", width, height, viewBox, role: "img", "aria-label": label },
    up.ticks.map((tick) => [
      svg("path", { class: "grid", d: `M${left} ${y(tick)}H${right}` }),
      svg("text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, up.words(tick)),
    ]),
    across.ticks.map((tick) => svg("text", { x: x(tick), y: bottom + 18, ...middle }, across.words(tick))),
    svg("text", { x: (left + right) / 2, y: height - 5, ...middle }, across.title),
    svg("text", { transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)`, ...middle }, up.title));
  return { chart, x, y, left, right };
}

// In the order given, each point that has room gets its name beside it.
function addLabels({ chart, left, right }, points, obstacles = points) {
  const taken = obstacles.map(({ x, y }) => [x - 5, x + 5, y - 5, y + 5]);
  const isFree = (box) => box[0] >= left && box[1] <= right + 10 && box[2] >= 0 &&
    taken.every((other) => box[0] > other[1] || box[1] < other[0] || box[2] > other[3] || box[3] < other[2]);
  for (const { x, y, text } of points) {
    const width = text.length * 6.6;
    const starts = [[x + 8, y], [x - 8 - width, y], [x - width / 2, y - 14], [x - width / 2, y + 14], [x - width, y - 14], [x - width, y + 14]];
    const box = starts.map(([a, b]) => [a, a + width, b - 6, b + 6]).find(isFree);
    if (!box) continue;
    taken.push(box);
    chart.append(svg("text", { class: "label", x: box[0] + width / 2, y: box[3] - 2, "text-anchor": "middle" }, text));
  }
}

function addShortcutLine({ chart, y, left, right }) {
  chart.append(
    svg("path", { class: "guide", d: `M${left} ${y(SHORTCUT_F)}H${right}` }),
    svg("text", { x: right, y: y(SHORTCUT_F) + 15, "text-anchor": "end" }, "the shortcut's score"));
}

function sizeChart(rows, families) {
  const width = viewWidth();
  const plot = frame("Score against size. The table has the same numbers.", width, Math.min(460, width),
    logAxis("parameters", rows.map((row) => row.size), sizeWords),
    scoreAxis("score", rows.map((row) => row.interval?.[0] ?? row.score)));
  const { chart, x, y } = plot;
  addShortcutLine(plot);
  const best = [];
  for (const row of [...rows].sort((a, b) => a.size - b.size || b.score - a.score)) {
    if (!best.length || row.score > best.at(-1).score) best.push(row);
  }
  const steps = best.map((row, place) => place ? `H${x(row.size)}V${y(row.score)}` : `M${x(row.size)} ${y(row.score)}`);
  chart.append(svg("path", { class: "line", style: "color:var(--line)", d: `${steps.join("")}H${plot.right}` }));
  const crowded = rows.length > 40;
  for (const row of rows) {
    const index = families.indexOf(row.family);
    const whisker = row.interval && (!crowded || best.includes(row)) &&
      svg("path", { class: "whisker", d: `M${x(row.size)} ${y(row.interval[0])}V${y(row.interval[1])}` });
    chart.append(svg("g", { class: row.failed ? "opens hollow" : "opens", style: `color:${colourOf(index)}`, onclick: () => go({ model: row.id }) },
      svg("title", {}, `${row.name}: ${fixed(row.score)}, ${sizeWords(row.size)}`),
      whisker, mark(index, x(row.size), y(row.score))));
  }
  const point = (row) => ({ x: x(row.size), y: y(row.score), text: row.name.split("/").at(-1) });
  const named = crowded ? best : [...new Set([...best, ...rows])];
  addLabels(plot, named.map(point));
  return chart;
}

// As in the paper: blue where the rule is the easier feature, and red where the shortcut is.
function ratioColour(ratio) {
  if (ratio === null) return "var(--c4)";
  const depth = Math.min(Math.abs(Math.log10(ratio)), 1);
  return `color-mix(in srgb, var(${ratio < 1 ? "--c1" : "--c0"}) ${Math.round(30 + 70 * depth)}%, var(--c4))`;
}

function errorChart(title, rates, pairs, region) {
  const across = { title: "s-only rate in training", ticks: rates, words: String,
    place: (rate) => (rates.indexOf(rate) + 0.5) / rates.length };
  const up = { title: `${region} error`, ticks: [0, 0.5, 1], words: String, place: (error) => error };
  const { chart, x, y } = frame(`${region} error against rate, for ${title}`, Math.min(350, viewWidth()), 220, across, up);
  pairs.forEach((pair, index) => {
    // A little apart, so that lines with the same errors do not hide each other.
    const at = (place) => [x(rates[place]) + 7 * (index - (pairs.length - 1) / 2), y(pair.errors[place])];
    const known = [...rates.keys()].filter((place) => pair.errors[place] !== null);
    const d = known.map((place) => (known.includes(place - 1) ? "L" : "M") + at(place).join(" ")).join("");
    chart.append(svg("g", { style: `color:${ratioColour(pair.ratio)}` },
      svg("title", {}, pair.name), svg("path", { class: "line", d }), known.map((place) => mark(index, ...at(place)))));
  });
  const caveat = (pair) => {
    const gaps = new Set(pair.errorWords.filter((_, place) => pair.errors[place] === null));
    return (pair.errorWords.some((words) => words.includes("!")) ? " !" : "") + [...gaps].map((words) => ` · ${words}`).join("");
  };
  return h("div", {}, chart,
    legend(pairs.map((pair, index) => [`${pair.name} (${pair.ratioWords})${caveat(pair)}`, index, ratioColour(pair.ratio)])));
}

function ratioChart(pairs, datasets) {
  const plot = frame("Ratio against average F, one point a pair", Math.min(540, viewWidth()), 320,
    logAxis("ratio, MDL(s) / MDL(t)", pairs.map((pair) => Math.max(pair.ratio, 1e-6)), String),
    scoreAxis("average F", pairs.map((pair) => pair.f)));
  addShortcutLine(plot);
  const points = pairs.map((pair) => {
    const [x, y] = [plot.x(Math.max(pair.ratio, 1e-6)), plot.y(pair.f)];
    const index = datasets.indexOf(pair.dataset);
    plot.chart.append(svg("g", { style: `color:${colourOf(index)}` }, svg("title", {}, pair.name), mark(index, x, y)));
    return { x, y, text: pair.name.split("/").at(-1) };
  });
  addLabels(plot, points);
  return h("div", {}, plot.chart, legend(datasets.map((name, index) => [name, index])));
}

function differenceBar(difference, widest) {
  const width = (50 * Math.abs(difference)) / widest;
  return svg("svg", { class: "bar", style: `color:${colourOf(difference < 0 ? 1 : 0)}`, "aria-hidden": true },
    svg("rect", { x: `${difference < 0 ? 50 - width : 50}%`, width: `${width}%`, height: "100%" }),
    svg("line", { x1: "50%", x2: "50%", y2: "100%" }));
}

// A scale of lightness alone, which reads the same with any colour vision.
function heatStyle(f) {
  const depth = Math.max(f - SHORTCUT_F, 0) / (1 - SHORTCUT_F);
  const channels = [[240, 8], [246, 62], [253, 130]].map(([pale, dark]) => Math.round(pale + depth * (dark - pale)));
  const [red, green, blue] = channels.map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
  const isLight = 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179;
  return `background:rgb(${channels});color:${isLight ? "black" : "white"}`;
}
