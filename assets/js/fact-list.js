// The Memory tab's list: the overview of topics, or the facts that pass a search and filters, a page at a time.
import { card, debounced, empty, fill, h, hint, select } from "./dom.js";
import { factRow, reflectionRow } from "./fact-row.js";
import { overviewOf, personName, topicName } from "./overview.js";
import { LEVELS, levelName, t, typeName } from "./words.js";

/**
 * @typedef {import("./overview.js").Overview} Overview
 * @typedef {{ topic?: string, level?: string, type?: string, person?: string }} Filter
 *
 * @typedef {object} FactPage As in inspector/service/facts.py.
 * @property {import("./fact-row.js").Fact[]} facts
 * @property {import("./fact-row.js").MemoryNode[]} reflections
 * @property {number} start
 * @property {number} total
 * @property {number} size
 * @property {boolean} by_meaning
 *
 * @typedef {object} Tab What the list needs of the Memory tab.
 * @property {(name: string, values?: object) => Promise<any>} call
 * @property {() => boolean} cloud
 * @property {() => unknown} moved The user has gone to other facts, or selected one.
 * @property {(id: string) => unknown} forget
 */

export class FactList {
  /** The id of the fact or reflection that the graph shows, if one is selected. */
  selected = "";
  /** @type {Filter} */
  #filter = {};
  #start = 0;
  /** @type {Overview} */
  #overview = { topics: [], people: [], types: {} };
  /** @type {FactPage | null} Null while the overview is shown. */
  #page = null;
  /** Whether the overview has to be fetched again, even if the call that said so is overtaken. */
  #stale = true;
  #turn = 0;
  #tab;

