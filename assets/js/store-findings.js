// What a connected store holds of one user: spans by level, the private values in clear, and its items.
import { button, card, empty, h, hint, table } from "./dom.js";
import { placeName } from "./listings.js";
import { badge, marked, typeBadge } from "./marks.js";
import { view } from "./state.js";
import { levelName, t } from "./words.js";

/**
 * @typedef {object} Findings What `_summary` in inspector/ui/stores.py gives.
 * @property {[string, number, number][]} levels Each level, with its spans in memories and in traces.
 * @property {Record<string, number>} places
 * @property {{ level: string, type: string, text: string, count: number }[]} clear
 * @property {number} values
 * @property {number} forgotten
 * @property {number} unanalysed
 * @property {string[]} unchecked
 * @property {{ text: string, spans: object[], place: string, at: string }[]} items
 * @property {number} total
 */

/** @param {Findings} found */
export function summary({ levels, places, forgotten, unanalysed, unchecked }) {
  const tile = (/** @type {[string, number, number]} */ [level, memories, traces]) =>
    h("section.tile", h("div", h("strong", memories.toLocaleString()), badge(level, levelName(level))),
      hint(traces > 0 ? t("in its memories, and {n} more elsewhere in the store", { n: traces }) : t("in its memories")));
  return [
    h("div.tiles", levels.map(tile)),
    forgotten > 0 && h("div.notice.warning", t("{n} item still holds something that was forgotten here.|{n} items still hold something that was forgotten here.", { n: forgotten })),
    unanalysed > 0 && h("div.notice.warning", t("Items that could not be analysed, and are not counted: {n}.", { n: unanalysed })),
    hint(t("Read: {what}.", { what: Object.entries(places).map(([place, count]) => `${placeName(place)} ×${count.toLocaleString()}`).join(", ") || t("nothing") }),
      unchecked.map((each) => [" ", t("Not checked: {what}.", { what: t(each) })])),
  ];
}

/**
 * @param {Findings} found
 * @param {() => unknown} more
 * @param {(request: object) => unknown} preview Shows a forgetting request's plan.
 */
export function lists({ clear, values, items, total }, more, preview) {
  const forget = (/** @type {string} */ value) =>
    button(t("Forget…"), () => preview({ values: [value] }), "quiet", { title: t("Preview forgetting this value") });
  const value = (/** @type {Findings["clear"][0]} */ each) =>
    [h("div.bar.tight", h("span.words", { dir: "auto" }, each.text), typeBadge(each)), each.count, forget(each.text)];
  const item = (/** @type {Findings["items"][0]} */ each) =>
    h("li", h("div.words.clamped", { dir: "auto" }, marked(each.text, each.spans)), hint([placeName(each.place), each.at].filter(Boolean).join(" · ")));
  return h("div.columns",
    card(t("Private text in clear"),
      hint(t("{n} value at {level} or above, which masking would have hidden.|{n} values at {level} or above, which masking would have hidden.", { n: values, level: view.level })),
      values > 0 ? h("div.in-clear", table([t("Value"), t("Items"), ""], clear.map(value))) : empty(t("The detector found none. It may have missed some."))),
    card(t("What it holds"), hint(t("Memories come first, and among them the most private.")), h("ul.stored", items.map(item)),
      total > items.length && button(t("Show more"), more)));
}
