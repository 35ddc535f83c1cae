// How far the annotators agree: overall, by pair and by type. A pair or a type leads to its disagreements.
import { button, card, checkbox, choice, empty, fill, h, hint, latest, table } from "./dom.js";
import { plot } from "./plot.js";
import { t, typeName } from "./words.js";

const figure = (value) => (value === null ? "–" : value.toFixed(2));

export function agreement(call, showDisputes) {
  const element = h("div.stack");
  const map = h("div");
  const fetchAgreement = latest(() => call("agreed", { reviewed_only: reviewed.control.checked }));
  const reviewed = checkbox(t("Count only labels marked reviewed"), false, () => draw().then(() => reviewed.control.focus()));
  const measures = [["span_f1", t("Span F1")], ["kappa_level", t("Kappa, levels")], ["kappa_type", t("Kappa, types")]];
  let measure = "span_f1";

  async function draw() {
    const found = await fetchAgreement();
    if (!found.messages) {
      return fill(element, reviewed, empty(t("No message has been labelled by two people yet. Split the queue with an overlap, or label the same messages under another name.")));
    }
    const tile = (title, value, about) => h("section.tile", h("div", h("strong", figure(value)), h("h3", title)), hint(about));
    const ofPair = ({ first, second }) => showDisputes({ pair: [first, second] });
    const drawMap = (name) => plot(map, found.maps[(measure = name)], (place) => found.pairs[place] && ofPair(found.pairs[place]));
    fill(element,
      h("div.bar", h("b", t("{n} message was labelled by two or more people.|{n} messages were labelled by two or more people.", { n: found.messages })), reviewed, h("span.grow"),
        found.open > 0 && button(t("Adjudicate {n} message|Adjudicate {n} messages", { n: found.open }), () => showDisputes(), "primary")),
      h("div.tiles.figures",
        tile(t("span F1"), found.span_f1, t("Same words, type and level")),
        tile(t("kappa, levels"), found.kappa_level, t("Cohen's, averaged over pairs")),
        tile(t("kappa, types"), found.kappa_type, t("Cohen's, averaged over pairs")),
        tile(t("alpha, levels"), found.alpha_level, t("Krippendorff's, over everybody")),
        tile(t("alpha, types"), found.alpha_type, t("Krippendorff's, over everybody"))),
      hint(t("1 is full agreement. For kappa and alpha, 0 is what guessing would give; a dash means that there is too little variety to tell.")),
      h("div.columns",
        card(t("By pair"), hint(t("Click a cell or a pair to see where they disagree.")), choice(t("Measure"), measures, measure, drawMap), map,
          table([t("Pair"), t("Messages"), ...measures.map(([, name]) => name)],
            found.pairs.map((pair) => [button(`${pair.first} · ${pair.second}`, () => ofPair(pair), "link"), pair.messages, ...measures.map(([name]) => figure(pair[name]))]))),
        card(t("By type"), hint(t("The most disputed type comes first. Click it to see the disagreements.")),
          table([t("Type"), t("Agreed"), t("Disputed"), t("Span F1")], found.types.map(({ type, agreed, disputed, span_f1 }) =>
            [disputed ? button(typeName(type), () => showDisputes({ type }), "link") : typeName(type), agreed, disputed,
              h("span.bar", h("progress.meter", { max: 1, value: span_f1, "aria-hidden": "true" }), figure(span_f1))])))));
    await drawMap(measure);
  }
  return { element, draw };
}