  #search = h("input", { type: "search", maxlength: 300, placeholder: t("Search the memory"), "aria-label": t("Search the memory"),
    oninput: debounced(() => this.#go(this.#filter), 250) });
  #filters = h("div.filters");
  #body = h("div.stack.listing");

  /** For the tab to place. */
  card = card(null, this.#search, this.#filters, this.#body);

  /** @param {Tab} tab */
  constructor(tab) {
    this.#tab = tab;
  }

  /** What the graph is to be drawn around, as `picture` in inspector/ui/memory.py takes it. */
  get subject() {
    if (this.selected) return { focus: [this.selected] };
    // Where no fact matches a search, the graph shows the messages that hold its text.
    if (!this.#page || (!this.#page.total && !Object.values(this.#filter).some(Boolean))) return { search: this.#search.value };
    return { focus: this.#page.facts.map(({ node }) => node.id) };
  }

  /** Whether the overview is shown, with no search and no filter. */
  get isWhole() {
    return !this.#search.value.trim() && !Object.values(this.#filter).some(Boolean);
  }

  reset() {
    [this.#filter, this.#start, this.#page, this.selected, this.#search.value] = [{}, 0, null, "", ""];
  }

  /** After a forgetting: the search may hold what was forgotten, while the topic is where the user goes on. */
  clearSearch() {
    [this.selected, this.#search.value] = ["", ""];
  }

  /** Fetch everything again. Says whether this call drew it, which it does not if a later one has begun. */
  async reload(withOverview = true) {
    const [turn, cloud] = [++this.#turn, this.#tab.cloud()];
    const filter = { ...this.#filter, search: this.#search.value };
    this.#stale ||= withOverview;
    this.#body.ariaBusy = "true";
    try {
      const [overview, page] = await Promise.all([
        this.#stale ? this.#tab.call("overview", { cloud }) : null,
        this.isWhole ? null : this.#tab.call("facts", { filter, cloud, start: this.#start })]);
      if (turn !== this.#turn) return false;
      [this.#overview, this.#page, this.#stale] = [overview ?? this.#overview, page, false];
    } finally {
      if (turn === this.#turn) this.#body.ariaBusy = null;
    }
    this.#draw();
    return true;
  }

  /**
   * Mark a node as the selected one.
   * @param {string} id
   */
  mark(id) {
    /** @type {HTMLElement[]} */
    const rows = [...this.#body.querySelectorAll("[data-node]")];
    this.selected = rows.some((row) => row.dataset.node === id) ? id : "";
    for (const row of rows) row.ariaCurrent = row.dataset.node === id ? "true" : null;
  }

  /**
   * @param {Filter} filter
   * @param {number} [start]
   */
  async #go(filter, start = 0) {
    [this.#filter, this.#start, this.selected] = [filter, start, ""];
    if (!(await this.reload(false))) return;
    this.#body.querySelector(".facts")?.scrollTo(0, 0);
    await this.#tab.moved();
  }

  #draw() {
    const focused = this.card.contains(document.activeElement) && document.activeElement !== this.#search && document.activeElement;
    const scrolled = this.#body.querySelector(".facts")?.scrollTop ?? 0;
    fill(this.#filters, this.#choices());
    fill(this.#body, this.#page ? this.#facts(this.#page) : overviewOf(this.#overview, (filter) => this.#go(filter)));
    this.mark(this.selected);
    this.#body.querySelector(".facts")?.scrollTo(0, scrolled);
    // The controls were made anew, and whoever uses the keyboard goes on where they were.
    if (focused) (this.card.querySelector(`[name="${focused.getAttribute("name")}"]:enabled`) ?? this.#body.querySelector("button"))?.focus({ preventScroll: true });
  }

  #choices() {
    const { topics, people, types } = this.#overview;
    /** @type {[keyof Filter, string, string, string[][]][]} */
    const choices = [
      ["topic", t("Topic"), t("Any topic"), topics.map(({ name }) => [name, topicName(name)])],
      ["level", t("Level"), t("Any level"), LEVELS.map((level) => [level, `${level} ${levelName(level)}`])],
      ["type", t("Type"), t("Any type"), Object.keys(types).map((type) => [type, typeName(type)])],
      ["person", t("Person"), t("Any person"), people.map((person, place) => [person.id, personName(person, place)])],
    ];
    return choices.map(([name, label, any, options]) => {
      const chosen = this.#filter[name] ?? "";
      const gone = chosen && !options.some(([value]) => value === chosen) ? [[chosen, t("Gone")]] : [];
      return select([["", any], ...options, ...gone], chosen, (/** @type {string} */ value) => this.#go({ ...this.#filter, [name]: value }), { name, "aria-label": label });
    });
  }

  /** @param {FactPage} page */
  #facts({ facts, reflections, start, total, size, by_meaning }) {
    /** @type {import("./fact-row.js").Actions} */
    const actions = {
      select: (id) => (this.mark(id === this.selected ? "" : id), this.#tab.moved()),
      forget: this.#tab.forget,
      sources: (fact, start) => this.#tab.call("sources", { fact, start, cloud: this.#tab.cloud() }),
    };
    /** @type {(name: string, label: string, to: number) => HTMLElement} */
    const turn = (name, label, to) =>
      h("button.button", { type: "button", name, disabled: to < 0 || to >= total, onclick: () => this.#go(this.#filter, to) }, label);
    return [
      h("div.bar", h("button.button.quiet", { type: "button", onclick: () => (this.reset(), this.#go({})) }, `← ${t("All topics")}`),
        h("span.hint.total", { role: "status" }, total > size
          ? t("{first} to {last} of {total} facts", { first: start + 1, last: start + facts.length, total }) : t("{n} fact|{n} facts", { n: total }))),
      total === 0 ? empty(t("No fact matches. Try other words, or fewer filters."))
        : h("ul.facts", start === 0 && reflections.map((node) => reflectionRow(node, actions)), facts.map((fact) => factRow(fact, actions))),
      total > size && h("div.bar.pager", turn("previous", t("Previous page"), start - size), turn("next", t("Next page"), start + size)),
      this.#search.value.trim() !== "" && !by_meaning && hint(t("Searched by words, topics and types. Similar wordings are found too once the search model has loaded.")),
    ];
  }
}
