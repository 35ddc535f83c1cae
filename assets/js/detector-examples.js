// What the Detector tab's sections share: the names of figures and outcomes, and examples in their context.
import { selectedIn, snapped } from "./boundaries.js";
import { button, empty, h, hint } from "./dom.js";
import { marked, typeBadge } from "./marks.js";
import { open, site } from "./state.js";
import { t } from "./words.js";

export const figureNames = () => ({
  hidden: t("Private text hidden"),
  pl4_hidden: t("PL4 values hidden whole"),
  mask_precision: t("Hidden text that is private"),
  f1_product: t("Benchmark F1"),
});

export const outcomeNames = () => ({
  missed: t("Missed"), spurious: t("Spurious"), boundary: t("Wrong boundary"), type: t("Wrong type"), level: t("Wrong level"), correct: t("Correct"),
});

/** Whether a job runs. The toolbar may never see a short one, so the tab also looks for itself until it ends. */
export function watched(tab, kind, { running }) {
  clearTimeout(tab[kind]);
  if (running) tab[kind] = setTimeout(() => site.status.jobs?.[kind]?.running || tab.redraw(), 1500);
  return running;
}

export const failure = ({ error }) => (error ? h("div.notice.error", t(error)) : null);

/** A stretch of a message with some spans marked. Selecting words in it hands their range to `selected`. */
export function passage({ text, offset, more }, spans, selected) {
  const shifted = spans.map((span) => ({ ...span, start: span.start - offset, end: span.end - offset }));
  const words = h("span.words", { dir: "auto" }, marked(text, shifted));
  function onmouseup() {
    const chosen = selectedIn(words);
    const range = chosen && snapped(text, chosen.start, chosen.end);
    if (range?.start < range?.end) selected({ start: range.start + offset, end: range.end + offset });
  }
  return h("p.passage", { onmouseup }, offset > 0 && "…", words, more && "…");
}

/** Examples as `example` in inspector/ui/detector_scores.py gives them. `ask` gets a message and a range. */
export function exampleList({ count, shown }, ask, more) {
  if (!count) return empty(t("There are none."));
  const side = (title, span) => span && h("span.side", h("span.hint", title), " ", typeBadge(span));
  const rows = shown.map((each) => {
    const { message, outcome, label, found } = each;
    const { start, end } = label ?? found;
    const differs = label && found && outcome === "boundary";
    return h("li", { "data-outcome": outcome },
      h("div.bar", h("b", outcomeNames()[outcome] ?? t("No labels yet")), side(t("Labelled"), label), side(t("Found"), found),
        differs && h("span.words", { dir: "auto" }, `“${found.text}”`), h("span.grow"),
        button(t("Why?"), () => ask({ message, start, end })), button(t("Open"), () => open("inspect", { message, start, end }), "quiet")),
      passage(each, [label ?? found], (range) => ask({ message, ...range })));
  });
  return [h("ul.examples", rows), count > shown.length &&
    h("div.bar", hint(t("{shown} of {count}", { shown: shown.length, count })), button(t("Show more"), () => more(Math.min(5000, shown.length * 3))))];
}
