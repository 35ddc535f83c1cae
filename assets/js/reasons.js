// Why a message is in the review queue, in words. The reasons come from inspector/labels/reasons.py.
import { h } from "./dom.js";
import { quoted } from "./marks.js";
import { view } from "./state.js";
import { t, typeName } from "./words.js";

export const reasonNames = () => ({
  missing: t("Labelled elsewhere, not here"),
  type: t("Another type elsewhere"),
  edges: t("Doubtful ends"),
  level: t("Level contradicts type"),
  model: t("Detector contradicts label"),
  rules: t("Rules and tagger disagree"),
  unsure: t("Tagger unsure"),
  flagged: t("Flagged"),
});

function sentence({ why, instead, count: n }) {
  const fields = { instead: typeName(instead), n };
  return {
    missing: t("Not labelled here, but {instead} in {n} other message.|Not labelled here, but {instead} in {n} other messages.", fields),
    type: t("It is {instead} in {n} other message.|It is {instead} in {n} other messages.", fields),
    edges: n ? t("The label has these ends in {n} other message.|The label has these ends in {n} other messages.", fields)
      : t("The label cuts a word or a bracket, or takes in a space or a comma."),
    level: t("This type is usually {instead}.", fields),
    model: t("The detector finds {instead} here, and the labels differ.", fields),
    rules: t("The rules say {instead}, and the tagger says otherwise.", fields),
    unsure: t("The tagger is unsure of this span."),
  }[why];
}

/** An entry's reasons, each with the words that it is about. */
export const reasonList = ({ reasons, flagged, ranked, opening }) =>
  h("ul.reasons",
    flagged && h("li", h("b", t("Flagged for a second look."))),
    reasons.map((reason) => h("li", h("b", sentence(reason)), " ", quoted({ ...reason, before: tail(reason.before) }))),
    !reasons.length && h("li", !flagged && !view.blind && h("b", ranked ? t("Nothing is suspected here.") : t("Not ranked yet.")), " ", h("span.words", { dir: "auto" }, opening)));

const tail = (text) => ([...text].length > 25 ? `…${[...text].slice(-24).join("")}` : text);

export const progress = ({ done, total }) =>
  h("span.bar", h("progress.meter", { max: total || 1, value: done, "aria-hidden": "true" }), t("{done} of {total} reviewed", { done, total }));
