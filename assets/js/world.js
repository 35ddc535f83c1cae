// The social graph: click a person to see their memory, and a confided fact to see where it may go.
import { button, card, empty, field, fill, h, hint, latest, select, toast } from "./dom.js";
import { cite, ruleName } from "./hearing.js";
import { plot } from "./plot.js";
import { emit, on, open, setView, view } from "./state.js";
import { ME, t } from "./words.js";

/**
 * @typedef {{ message: number, start: number, text: string, speaker: string, time: string, rules: any[] }} Confidence
 * @typedef {{ name: string, hears: "all" | "part" | "none", reason: string, rule: any }} Listener
 * @typedef {{ id: number, title: string, owner: string, size: number }} Conversation
 */

/** @param {any} panel As `start` in panel.js makes it. */
export default function world({ root, call, keepDrawn }) {
  const [graph, choice, memory, closeness, detail] = [h("div.social"), h("div"), h("div"), h("div"), h("div")];
  let selected = "";
  /** @type {{ message: number, start: number } | null} */
  let chosen = null;

  const fetchAll = latest(async () => {
    const drawn = await call("graph", { selected });
    return [drawn, await call("person", { name: drawn.selected })];
  });
  const fetchDetail = latest(() => call("confided", { name: selected, ...chosen }));

  /** @param {string} name */
  function pick(name) {
    if (!name) return undefined;
    [selected, chosen] = [name, null];
    return draw();
  }

  async function loadSample() {
    const [first] = await call("load_sample");
    reset();
    emit("relist", first);
  }

  /** Another memory may take a while to read, and nothing of the last one is to be clicked meanwhile. */
  function reset() {
    [selected, chosen] = ["", null];
    fill(root, empty(t("Reading the memory…")));
  }
  const sample = button(t("Load the sample world"), loadSample);

  async function draw() {
    if (!view.conversation) return fill(root, empty(t("The memory is empty."), " ", button(t("Load the sample world"), loadSample, "primary")));
    const [drawn, person] = await fetchAll();
    if (!page.isConnected) fill(root, page);
    selected = drawn.selected;
    fill(choice, field(t("Person"), select(drawn.people.map((/** @type {string} */ name) => [name, name]), selected, pick)));
    fill(memory, memoryCard(person));
    fill(closeness, drawn.bonds.length > 0 && closenessCard(drawn.bonds));
    if (!person.confidences.some(isChosen)) chosen = null;
    return Promise.all([plot(graph, drawn.figure, pick), drawDetail()]);
  }

  /** @param {Confidence} confidence */
  const isChosen = ({ message, start }) => message === chosen?.message && start === chosen?.start;

  /** @param {Conversation} conversation @param {string} tab */
  const show = ({ id }, tab) => {
    setView({ conversation: id });
    open(tab);
  };

  /** @param {{ conversations: Conversation[], memory: string, waiting: number, confidences: Confidence[] }} person */
  function memoryCard({ conversations, memory: owner, waiting, confidences }) {
    const size = conversations.reduce((sum, each) => sum + each.size, 0);
    const threads = conversations.map((each) => h("li", button(each.title, () => show(each, "inspect"), "quiet"), hint(t("{n} message|{n} messages", { n: each.size }))));
    return h("section.card", { "data-world": "memory" }, h("h3", selected === ME ? t("Your memory") : conversations.length ? t("{name}'s memory", { name: selected }) : selected),
      conversations.length
        ? [h("div.bar", hint(t("It holds only what they took part in.")), button(t("See its facts"), () => show(conversations[0], "memory"))),
          h("details", h("summary", t("{n} conversation|{n} conversations", { n: conversations.length }), " · ", t("{n} message|{n} messages", { n: size })), h("ul.threads.scroll", threads))]
        : hint(t("They have no memory of their own here. Below is what they said or heard in that of {name}.", { name: owner })),
      h("h4", t("Confided facts")),
      waiting > 0 && hint(t("The detector is still reading; until it is done, nothing unread is passed on.")),
      confidences.length ? h("ul.sayings.scroll", confidences.map(confidenceRow)) : empty(t("Nobody has said who may hear something.")));
  }

  /** @param {Confidence} confidence */
  function confidenceRow(confidence) {
    const { message, start, text, speaker, rules } = confidence;
    const choose = async (/** @type {any} */ event) => {
      chosen = { message, start };
      for (const each of memory.querySelectorAll(".confidence")) each.ariaPressed = String(each === event.currentTarget);
      await drawDetail();
      detail.scrollIntoView({ block: "nearest" });
    };
    return h("li", h("button.said.confidence", { type: "button", "aria-pressed": String(isChosen(confidence)), onclick: choose },
      h("q.words", { dir: "auto" }, text), h("span.hint", `${speaker} · ${summary(rules)}`)));
  }

  /** The last word on who may hear it. @param {any[]} rules */
  function summary(rules) {
    const last = rules.filter(({ message }) => message === rules.at(-1).message);
    if (last.some(({ proposed }) => proposed.length)) return t("Waits for a reviewer");
    return (last.some(({ kind }) => kind === "allow") ? last.filter(({ kind, who }) => kind === "allow" || who.length) : last).map(ruleName).join("; ");
  }

  /** @param {{ name: string, layer: string }[]} bonds */
  function closenessCard(bonds) {
    const layers = [["intimate", t("Intimate")], ["close", t("Close friend")], ["other", t("Other")]];
    const change = async (/** @type {string} */ to, /** @type {string} */ layer) => {
      try {
        await call("set_closeness", { name: selected, to, layer });
        toast(t("Saved. It holds both ways."));
      } finally {
        emit("hearing");
      }
    };
    return card(t("How close others are to {name}", { name: selected }),
      hint(t("Intimate and close people hear what somebody shares with their close friends.")),
      h("div.bonds.scroll", { "data-world": "closeness" }, bonds.map(({ name, layer }) => field(name, select(layers, layer, (/** @type {string} */ value) => change(name, value))))));
  }

  async function drawDetail() {
    if (!chosen) return fill(detail);
    const { text, rules, present, people, holders, messages, ...said } = await fetchDetail();
    const forget = () => {
      setView({ conversation: holders[0].id });
      open("memory", { request: { messages }, everywhere: true });
    };
    const instructions = new Map(rules.map((/** @type {any} */ rule) => [`${rule.message} ${rule.text}`, rule]));
    return fill(detail, h("section.card", { "data-world": "fact" }, h("h3", t("Where this fact may go")),
      h("div.said", h("q.words", { dir: "auto" }, text), h("div", cite(said))),
      [...instructions.values()].map((rule) => h("p", t("The instruction:"), " ", h("q.words", { dir: "auto" }, rule.text), cite(rule))),
      h("h4", t("Who was there")), h("p.words", present.join(", ") || t("It is not recorded.")),
      h("h4", t("Who may hear it")), listeners(people.filter((/** @type {Listener} */ { hears }) => hears !== "none")),
      h("h4", t("Who may not")), listeners(people.filter((/** @type {Listener} */ { hears }) => hears === "none")),
      h("h4", t("Whose memories hold it")),
      h("div.bar", holders.map((/** @type {Conversation} */ each) => button(each.owner, () => show(each, "inspect"), "quiet")),
        button(t("Forget it in all of them…"), forget, "danger"))));
  }

  /** People with one reason share a line. @param {Listener[]} people */
  function listeners(people) {
    const why = (/** @type {Listener} */ { hears, reason, rule }) => [hears === "part" && t("In part."), rule ? ruleName(rule) : t(reason)].filter(Boolean).join(" ");
    const rows = [...new Set(people.map(why))].map((reason) =>
      h("li", h("b.words", people.filter((each) => why(each) === reason).map(({ name }) => name).join(", ")), hint(reason)));
    return rows.length ? h("ul.sayings", rows) : hint(t("Nobody."));
  }

  const page = h("div.columns.world",
    h("div.stack", h("section.card", { "data-world": "graph" }, h("div.bar", choice, h("span.grow"), sample),
      hint(t("Click a person to see their memory, then a confided fact to see who may hear it.")), graph), closeness),
    h("div.stack", memory, detail));

  on("view forgotten", (/** @type {any} */ changes, /** @type {string} */ event) => {
    if (event === "forgotten" || "conversation" in changes) reset();
  });
  keepDrawn("view data labels hearing", draw);
}
