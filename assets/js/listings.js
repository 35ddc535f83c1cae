// What a forgetting request would take from each memory system: in a preview, and when a pending step is tried again.
import { button, card, checkbox, h, hint } from "./dom.js";
import { quoted } from "./marks.js";
import { t } from "./words.js";

/**
 * @typedef {object} Item As `_item` in inspector/ui/listings.py gives it.
 * @property {string} key
 * @property {boolean} ticked
 * @property {boolean} fixed Its tick follows the rest of the plan.
 * @property {boolean} doubtful
 * @property {string} reason
 * @property {string} user
 * @property {string} place Empty for a memory.
 * @property {string} before
 * @property {string} text
 * @property {string} after
 *
 * @typedef {object} Listing
 * @property {string} title
 * @property {string} store Empty for the workspace's own copy.
 * @property {string} problem
 * @property {string} notice
 * @property {boolean} read_only
 * @property {Item[]} items
 * @property {number} total
 * @property {number} ticked
 *
 * @typedef {(keys: string[], wanted: boolean) => unknown} Tick
 */

/** What a system calls the place of an item. A plugin's own places stay as they are. */
export const placeName = (/** @type {string} */ place) => ({
  "": t("memory"), history: t("history"), "saved messages": t("saved messages"), entities: t("entities"),
  index: t("search index"), buffer: t("buffer"), blobs: t("blobs"), account: t("account"),
})[place] ?? place;

/** One line on a system, for the verdict and the last question. */
export const listingSummary = (/** @type {Listing} */ { title, problem, read_only, ticked, total, store }) =>
  problem ? (store ? t("{title} cannot be read now, so its step stays pending.", { title }) : t("{title} cannot be read now.", { title }))
    : read_only && total > 0 ? t("{title} is read-only: {n} item stays there.|{title} is read-only: {n} items stay there.", { title, n: total })
    : total > ticked ? t("{title}: {n} of {total} items found will go.", { title, n: ticked, total })
    : t("{title}: {n} item will go.|{title}: {n} items will go.", { title, n: ticked });

/**
 * The items by user, each with its tick.
 * @param {Listing} listing
 * @param {Tick} tick
 */
export function itemList({ items, store }, tick) {
  /** @type {Map<string, Item[]>} */
  const groups = new Map();
  for (const item of items) groups.set(item.user, [...(groups.get(item.user) ?? []), item]);

  function row(/** @type {Item} */ item) {
    const words = item.text ? quoted({ ...item, level: "" }) : h("span.words", { dir: "auto" }, item.after);
    const label = h("span", h("span.hint", `${placeName(item.place)}: `), words, " ", store !== "" && h(item.doubtful ? "span.doubt" : "span.reason", t(item.reason)));
    const line = checkbox(label, item.ticked, (/** @type {boolean} */ wanted) => tick([item.key], wanted), { "data-match": item.key });
    /** @type {HTMLInputElement} */ (line.querySelector("input")).disabled = item.fixed;
    return line;
  }

  function group(/** @type {Item[]} */ own) {
    const free = own.filter((item) => !item.fixed);
    const all = free.every((item) => item.ticked);
    return h("section", store !== "" && h("div.bar", h("b.words", own[0].user || t("(no user)")),
      free.length > 1 && button(all ? t("Untick these") : t("Tick these"), () => tick(free.map((item) => item.key), !all), "quiet")),
    own.map(row));
  }

  return h("div.matches.listed", [...groups.values()].map(group));
}

/**
 * @param {Listing} listing
 * @param {Tick} tick
 * @param {(count: number) => unknown} showAll
 */
export function listingCard(listing, tick, showAll) {
  const { title, store, problem, notice, items, total } = listing;
  return card(t("In {title}", { title }),
    (problem || notice) !== "" && h("div.notice.warning", [problem, notice].filter(Boolean).map((each) => t(each)).join(" ")),
    total > 0 ? hint(store ? t("This store is not ours: only what is ticked here is removed from it.") : t("This is the workspace's own copy, which follows the plan: what survives is written again."))
      : problem === "" && hint(t("Nothing of it was found there.")),
    total > 0 && itemList(listing, tick),
    total > items.length && button(t("Show all {n} matches", { n: total }), () => showAll(total)));
}
