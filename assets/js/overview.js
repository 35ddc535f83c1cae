// What the Memory tab opens on: an owner's topics with their facts by level, and the people in them.
import { button, empty, h, hint } from "./dom.js";
import { badge } from "./marks.js";
import { t } from "./words.js";

/**
 * @typedef {{ id: string, name: string, facts: number }} Person
 *
 * @typedef {object} Overview As in inspector/service/facts.py.
 * @property {{ name: string, facts: number, levels: Record<string, number> }[]} topics
 * @property {Person[]} people
 * @property {Record<string, number>} types
 */

const PEOPLE_AT_FIRST = 12;

export const topicName = (/** @type {string} */ name) => t(name).replace(/^./, (/** @type {string} */ first) => first.toUpperCase());

/**
 * @param {Person} person
 * @param {number} place
 */
export const personName = ({ name }, place) => [...name].slice(0, 40).join("") || t("Person {n}", { n: place + 1 });

/**
 * @param {Overview} overview
 * @param {(filter: { topic?: string, person?: string }) => unknown} choose
 */
export function overviewOf({ topics, people }, choose) {
  if (!topics.length) return empty(t("No facts yet. They are drawn from labelled spans and from what people say about themselves."));
  const chips = (/** @type {number} */ most) => people.slice(0, most).map((person, place) =>
    button([h("span.words", { dir: "auto" }, personName(person, place)), " ", h("span.hint", person.facts.toLocaleString())], () => choose({ person: person.id })));
  const all = button(t("Show all {n}", { n: people.length }), () => list.replaceChildren(...chips(people.length)), "quiet");
  const list = h("div.bar.tight.people", chips(PEOPLE_AT_FIRST), people.length > PEOPLE_AT_FIRST && all);
  return [
    h("div.topics", topics.map(({ name, facts, levels }) =>
      h("button.topic", { type: "button", "data-topic": name, onclick: () => choose({ topic: name }) },
        h("span.grow", h("b", topicName(name)), " ", h("span.hint", t("{n} fact|{n} facts", { n: facts }))),
        Object.entries(levels).map(([level, count]) => badge(level, count.toLocaleString()))))),
    people.length > 0 && [hint(t("People, with the facts that name them or that they stated:")), list],
  ];
}
