// The views of many models. Each takes a table, and those of its rows that pass the filters.
function columnsOf(table) {
  const nameCell = (row) => h("th", { scope: "row" }, modelLink(row), row.badges.length > 0 && h("div", {}, badges(row.badges)));
  const rankCell = (row) => h("td", { class: "rank" }, row.rank, h("small", {}, row.places));
  const scoreCell = (row) => h("td", { class: "score" }, h("b", {}, fixed(row.score)), h("small", {}, span(row.interval)));
  const methodCell = (row) => h("td", { class: "method" }, row.method, h("small", {}, counted(row.seeds, "seed")));
  return [
    { key: "rank", title: "Rank", under: "possible", value: (row) => row.rank, cell: rankCell },
    { key: "model", title: "Model", value: (row) => row.name, cell: nameCell },
    { key: "score", title: "Score", under: "95% interval", highFirst: true, value: (row) => row.score, cell: scoreCell },
    { key: "t-only", title: "t-only", under: "error", number: true, value: (row) => row.tOnly, cell: (row) => numberCell(row.tOnlyWords) },
    ...table.datasets.map(([name, words], place) => ({
      key: "on-" + name, title: words ?? name, under: words && name, highFirst: true, number: true,
      value: (row) => row.datasets[place], cell: (row) => numberCell(fixed(row.datasets[place])),
    })),
    { key: "size", title: "Size", number: true, value: (row) => row.size, cell: (row) => numberCell(sizeWords(row.size)) },
    { key: "family", title: "Family", value: (row) => row.family, cell: (row) => h("td", {}, row.family ?? "unknown") },
    { key: "method", title: "Method", value: (row) => row.method, cell: methodCell },
  ];
}

function sorting(table) {
  const columns = columnsOf(table);
  const column = columns.find(({ key }) => key === chosen("sort")) ?? columns.find(({ key }) => key === "score");
  return { column, descending: Boolean(column.highFirst) !== (chosen("order") === "reversed") };
}

function shownRows(table) {
  const { column, descending } = sorting(table);
  return table.rows.filter(passesFilters).sort((...rows) => {
    const [a, b] = rows.map(column.value);
    if (a === null || b === null) return (a === null) - (b === null);
    return (typeof a === "string" ? a.localeCompare(b) : a - b) * (descending ? -1 : 1);
  });
}

function answer(table) {
  if (table.rows.length < 2) return null;
  if (table.rivals === null) return note("These are too few pairs to rule out any order of the models.");
  const smallest = table.rows[table.smallestRival];
  return h("p", { class: "answer" }, h("b", {}, table.rows[0].name), " has the highest score. ",
    table.rivals ? `The evidence also allows first place for ${counted(table.rivals, "other model")}.` : "No other model could be first.",
    smallest && [" A smaller one among them is ", h("b", {}, smallest.name), ` (${sizeWords(smallest.size)}).`]);
}

function togglePick(row) {
  const others = picks().filter((other) => other !== row && other.table === row.table);
  go({ pick: (picks().includes(row) ? others : [...others, row].slice(-2)).map(({ id }) => id) });
}

function rankingView(table, rows) {
  const columns = columnsOf(table);
  const { column: current, descending } = sorting(table);
  const heading = ({ key, title, under, number }) => {
    const isCurrent = key === current.key;
    const onclick = () => go({ sort: key, order: isCurrent && chosen("order") !== "reversed" && "reversed" });
    return h("th", { scope: "col", class: number && "number", "aria-sort": isCurrent && (descending ? "descending" : "ascending") },
      h("button", { onclick, "data-key": `sort ${table.rows[0].id} ${key}` }, title), under && h("small", {}, under));
  };
  const box = (row) => h("td", {},
    h("input", { type: "checkbox", value: row.id, "aria-label": `Compare ${row.name}`, onchange: () => togglePick(row) }));
  return [
    answer(table),
    tableOf(`Ranking on ${table.scope}`, "ranking",
      [h("th", { scope: "col" }, h("span", { class: "unseen" }, "Compare")), ...columns.map(heading)],
      rows.map((row) => [box(row), columns.map(({ cell }) => cell(row))])),
    note("Under a rank are the places that the evidence allows. Tick two to compare them, or open one to see its curves."),
    h("details", {}, h("summary", {}, "Settings"), note(`Rates ${table.rates.join(", ")}; ${table.settings}.`)),
  ];
}

