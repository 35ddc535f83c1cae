// The steps of forgetting requests that wait for a connected store, above the receipts.
import { button, card, confirmed, fill, h, hint } from "./dom.js";
import { itemList } from "./listings.js";
import { unlessUnanswered } from "./panel.js";
import { emit, may } from "./state.js";
import { t } from "./words.js";

/**
 * @typedef {object} Steps What `pending_steps` in inspector/ui/forget.py gives.
 * @property {boolean} running
 * @property {string} error
 * @property {import("./listings.js").Listing[]} systems What the last try found.
 * @property {number[]} requests The request of each.
 * @property {number} count How many steps wait.
 */

/**
 * @param {(name: string, values?: object) => Promise<any>} call
 * @param {() => unknown} changed Called when a try has ended, which may have changed a receipt.
 */
export function pendingSteps(call, changed) {
  const element = h("div.pending", { hidden: true });
  /** @type {Map<string, boolean>} The ticks that were changed here. */
  const ticks = new Map();
  let [drawn, timer] = ["", 0];

  /** @param {{ listed?: string[], spared?: string[] }} approval */
  async function retry(approval = {}) {
    await call("retry", approval);
    ticks.clear();
    emit("poll");
    await changed();
  }

  /** @param {import("./listings.js").Listing} listing */
  async function approve({ title, items }) {
    const [listed, spared] = [true, false].map((wanted) => items.filter((item) => item.ticked === wanted).map((item) => item.key));
    const question = t("{n} item will be removed from {title}. This cannot be undone.|{n} items will be removed from {title}. This cannot be undone.", { n: listed.length, title });
    if (await confirmed(t("Forget for good?"), h("p", question), t("Forget"))) await retry({ listed, spared });
  }

  /**
   * @param {import("./listings.js").Listing} found
   * @param {number} request
   */
  function step(found, request) {
    const listing = { ...found, items: found.items.map((item) => ({ ...item, fixed: item.fixed && !item.place, ticked: ticks.get(item.key) ?? item.ticked })) };
    const tick = (/** @type {string[]} */ keys, /** @type {boolean} */ wanted) => (keys.forEach((key) => ticks.set(key, wanted)), draw(true));
    return h("section.stack", h("b", t("Request {number}: {what}", { number: request, what: found.title })),
      found.problem ? h("div.notice.warning", t(found.problem)) : [!found.read_only && hint(t("Nobody has approved removing what is ticked here yet.")), itemList(listing, tick),
        found.read_only ? hint(t("It is connected read-only. Allow changes under Your stores, or remove these there yourself, and try again."))
          : h("div.bar", button(t("Remove what is ticked…"), () => approve(listing), "danger"))]);
  }

  /** It polls while a step waits, and draws only news: a button that is replaced loses its click. Says whether it drew. */
  async function draw(/** @type {boolean} */ waiting) {
    element.hidden = !waiting;
    /** @type {Steps | null} */
    const steps = waiting && may("manage") ? await call("pending_steps") : null;
    clearTimeout(timer);
    if (steps) timer = window.setTimeout(() => draw(true).then((news) => news && changed(), unlessUnanswered), steps.running ? 600 : 5000);
    const state = JSON.stringify([steps, [...ticks]]);
    if (state === drawn) return false;
    drawn = state;
    const scrolled = [...element.querySelectorAll(".matches")].map((each) => each.scrollTop);
    fill(element, card(t("Pending steps"),
      hint(t("The workspace itself is erased. These steps keep only ids and keyed hashes, and the server tries them again every five minutes.")),
      steps && [steps.error !== "" && h("div.notice.warning", t(steps.error)), steps.systems.map((each, place) => step(each, steps.requests[place])),
        steps.running ? hint(t("Trying…")) : button(t("Try again now"), () => retry(), "primary")]));
    for (const [place, each] of element.querySelectorAll(".matches").entries()) each.scrollTo(0, scrolled[place] ?? 0);
    return true;
  }

  return { element, draw };
}
