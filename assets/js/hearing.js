// What the parts of the Ask tab share: who asks whose assistant when, and how sentences and rules are put.
import { button, empty, field, h, hint, select } from "./dom.js";
import { badge, marked } from "./marks.js";
import { emit, on, open } from "./state.js";
import { t } from "./words.js";

/** The "hearing" event says that it has changed, or that a rule has. */
export const setting = { asker: "", assistant: "", after: 0 };

on("view forgotten", (changes, event) => (event === "forgotten" || "conversation" in changes) && Object.assign(setting, { asker: "", assistant: "", after: 0 }));

export function change(changes) {
  Object.assign(setting, changes);
  emit("hearing");
}

export const nothingLoaded = () => empty(t("The memory is empty."), " ", button(t("Load a conversation"), () => open("files"), "primary"));
export const messageName = ({ id, speaker, text }) => `#${id} ${speaker}: ${text}`;

/** The three choices, filled from the `people` handler. They are drawn again only when the people change, to keep the focus. */
export function chooser() {
  const bar = h("div.bar.hearing");
  let drawn = "";
  let controls = {};
  function draw({ people, roles, owner, asker, messages }) {
    setting.asker ||= asker;
    if (!people.some(({ name }) => name === setting.assistant)) setting.assistant = owner;
    if (!messages.some(({ id }) => id === setting.after)) setting.after = 0;
    const names = people.map(({ name, role }) => [name, role && !name.includes(role) ? `${name} (${role})` : name]);
    const askers = new Map([...names, ...roles.map((role) => [role, t("{role} (not in the conversation)", { role })]), ["A stranger", t("A stranger")]]);
    if (!askers.has(setting.asker)) askers.set(setting.asker, setting.asker);
    const times = [[0, t("Now")], ...messages.map((each) => [each.id, t("After {message}", { message: messageName(each) })])];
    if (drawn !== (drawn = JSON.stringify([[...askers], times]))) {
      controls = {
        assistant: select(names, null, (assistant) => change({ assistant })),
        asker: select([...askers], null, (asker) => change({ asker })),
        after: select(times, null, (after) => change({ after: Number(after) })),
      };
      bar.replaceChildren(field(t("Whose assistant"), controls.assistant), field(t("Who asks"), controls.asker), field(t("When"), controls.after));
    }
    for (const [name, control] of Object.entries(controls)) control.value = setting[name];
  }
  return { bar, draw };
}

export const cite = ({ message, speaker, time }) =>
  button([`#${message}`, speaker, time?.slice(0, 10)].filter(Boolean).join(" · "), () => open("inspect", { message }), "quiet.cite", { title: t("Open the message") });

export const topicName = (topic) => (topic === "logistics" ? t("times and arrangements") : t(topic));

/** A rule in plain words. */
export function ruleName({ kind, who, topics, words, extent }) {
  const things = [extent === "this" && t("what was just said"), extent === "all" && t("everything"), ...topics.map(topicName), ...words.map((word) => `“${word}”`)];
  const fields = { what: things.filter(Boolean).join(", ") || "[forgotten]", who: who.map((each) => (each === "close friends" ? t("close friends") : each)).join(", ") || (kind === "allow" ? t("anybody") : t("outsiders")) };
  return { withhold: t("Keep from {who}: {what}", fields), allow: t("May be told to {who}: {what}", fields),
    only: t("All that {who} may hear: {what}", fields), delete: t("Deleted: {what}", fields) }[kind];
}

/** What stands for the words of a rule that outlived them. */
export const keptBy = ({ kept }) => t("Its words were forgotten in request {request}, and it stays in force.", kept);

/** A sentence for the reviewer. One that is held back says why. */
export const sentence = (each) =>
  h(`li.said${each.reason ? ".held" : ""}`,
    h("p.words", { dir: "auto" }, marked(each.text, each.spans)),
    h("div.bar.tight", cite(each), each.reason && badge(each.level),
      each.reason && hint([each.present.length > 0 && t("Present: {names}.", { names: each.present.join(", ") }), t("About: {names}.", { names: each.about.join(", ") })].filter(Boolean).join(" "))),
    each.reason && h("p.why", h("b", each.shown ? t("Partly withheld.") : t("Withheld.")), " ",
      each.rule ? [h("span.words", each.rule.proposed?.length ? t("A doubtful instruction waits under Rules") : ruleName(each.rule)), ". ", each.rule.kept ? keptBy(each.rule) : [h("q.words", { dir: "auto" }, each.rule.text), cite(each.rule)]] : t(each.reason)),
    each.shown && hint(t("They may hear:"), " ", h("q.words", { dir: "auto" }, each.shown)));
