// The forgetting form of the Memory tab: a request, the verdict on its plan, and Apply.
import { card, confirmed, fill, h, hint, select, toast } from "./dom.js";
import { listingCard, listingSummary } from "./listings.js";
import { matchList } from "./matches.js";
import { fateTag, planTable } from "./plan.js";
import { emit, may, view } from "./state.js";
import { offer } from "./wish.js";
import { t } from "./words.js";

/**
 * @typedef {object} Request As `Request` in inspector/forgetting/targets.py.
 * @property {string[]} [values]
 * @property {(number | string)[]} [messages]
 * @property {string[]} [nodes]
 * @property {number[]} [conversations]
 * @property {string[]} [people]
 * @property {number[][]} [ticked]
 * @property {number[][]} [unticked]
 * @property {string[]} [listed]
 * @property {string[]} [spared]
 *
 * @typedef {import("./matches.js").Match} Match
 *
 * @typedef {object} Plan What `preview` in inspector/ui/forget_plan.py gives. It also has the picture.
 * @property {string} digest
 * @property {{ deleted: number, rebuilt: number, untouched: number }} fates
 * @property {object[]} rows
 * @property {string[]} values
 * @property {number} vault
 * @property {boolean} rules
 * @property {number} conversations
 * @property {number} owner_id
 * @property {string} owner
 * @property {boolean} elsewhere
 * @property {Match[]} matches
 * @property {number} matched
 * @property {number} left
 * @property {number} spared
 * @property {{ systems: import("./listings.js").Listing[], listed: string[], spared: string[] }} in_systems
 *
 * @typedef {object} Tab What the form needs of the Memory tab.
 * @property {(name: string, values?: object) => Promise<any>} call
 * @property {() => { width: number, cloud: boolean }} setting How the picture is to be drawn.
 * @property {(plan: any) => unknown} show Draws a plan's picture, or with null the memory itself.
 */

export class Forgetting {
  /** @type {Request | null} The one whose plan is shown, or is on its way. */
  request = null;
  /** @type {Request | null} The Tour's, which is shown and cannot be applied. */
  example = null;
  /** @type {Plan | null} The plan of `request`; null until it has come, so that no older one can be applied. */
  #plan = null;
  #turn = 0;
  /** @type {number | undefined} How many matches and rows to list, once all were asked for. */
  #most;
  #applying = false;
  #tab;

