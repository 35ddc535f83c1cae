// The detector against the labels. Every bar, cell and point leads to its examples.
import { exampleList, failure, figureNames, outcomeNames, watched } from "./detector-examples.js";
import { showWhy } from "./detector-why.js";
import { button, card, choice, empty, field, fill, h, hint, latest, select, table } from "./dom.js";
import { plot, withTypeNames } from "./plot.js";
import { open } from "./state.js";
import { t, typeName } from "./words.js";

/** A figure that was drawn out of view has Plotly's default width. */
async function fitted(element, ...drawing) {
  await plot(element, ...drawing);
  if (element.offsetParent) await Plotly.Plots.resize(element);
}

export function accuracy(tab) {
  const [element, basis, tiles, bars, rates, matrix, curve, line, filters, list] =
    ["div", "div", "div.tiles", "div", "div", "div.stack", "div.stack", "div", "div.bar", "div.stack"].map((selector) => h(selector));
  const fetchScores = latest(() => tab.call("scores", { scope: tab.scope, by }));
  const fetchExamples = latest((most) => tab.call("examples", { scope: tab.scope, wanted, most }));
  const fetchCurve = latest(() => tab.call("curve", { scope: tab.scope }));
  const named = (name) => ({ en: t("English"), zh: t("Chinese"), "": t("Nothing") })[name] ?? typeName(name);
  let by = "level";
  let wanted = { outcome: "errors" };

  async function listExamples(most = 25) {
    const found = await fetchExamples(most);
    const { outcome, name, cell, threshold } = wanted;
    const narrowed = cell ? t("Labelled {label}, found {found}", { label: named(cell[0]), found: named(cell[1]) })
      : threshold ? t("At the threshold {threshold}", { threshold }) : name && named(name);
    const outcomes = [["errors", t("All errors")], ...Object.entries(outcomeNames()), ["all", t("Everything")]];
    const focused = filters.contains(document.activeElement);
    fill(filters, select(outcomes, outcome, (chosen) => want({ ...wanted, outcome: chosen }), { "aria-label": t("Outcome") }),
      narrowed ? button(`${narrowed} ✕`, () => want({ outcome }), "", { title: t("Remove this filter") }) : null,
      hint(t("{n} example, PL4 first.|{n} examples, PL4 first.", { n: found.count }), " ", t("Select any words to ask why.")));
    if (focused) filters.firstChild.focus({ preventScroll: true });
    fill(list, exampleList(found, (place) => showWhy(tab, place), listExamples));
  }

  async function want(which) {
    wanted = which;
    await listExamples();
    filters.firstChild.focus({ preventScroll: true });
    examples.scrollIntoView({ block: "start", behavior: "smooth" });
  }

  function drawMatrix({ names, cells }) {
    const counts = new Map(cells.map(([label, found, count]) => [`${label}\n${found}`, count]));
    const most = Math.max(...counts.values());
    const sides = ["", ...names];
    const box = (label, found) => {
      const count = counts.get(`${label}\n${found}`);
      if (!count) return h("td");
      const title = t("Labelled {label}, found {found}", { label: named(label), found: named(found) });
      return h(label === found ? "td.right" : "td.wrong", { style: `--share: ${Math.round(12 + 38 * Math.sqrt(count / most))}%` },
        button(count.toLocaleString(), () => want({ outcome: "all", by: by === "type" ? by : "level", cell: [label, found] }), "quiet", { title, "aria-label": `${title}: ${count}` }));
    };
    fill(matrix, hint(t("Rows are the labels, and columns what the detector found. The first column leaked, unless a longer span covers it.")),
      h(by === "type" ? "div.matrix.many" : "div.matrix", table(["", ...sides.map((name) => h("span", named(name)))],
        sides.map((label) => h("tr", h("th", { scope: "row" }, named(label)), sides.map((found) => box(label, found)))))));
  }

  async function drawCurve() {
    const state = await fetchCurve();
    const at = (threshold) => threshold && want({ outcome: "errors", threshold: Number(threshold) });
    const running = watched(tab, "curve", state);
    line.hidden = !state.figure;
    fill(curve, failure(state),
      h("div.bar", button(running ? t("Measuring…") : state.figure ? t("Measure again") : t("Measure the curve"), () => tab.start("measure_curve", { scope: tab.scope }), "", { disabled: running }),
        state.figure && field(t("Errors at"), select([["", "…"], ...state.thresholds.map((each) => [each, String(each)])], "", at)),
        state.old && hint(t("Labels have changed since this was measured."))));
    if (state.figure) await fitted(line, state.figure, at);
  }

  async function draw() {
    const shown = await fetchScores();
    const { messages, unread, samples, remarks, headline, outcomes, rows } = shown;
    if (!messages) {
      return fill(element, empty(unread ? t("The detector has not read the labelled messages yet.") : t("There is nothing to measure against yet. Correct or review some messages, or load a labelled file."),
        " ", !unread && button(t("Label messages"), () => open("inspect"), "primary")));
    }
    if (!page.isConnected) fill(element, page);
    fill(basis, hint(t("Against the current labels of {n} message.|Against the current labels of {n} messages.", { n: messages }), " ",
      samples ? t("These are model-labelled samples; label or load your own for figures that mean more.") : t("Messages with only the detector's labels are left out."), " ",
      unread > 0 && t("{n} more has not been analysed.|{n} more have not been analysed.", { n: unread }), " ", remarks.map((remark) => t(remark)).join(" ")));
    fill(tiles, Object.entries(figureNames()).map(([name, title]) =>
      h("section.tile", { "data-figure": name, title: name }, h("strong", name === "pl4_hidden" && !shown.secrets ? "–" : `${headline[name].toFixed(1)}%`), h("h3", title))));
    const percent = (share) => share?.toFixed(1) ?? "–";
    const pick = (name) => want({ outcome: "errors", by, name });
    fill(rates, table(["", t("Labelled"), t("Found"), t("Precision"), t("Recall"), "F1"], rows.map((row) =>
      [button(named(row.name), () => pick(row.name), "quiet.link"), row.labels, row.found, percent(row.precision), percent(row.recall), percent(row.f1)])));
    fill(counts, Object.entries(outcomeNames()).map(([outcome, title]) => button([h("b", outcomes[outcome].toLocaleString()), " ", title], () => want({ outcome }))));
    drawMatrix(shown);
    await Promise.all([fitted(bars, by === "type" ? withTypeNames(shown.bars) : shown.bars, (place) => pick(rows[place].name)), drawCurve(), listExamples()]);
  }

  const counts = h("div.bar");
  const examples = card(t("Examples"), counts, filters, list);
  const page = h("div.stack", tiles, basis,
    h("div.columns",
      card(t("Precision, recall and F1"),
        choice(t("By"), [["level", t("Level")], ["type", t("Type")], ["language", t("Language")]], by, (chosen) => ((by = chosen), draw())),
        hint(t("Recall is the share of labels that were found, and precision the share of finds that were right, in boundary, type and level. Click a bar or a name for its errors.")), bars, rates),
      h("div.stack", card(t("Confusion matrix"), matrix),
        card(t("Leaks against over-masking"), hint(t("A lower threshold leaks less, and hides more that is harmless. Click a point for its errors.")), line, curve))),
    examples);
  return { element, draw };
}