function sizeView(table, rows) {
  const sized = rows.filter((row) => row.size !== null);
  if (!sized.length) return note("These results do not record the models' sizes.");
  const families = [...new Set(table.rows.filter((row) => row.size !== null).map((row) => row.family))].sort();
  return [
    note("Higher and further left is better. The steps follow the best score at each size, and the bars are 95% intervals.",
      sized.some((row) => row.failed) && " A hollow mark has runs that did not fit or diverged, so its low score need not come from the shortcut.",
      sized.length < rows.length && ` Left out, with no recorded size: ${counted(rows.length - sized.length, "model")}.`),
    sizeChart(sized, families),
    legend(families.map((family, index) => [family ?? "unknown", index])),
  ];
}

function heatView(table, rows) {
  const cell = ({ f, marks }) => h("td", marks ? { class: "failed" } : { style: heatStyle(f) }, f.toFixed(2) + marks);
  return [
    note("Average F on each pair: palest at the shortcut's 0.667 or below, and darkest at 1. ", DATA.marksMeaning, " Those cells are striped."),
    tableOf(`Average F on ${table.scope}`, "heat names",
      ["Model", ...table.pairs.map(({ name }) => h("th", { scope: "col" }, h("span", {}, name)))],
      rows.map((row) => [h("th", { scope: "row" }, modelLink(row)), row.pairs.map(cell)])),
  ];
}

function pairsView(table) {
  const card = ({ name, version, example, meanAndBest }) => h("div", { class: "example" }, h("h3", {}, name),
    example ? [
      note(`Rule: ${example.rule}. Shortcut: ${example.shortcut}.`),
      h("p", {}, h("b", { class: "good" }, "Good"), " ", example.good),
      h("p", {}, h("b", { class: "bad" }, "Bad"), " ", example.bad),
    ] : note(`This release does not hold its rows (data version ${version}).`),
    meanAndBest && note(`Average F: ${fixed(meanAndBest[0])} over ${counted(table.rows.length, "model")}, and ${fixed(meanAndBest[1])} at best.`));
  return [
    note("Both sentences of a pair have its shortcut, so only the rule tells them apart."),
    h("div", { class: "cards" }, table.pairs.map(card)),
  ];
}

const RHO_HEADINGS = ["rho, all pairs", "rho, both probes above 90%", "The paper's rho"];
const rhoCells = (row) => [
  ...row.rho.map(({ value, detail }) => h("td", {}, h("b", {}, value), h("small", {}, detail))),
  h("td", {}, row.paper ?? "not in the paper"),
];
const paperNote = () => note(
  "The paper's figures are published, not measured here. It used its own data and probe, and kept the pairs where both probes passed 90% accuracy: ",
  DATA.paper.map((model) => model.join(" ")).join(", "), ".");

function fullerSuiteNote(table, model) {
  const fuller = DATA.tables.find((other) => table.version && other.version === table.version &&
    other.pairs.length > table.pairs.length && other.rows.some((row) => !model || row.id === model.id));
  return fuller && note(`Few pairs make rho uncertain. `,
    link({ suite: fuller.group }, `See it on ${fuller.scope}.`));
}

function probingView(table, rows) {
  return [
    note("Does probing a model predict which pairs it will get right? A positive rho says so. Under it is its 95% interval."),
    tableOf(`rho on ${table.scope}`, "compact names",
      ["Model", ...RHO_HEADINGS.map((text) => h("th", { scope: "col" }, text))],
      rows.map((row) => [h("th", { scope: "row" }, modelLink(row)), rhoCells(row)])),
    paperNote(),
    fullerSuiteNote(table),
  ];
}

function csvText(tables) {
  const values = tables.flatMap((table) => shownRows(table).map((row) => ({
    table: table.title + (table.superseded ? ", superseded data" : ""),
    rank: row.rank, rank_best: row.rankRange[0], rank_worst: row.rankRange[1], name: row.name, model: row.model, revision: row.revision,
    score: row.score, interval_low: row.interval?.[0], interval_high: row.interval?.[1],
    t_only_error: row.tOnly, parameters: row.size, family: row.family, method: row.method, seeds: row.seeds,
    notes: row.badges.join("; "),
    ...Object.fromEntries(table.datasets.map(([name], place) => [`score_${name}`, row.datasets[place]])),
    ...Object.fromEntries(table.pairs.map(({ name }, place) => [`f_${name}`, row.pairs[place].f])),
  })));
  const columns = [...new Set(["table", ...values.flatMap(Object.keys)])];
  // A spreadsheet would run text that starts like a formula.
  const cell = (value) => typeof value === "string"
    ? '"' + value.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""') + '"' : value ?? "";
  const lines = [columns, ...values.map((row) => columns.map((name) => row[name]))];
  return lines.map((line) => line.map(cell).join(",") + "\n").join("");
}