  #target = h("input.grow", { "aria-label": t("What to forget"), required: true });
  #scope = select([["one", t("In this owner's memory")], ["all", t("In every owner's memory")]], "one",
    () => this.request && this.ask({ ...this.request, ticked: [], unticked: [], listed: [], spared: [] }), { "aria-label": t("Whose memory") });
  #kind = /** @type {HTMLSelectElement} */ (h("select"));
  #verdict = h("div.stack.verdict");
  #status = h("p.hint", { role: "status" });
  // The buttons are made once: one that is replaced while it is pressed loses the click.
  #apply = h("button.button.danger", { type: "button", onclick: () => this.#confirm() }, t("Apply…"));
  #actions = h("div.bar", { hidden: true }, may("manage") ? this.#apply : hint(t("Only an admin can apply it.")),
    h("button.button", { type: "button", onclick: () => this.ask(null) }, t("Back to the memory")));

  /** The plan as a table, for the tab to place. */
  table = h("div.plan.stack");

  /** @param {Tab} tab */
  constructor(tab) {
    this.#tab = tab;
    /** The form with the verdict, for the tab to place. */
    this.card = card(t("Forget"), h("div.stack", this.#form(), this.#verdict, this.#status, this.#actions));
  }

  /**
   * Show a request's plan, or with null go back to the memory.
   * @param {Request | null} request
   */
  async ask(request) {
    if (request) {
      [this.request, this.#most] = [request, undefined];
      this.#showInForm(request);
      return this.reload();
    }
    this.clear();
    await this.#tab.show(null);
  }

  /** A request that came from another tab reads in the form as if it had been typed there. */
  #showInForm(/** @type {Request} */ { values = [], people = [] }) {
    if (values.length + people.length !== 1 || this.#kind.value === "wish") return;
    this.#kind.value = people.length ? "people" : "values";
    Object.assign(this.#target, { disabled: false, value: people[0] ?? values[0] });
  }

  /** Choose every owner's memory for the next request. */
  reachEverywhere() {
    /** @type {HTMLSelectElement} */ (this.#scope).value = "all";
  }

  /** Drop the request, and whatever answer is still on its way. */
  clear() {
    [this.request, this.#plan] = [null, null];
    this.#turn++;
    fill(this.#verdict);
    fill(this.table);
    this.#drawState();
  }

  /**
   * Work the plan out again.
   * @param {number} [most] How many matches, and rows of each fate, to list.
   */
  async reload(most = this.#most) {
    const [request, turn] = [this.request, ++this.#turn];
    if (!request) return;
    [this.#plan, this.#most] = [null, most];
    this.#drawState();
    /** @type {Plan} */
    let plan;
    try {
      plan = await this.#tab.call("preview", { ...this.#tab.setting(), request, most, one_owner: /** @type {HTMLSelectElement} */ (this.#scope).value === "one" });
    } catch (error) {
      if (turn !== this.#turn) return;
      this.ask(null);
      throw error;
    }
    if (turn !== this.#turn) return;
    this.#plan = plan;
    fill(this.#verdict, verdictOn(plan));
    const showAll = (/** @type {number} */ all) => this.reload(all);
    const [focused, scrolled] = [document.activeElement?.closest("[data-match]")?.getAttribute("data-match"), [...this.table.querySelectorAll(".matches")].map((each) => each.scrollTop)];
    fill(this.table, plan.matched > 0 && matchList(plan, (matches, wanted) => this.#tick(matches, wanted), showAll),
      plan.in_systems.systems.map((each) => listingCard(each, (keys, wanted) => this.#tickItems(keys, wanted), showAll)),
      plan.rows.length > 0 && card(t("Forgetting plan"), planTable(plan, showAll)));
    for (const [place, each] of this.table.querySelectorAll(".matches").entries()) each.scrollTo(0, scrolled[place] ?? 0);
    /** @type {HTMLElement | null} */ (this.table.querySelector(`[data-match="${focused}"] input`))?.focus({ preventScroll: true });
    this.#drawState();
    await this.#tab.show(plan);
  }

  #drawState() {
    const loading = Boolean(this.request) && !this.#plan;
    this.#actions.hidden = !this.request;
    const example = Boolean(this.example) && this.request?.messages === this.example?.messages;
    this.#apply.disabled = !this.#plan || this.#applying || example;
    this.#verdict.ariaBusy = this.table.ariaBusy = String(loading);
    fill(this.#status, this.#applying ? t("Forgetting…") : loading ? t("Working out the plan…") : example && t("The Tour's plan is only an example, and cannot be applied."));
  }

  #form() {
    /** @type {Record<string, string>} */
    const examples = { values: t("A name, a number…"), messages: "12", people: t("Their name"), wish: t("my diabetes") };
    const kinds = [["values", t("A value")], ["messages", t("A message, by number")], ["people", t("A person")], ["wish", t("In my own words")], ["conversations", t("This conversation")]];
    const chosen = (/** @type {string} */ kind) => Object.assign(this.#target, { disabled: kind === "conversations", placeholder: examples[kind] ?? "" });
    const kind = (this.#kind = select(kinds, "values", chosen, { "aria-label": t("Kind of request") }));
    const onsubmit = async (/** @type {Event} */ event) => {
      event.preventDefault();
      const typed = this.#target.value;
      if (kind.value === "wish") return offer(await this.#tab.call("suggest", { wish: typed }), (/** @type {Request} */ request) => this.ask(request));
      const named = kind.value === "conversations" ? view.conversation : kind.value === "messages" ? typed.replace(/^\s*#/, "") : typed;
      return this.ask({ [kind.value]: [named] });
    };
    return h("form.stack", { onsubmit }, kind, this.#scope, h("div.bar", chosen("values"), h("button.button.primary", t("Preview"))));
  }

  /**
   * @param {Match[]} matches
   * @param {boolean} wanted
   */
  #tick(matches, wanted) {
    const [quotes, changed] = [matches.map((match) => match.quote), new Set(matches.map((match) => String(match.quote)))];
    const [ticked, unticked] = [this.request?.ticked, this.request?.unticked].map((list = []) => list.filter((each) => !changed.has(String(each))));
    (wanted ? ticked : unticked).push(...quotes);
    this.request = { ...this.request, ticked, unticked };
    return this.reload();
  }

  /**
   * The same for items of connected stores.
   * @param {string[]} keys
   * @param {boolean} wanted
   */
  #tickItems(keys, wanted) {
    const [listed, spared] = [this.request?.listed, this.request?.spared].map((list = []) => list.filter((key) => !keys.includes(key)));
    (wanted ? listed : spared).push(...keys);
    this.request = { ...this.request, listed, spared };
    return this.reload();
  }

  /** What is applied is the plan that the question described, whatever has been loaded since. */
  async #confirm() {
    const { fates, values, digest, owner_id, owner, left, spared, in_systems } = /** @type {Plan} */ (this.#plan);
    const request = { ...this.request, owner_id, listed: in_systems.listed, spared: in_systems.spared };
    const warning = [h("p", t("{n} node will be deleted and {rebuilt} rebuilt. This cannot be undone.|{n} nodes will be deleted and {rebuilt} rebuilt. This cannot be undone.", { ...fates, n: fates.deleted })),
      values.length > 0 && h("p.clamped", owner_id ? t("Blocked from now on for {owner}:", { owner }) : t("Blocked from now on:"), " ", h("b.words", values.join(", "))),
      left > 0 && h("p", stays(left)), spared > 0 && h("p", staysElsewhere(spared)),
      in_systems.systems.map((each) => h("p", listingSummary(each)))];
    if (!(await confirmed(t("Forget for good?"), warning, t("Forget")))) return;
    this.#applying = true;
    this.#drawState();
    try {
      const slow = await this.#tab.call("forget", { request, digest });
      toast(`${t("Forgotten: {deleted} deleted, {rebuilt} rebuilt.", fates)} ${slow ? t("Unlearning and erasure go on in the background.") : t("The receipt is on the Forget tab.")}`);
    } catch (error) {
      // Not awaited, so that the refusal is shown at once.
      if (/** @type {{ kind?: string }} */ (error).kind === "StalePlanError") this.reload();
      throw error;
    } finally {
      this.#applying = false;
      this.#drawState();
    }
    this.#target.value = "";
    this.clear();
    emit("forgotten");
    emit("relist");
  }
}

const stays = (/** @type {number} */ n) => t("{n} match is not ticked, and stays.|{n} matches are not ticked, and stay.", { n });
const staysElsewhere = (/** @type {number} */ n) => t("{n} match in another owner's memory stays.|{n} matches in other owners' memories stay.", { n });

/** @param {Plan} plan */
function verdictOn({ fates, values, matched, left, spared, elsewhere, conversations, vault, rules, in_systems }) {
  const nothing = fates.deleted + fates.rebuilt === 0 && !matched && !vault;
  return [
    h("div.bar", Object.entries(fates).map(([fate, count]) => fateTag(fate, `${count.toLocaleString()} `))),
    nothing && hint(values.length ? t("No message holds this. Applying still blocks it from coming in.") : t("No message holds this.")),
    vault > 0 && hint(t("Their vault is erased too, with {n} value.|Their vault is erased too, with {n} values.", { n: vault })),
    rules && hint(t("Some of this text reads like an instruction on who may be told. Any restriction in it is kept as a rule.")),
    conversations > 1 && hint(t("This reaches {n} conversations of the workspace.", { n: conversations })),
    left > 0 && h("div.notice.warning", stays(left), " ", t("See the list below.")),
    spared > 0 && hint(staysElsewhere(spared)),
    in_systems.systems.map((each) => (each.problem || each.total > (each.read_only ? 0 : each.ticked) ? h("div.notice.warning", listingSummary(each)) : hint(listingSummary(each)))),
    elsewhere && h("div.notice.warning", t("This person has a memory of their own. Choose every owner's memory to erase that too.")),
  ];
}
