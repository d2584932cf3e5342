// The address holds all that the reader has chosen, so links, reloads and Back work.
const DATA = JSON.parse(document.getElementById("data").textContent);
const GROUPS = [...new Set(DATA.tables.map((table) => table.group))];
const SIZES = { "30M": 3e7, "100M": 1e8, "300M": 3e8, "1B": 1e9, "10B": 1e10 };
const SHORTCUT_F = 2 / 3;
for (const table of DATA.tables) for (const row of table.rows) row.table = table;

let state = new URLSearchParams();
const chosen = (name) => state.get(name) ?? "";
// A suite's bare name means its latest version.
const group = () => GROUPS.find((name) => [chosen("suite"), DATA.suites[chosen("suite")]].includes(name)) ?? GROUPS[0];
const tablesOf = (name) => DATA.tables.filter((table) => table.group === name);
const rowsOf = (name) => tablesOf(name).flatMap((table) => table.rows);
const rowWithId = (id) => rowsOf(group()).find((row) => row.id === id);
const picks = () => [...new Set(state.getAll("pick"))].map(rowWithId).filter(Boolean).slice(0, 2);

function address(changes) {
  const next = new URLSearchParams(state);
  for (const [name, values] of Object.entries(changes)) {
    next.delete(name);
    for (const value of [values].flat()) if (value) next.append(name, value);
  }
  return "#" + next.toString().replace(/%2F|%3A|%40/g, decodeURIComponent);
}

function go(changes, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address(changes));
  show();
}

function passesFilters(row) {
  const text = [row.name, row.family, row.method].join(" ").toLowerCase();
  const limit = SIZES[chosen("size")];
  return (
    chosen("q").toLowerCase().split(/\s+/).every((word) => text.includes(word)) &&
    ["family", "method"].every((name) => !chosen(name) || row[name] === chosen(name)) &&
    (!limit || (row.size !== null && row.size <= limit))
  );
}

// Children become text nodes, so no name is ever read as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}
const present = (nodes) => nodes.flat(3).filter((node) => node != null && node !== false);
const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function link(changes, text, attributes = {}) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
  };
  return h("a", { href: address(changes), onclick, ...attributes }, text);
}

function modelLink(row) {
  const cut = row.name.lastIndexOf("/") + 1;
  const parts = [h("span", { class: "owner" }, row.name.slice(0, cut)), h("span", { class: "short" }, row.name.slice(cut))];
  return link({ model: row.id }, parts, { class: "model", "data-key": "open " + row.id });
}

const note = (...text) => h("p", { class: "muted" }, text);
const badges = (texts) => texts.map((text) => h("span", { class: "badge" }, text));
const numberCell = (...text) => h("td", { class: "number" }, text);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const fixed = (value) => value.toFixed(3).replace("-0.000", "0.000");
const signed = (value) => fixed(value).replace(/^(?!-)/, "+");
const span = (interval, words = fixed) => interval?.map(words).join(" to ") ?? "no interval";

function sizeWords(size) {
  if (size === null) return "unknown";
  const [unit, letter] = size >= 1e9 ? [1e9, "B"] : size >= 1e6 ? [1e6, "M"] : [1e3, "K"];
  return Number((size / unit).toPrecision(3)) + letter;
}

// A heading is a finished cell, or text. Text after the first heads a column of numbers.
function tableOf(label, kind, headings, rows) {
  const cell = (text, place) =>
    text instanceof Node ? text : h("th", { scope: "col", class: place > 0 && "number" }, text);
  return h("div", { class: "scroll", role: "group", "aria-label": label, tabindex: 0 },
    h("table", { class: kind },
      h("thead", {}, h("tr", {}, headings.map(cell))),
      h("tbody", {}, rows.map((cells) => h("tr", {}, cells)))));
}
