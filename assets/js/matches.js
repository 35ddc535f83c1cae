// The matches of a forgetting request, by owner and conversation, each with its tick.
import { button, card, checkbox, h, hint } from "./dom.js";
import { quoted } from "./marks.js";
import { t } from "./words.js";

/**
 * @typedef {object} Match As `_match` in inspector/ui/forget_plan.py gives it.
 * @property {number[]} quote Its message, start and end.
 * @property {boolean} ticked
 * @property {string} doubt
 * @property {"value" | "statement" | "message"} takes
 * @property {number} conversation
 * @property {string[]} heading The owner and the title.
 * @property {string} before
 * @property {string} lead What goes with it, before it.
 * @property {string} text
 * @property {string} trail What goes with it, after it.
 * @property {string} after
 */

/**
 * @param {{ matches: Match[], matched: number }} plan
 * @param {(matches: Match[], wanted: boolean) => unknown} tick
 * @param {(count: number) => unknown} showAll
 */
export function matchList({ matches, matched }, tick, showAll) {
  /** @type {Map<number, Match[]>} */
  const groups = new Map();
  for (const match of matches) groups.set(match.conversation, [...(groups.get(match.conversation) ?? []), match]);
  const takes = { value: "", statement: t("with its statement"), message: t("the whole message") };

  const row = (/** @type {Match} */ match) =>
    checkbox(
      h("span", h("span.hint", `#${match.quote[0]} `), h("span.words", { dir: "auto" }, match.before,
        h(match.ticked ? "del" : "span", quoted({ before: match.lead, text: match.text, after: match.trail, level: "" })), match.after), " ",
        match.ticked && takes[match.takes] && h("span.hint", `(${takes[match.takes]}) `), match.doubt && h("span.doubt", t(match.doubt))),
      match.ticked, (/** @type {boolean} */ wanted) => tick([match], wanted), { "data-match": String(match.quote) });

  const group = (/** @type {Match[]} */ own) => {
    const [owner, title] = own[0].heading;
    const all = own.every((match) => match.ticked);
    return h("section",
      h("div.bar", h("b.words", owner), title !== owner && h("span.hint.words", title),
        own.length > 1 && button(all ? t("Untick these") : t("Tick these"), () => tick(own, !all), "quiet")),
      own.map(row));
  };

  return card(t("Matches"), hint(t("What is ticked goes. Doubtful matches start unticked, each with its reason."), " ",
    matches.some((match) => match.takes === "statement") && t("To cut only a name and keep its sentences, forget it as a value.")),
    h("div.matches", [...groups.values()].map(group)),
    matched > matches.length && button(t("Show all {n} matches", { n: matched }), () => showAll(matched)));
}
