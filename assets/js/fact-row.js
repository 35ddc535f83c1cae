// One fact or reflection in the Memory tab's list.
import { button, fill, h, hint } from "./dom.js";
import { badge } from "./marks.js";
import { topicName } from "./overview.js";
import { open } from "./state.js";
import { language, t } from "./words.js";

/**
 * As in inspector/service/facts.py:
 * @typedef {{ id: string, text: string, value: string, about: string, level: string, sources: number }} MemoryNode
 * @typedef {{ node: MemoryNode, first: string, last: string, found_by: string | null }} Fact
 * @typedef {{ message: number, text: string, role: string, day: string, speaker: string, title: string }} Source
 *
 * @typedef {object} Actions
 * @property {(id: string) => unknown} select
 * @property {(id: string) => unknown} forget
 * @property {(id: string, start: number) => Promise<Source[]>} sources
 */

const day = (/** @type {string} */ iso) =>
  new Date(iso).toLocaleDateString(language === "zh" ? "zh" : undefined, { dateStyle: "medium", timeZone: "UTC" });

const period = (/** @type {Fact} */ { first, last }) =>
  !first ? t("No date") : first === last ? day(first) : t("First {first}, last {last}", { first: day(first), last: day(last) });

/**
 * @param {Fact} fact
 * @param {Actions} actions
 */
export function factRow(fact, actions) {
  const { node } = fact;
  const label = node.value || node.text;
  const about = [topicName(node.about), period(fact), fact.found_by === "meaning" && t("Similar in meaning")];
  return h("li.fact", { "data-node": node.id },
    head(node, label, actions),
    node.text !== label && h("p.words.clamped", { dir: "auto" }, node.text),
    hint(about.filter(Boolean).join(" · ")),
    sourceList(node, actions));
}

/**
 * @param {MemoryNode} node
 * @param {Actions} actions
 */
export const reflectionRow = (node, actions) =>
  h("li.reflection", { "data-node": node.id }, head(node, t("Reflection"), actions), h("p.words.clamped", { dir: "auto" }, node.text));

/**
 * @param {MemoryNode} node
 * @param {string} label
 * @param {Actions} actions
 */
const head = ({ id, level }, label, actions) =>
  h("div.head", badge(level),
    h("button.label.words.clamped", { type: "button", dir: "auto", title: t("Show it in the graph"), onclick: () => actions.select(id) }, label),
    h("button.button.quiet", { type: "button", "aria-label": t("Forget {value}", { value: label }), onclick: () => actions.forget(id) }, t("Forget…")));

/**
 * The sources are fetched when the list is first opened, a page at a time.
 * @param {MemoryNode} node
 * @param {Actions} actions
 */
function sourceList(node, actions) {
  const list = h("ul.sources");
  const more = button(t("Show more"), async () => {
    const found = await actions.sources(node.id, list.children.length);
    fill(list, [...list.children], found.map(sourceRow));
    more.hidden = !found.length || list.children.length >= node.sources;
  }, "quiet");
  const ontoggle = () => list.children.length === 0 && more.click();
  return h("details", { ontoggle }, h("summary.hint", t("{n} source|{n} sources", { n: node.sources })), list, more);
}

/** @param {Source} source */
function sourceRow(source) {
  const speaker = source.speaker || (source.role === "assistant" && t("Assistant"));
  return h("li",
    h("div.head", h("span.hint.grow.words", [speaker, source.day && day(source.day), source.title && `“${source.title}”`].filter(Boolean).join(" · ")),
      button(`#${source.message}`, () => open("inspect", { message: source.message }), "quiet", { title: t("Open the message") })),
    h("p.words.clamped", { dir: "auto" }, source.text));
}
