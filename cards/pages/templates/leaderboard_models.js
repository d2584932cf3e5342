// The views of one model, and of two.
function inPanels(pairs) {
  const parts = Math.ceil(pairs.length / LINES_A_PANEL);
  const edge = (part) => Math.ceil((part * pairs.length) / parts);
  return Array.from({ length: parts }, (_, part) => pairs.slice(edge(part), edge(part + 1)));
}

const twoLines = (first, second) => numberCell(first, h("br", {}), second);

function modelView(row) {
  const { table } = row;
  const datasets = table.datasets.map(([name]) => name);
  const pairs = row.pairs
    .map((pair, place) => ({ ...pair, name: table.pairs[place].name, dataset: table.pairs[place].name.split("/")[0] }))
    .sort((a, b) => (b.ratio ?? -1) - (a.ratio ?? -1));
  const probed = pairs.filter((pair) => pair.ratio !== null);
  const facts = [row.size && sizeWords(row.size) + " parameters", row.family, row.method, row.probe,
    counted(row.seeds, "seed"), row.precision, `revision ${row.revision.slice(0, 12)}`];
  const panels = (region, all) => h("div", { class: "cards" }, datasets.flatMap((name) =>
    inPanels(all.filter((pair) => pair.dataset === name)).map((some) => errorChart(name, table.rates, some, region))));
  const tOnly = pairs.map((pair) => ({ ...pair, errors: pair.tOnly, errorWords: pair.tOnlyWords }));
  const [fitted, failed] = [probed.filter((pair) => !pair.marks), probed.filter((pair) => pair.marks)];
  const blind = probed.filter((pair) => pair.blind).map((pair) => pair.name);
  const unreliable = pairs.some((pair) => pair.errorWords.some((words) => /[*!]/.test(words)));
  return h("section", {},
    h("p", {}, link({ model: "" }, "← All models")),
    h("h2", { tabindex: -1 }, row.name),
    h("p", {}, `Rank ${row.rank} of ${table.rows.length} (the evidence allows ${row.places}) on ${table.scope}, with a score of `,
      h("b", {}, fixed(row.score)), ` (${span(row.interval)}). `, badges(row.badges), supersededBadge(table)),
    note(facts.filter(Boolean).join(" · "),
      row.hubId && [" · ", h("a", { href: `https://huggingface.co/${row.hubId}`, target: "_blank", rel: "noopener" }, "on the Hub")]),
    h("h3", {}, "How much evidence does it need?"),
    note("A line that falls sooner is better. Blue: the rule is the easier feature to extract. Orange: the shortcut is. Each pair's ratio is in brackets."),
    panels("s-only", pairs),
    h("h3", {}, "Does it still demand the shortcut?"),
    note(`The t-only error is the share of good sentences without the shortcut that it rejects. The score leaves them out. Its mean: ${row.tOnlyWords}.`),
    tOnly.some((pair) => pair.errors.some((error) => error !== null)) && panels("t-only", tOnly),
    h("h3", {}, "Did probing predict it?"),
    h("div", { class: "columns" },
      fitted.length ? ratioChart(fitted, datasets) : note(probed.length ? "No pair can be drawn." : "It has no probing results."),
      h("div", {},
        h("table", { class: "compact rho" }, rhoCells(row).map((cell, place) => h("tr", {}, h("th", { scope: "row" }, RHO_HEADINGS[place]), cell))),
        failed.length > 0 && note(`Not drawn, since a run did not fit or diverged: ${failed.map((pair) => pair.name).join(", ")}.`),
        blind.length > 0 && note(`A probe did little better than guessing, so its ratio says little: ${blind.join(", ")}.`),
        paperNote(), fullerSuiteNote(table, row))),
    h("h3", {}, "Each pair"),
    tableOf("Each pair", "compact", ["Pair", "Average F", "Ratio", "Error", ...table.rates.map((rate) => `Rate ${rate}`), "Evidence needed"],
      pairs.map((pair) => [h("th", { scope: "row" }, pair.name), numberCell(fixed(pair.f) + pair.marks), numberCell(pair.ratioWords),
        twoLines("s-only", "t-only"), pair.errorWords.map((words, place) => twoLines(words, pair.tOnlyWords[place])), numberCell(pair.evidence)])),
    note("Solving a pair takes nearly every good row with the shortcut right too. ", DATA.marksMeaning,
      unreliable && " * Some s-only training rows are still wrong. ! This s-only error means nothing: the model also rejects many good rows."));
}

// A row holds a line of thousandths for each row below it. This gives the line of two rows, if any.
function lineOf(field, ...two) {
  const { rows } = two[0].table;
  const [upper, lower] = two.map((row) => rows.indexOf(row)).sort((x, y) => x - y);
  if (!rows[upper][field]) return null;
  const held = new Int16Array(Uint8Array.from(atob(rows[upper][field]), (byte) => byte.charCodeAt(0)).buffer);
  const width = held.length / (rows.length - upper - 1);
  const unit = two[0] === rows[upper] ? 0.001 : -0.001;
  return Array.from(held.slice((lower - upper - 1) * width, (lower - upper) * width), (each) => each * unit);
}

function verdict(a, b) {
  if (a.table !== b.table) return "These two were run on different data or settings, so their scores do not compare.";
  const line = lineOf("verdicts", a, b);
  if (!line) return `These two share ${counted(a.pairs.length, "pair")}, and a comparison needs ${DATA.fewestPairs}.`;
  const [winner, value, ...ends] = line;
  if (winner < 0) return verdict(b, a);
  const [sentence, words] = winner ? [DATA.verdicts.better, fixed] : [DATA.verdicts.level, signed];
  const parts = { a: a.name, b: b.name, value: words(value), interval: span(ends.sort((x, y) => x - y), words), scope: a.table.scope };
  return sentence.replace(/\{(\w+)\}/g, (_, part) => parts[part]);
}

// A table of very many models holds no differences by pair.
function differencesTable(a, b) {
  const differences = lineOf("differences", a, b);
  const widest = Math.max(0.05, ...(differences ?? []).map(Math.abs));
  const words = ({ f, marks }) => fixed(f) + marks;
  const lines = [
    ...a.table.pairs.map(({ name }, place) => [name, words(a.pairs[place]), words(b.pairs[place])]),
    [h("b", {}, "Score"), fixed(a.score), fixed(b.score)],
  ];
  const headings = differences ? ["A − B", h("th", { scope: "col", style: "text-align:center" }, "← B · A →")] : [];
  return tableOf("Average F of the two", "compact", ["Pair", "A", "B", ...headings], lines.map(([name, ...both], place) => [
    h("th", { scope: "row" }, name), both.map((text) => numberCell(text)),
    differences && [numberCell(signed(differences[place])), h("td", {}, differenceBar(differences[place], widest))],
  ]));
}

function compareView() {
  const tables = tablesOf(group()).filter((table) => table.rows.length > 1);
  if (!tables.length) return h("section", {}, h("h2", {}, "Compare two models"), note("No table here has two models yet."));
  const [a = tables[0].rows[0], second] = picks();
  const b = second ?? a.table.rows.find((row) => row !== a) ?? tables[0].rows[0];
  const chooser = (side, own, other) => {
    const onchange = ({ target: { value } }) => {
      const both = [value, value === other.id ? own.id : other.id];
      go({ pick: side === "A" ? both : both.reverse() });
    };
    const options = (table) => table.rows.map((row) => h("option", { value: row.id, selected: row === own }, row.name));
    return h("label", {}, side, " ", h("select", { onchange, "data-key": side },
      tablesOf(group()).map((table) => h("optgroup", { label: table.title }, options(table)))));
  };
  return h("section", {}, h("h2", {}, "Compare two models"),
    h("form", {}, chooser("A", a, b), chooser("B", b, a)),
    h("p", { class: "notice verdict" }, verdict(a, b), " ", supersededBadge(a.table)),
    a.table === b.table && differencesTable(a, b),
    note("Each figure is average F. ", DATA.marksMeaning, " ", h("code", {}, "ib compare"), " gives each pair's difference with its interval."));
}
