// The rules that were read from the conversation, and a reviewer's corrections of them.
import { button, card, checkbox, confirmed, dialog, empty, errorNotice, field, fill, h, hint, select, table } from "./dom.js";
import { cite, keptBy, messageName, nothingLoaded, ruleName, topicName } from "./hearing.js";
import { Refusal } from "./panel.js";
import { emit, open, view } from "./state.js";
import { t } from "./words.js";

const bare = ({ kind, who, topics, words, extent, sentence }) => ({ kind, who, topics, words, extent, sentence });

export default function rules({ root, call, keepDrawn }) {
  let known;

  /** A message's rules are saved together: `rule`, or a list of rules, takes the place of `old`, and either may be missing. */
  async function save(message, old, rule) {
    const kept = known.rules.filter((each) => each.message === message).flatMap((each) => (each === old ? rule : each));
    await call("correct", { message, rules: [...kept, !old && rule].filter(Boolean).map(bare) });
    emit("hearing");
  }

  const restore = (message) => button(t("Undo corrections"), () => call("restore", { message }).then(() => emit("hearing")), "quiet");

  function edit(old) {
    const rule = old?.proposed.at(-1) ?? old ?? { kind: "withhold", who: [], topics: [], words: [], extent: "this", sentence: 0 };
    const message = select(known.messages.map((each) => [each.id, messageName(each)]), known.messages.at(-1)?.id);
    const kind = select([["withhold", t("Keep it from them")], ["allow", t("They may be told")], ["only", t("They may hear this and nothing else")], ["delete", t("Delete it for everybody")]], rule.kind);
    const extent = select([["named", t("Only the topics and words below")], ["this", t("Also what was just said")], ["all", t("Everything")]], rule.extent);
    const who = h("input", { value: rule.who.join("; "), placeholder: t("Bob; mother; close friends") });
    const words = h("textarea", { value: rule.words.join("\n"), rows: 2, dir: "auto" });
    const topics = new Set(rule.topics);
    const problem = h("div");
    const meant = new Set(old?.covers.length ? old.covers : old?.nearby.filter((text) => rule.words.includes(text)));
    // Sentences that a reviewer picks become the rule's words, in place of the reader's guess.
    function pick(text, ticked) {
      meant[ticked ? "add" : "delete"](text);
      extent.value = "named";
      words.value = [...words.value.split("\n").filter((each) => each && !old.nearby.includes(each)), ...meant].join("\n");
    }
    async function done() {
      try {
        await save(old?.message ?? Number(message.value), old, { ...rule, kind: kind.value, extent: extent.value, who: who.value.split(/[;；]/), words: words.value.split("\n"), topics: [...topics] });
        box.close();
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        fill(problem, errorNotice(error.message));
      }
    }
    const box = dialog(old ? t("Correct the rule") : t("Add a rule"), h("div.stack",
      old ? h("q.words", { dir: "auto" }, old.text) : field(t("The message that gives it"), message),
      field(t("What it says"), kind), field(t("Who: names, relations or roles. Empty means whoever was not there."), who), field(t("About"), extent),
      old?.nearby.length > 0 && h("div.meant", { role: "group", "aria-label": t("The sentences that it is about") }, hint(t("The sentences that it is about")),
        old.nearby.map((text) => checkbox(h("span.words", { dir: "auto" }, text), meant.has(text), (ticked) => pick(text, ticked)))),
      h("div.bar", { role: "group", "aria-label": t("Topics") }, known.topics.map((topic) => checkbox(topicName(topic), topics.has(topic), (ticked) => topics[ticked ? "add" : "delete"](topic)))),
      field(t("Words or values, one a line"), words), problem,
      h("div.bar.end", button(t("Cancel"), () => box.close()), button(t("Save"), done, "primary"))));
  }

  async function remove(rule) {
    const warning = [h("p", h("b.words", ruleName(rule))), h("p", t("What it hides can then be heard. Its words are forgotten, so it cannot be read again."))];
    if (!(await confirmed(t("Remove this rule?"), warning, t("Remove")))) return;
    await call("remove_kept", { id: rule.kept.id });
    emit("hearing");
  }

  const origin = (rule) =>
    hint(rule.reviewer ? t("Corrected by {reviewer}", rule) : rule.confidence ? t("Confidence {n}%", { n: Math.round(100 * rule.confidence) }) : !rule.kept && t("Read from its wording"));
  const asSaid = (rule) => [h("q.words", { dir: "auto" }, rule.text), h("div", cite(rule)),
    rule.covers.length > 0 && hint(t("About:"), " ", h("q.words", { dir: "auto" }, rule.covers.join(" ")))];

  const doubtfulRow = (rule) =>
    h("tr", { "data-doubtful": rule.proposed.at(-1).kind },
      h("td", rule.proposed.map((each) => h("div", h("b.words", ruleName(each)))), origin(rule), rule.confidence >= 0.6 && hint(t("It is unclear whom it means."))), h("td", asSaid(rule)),
      h("td", h("div.bar.tight", button(t("Accept"), () => save(rule.message, rule, rule.proposed), "primary"),
        button(t("Correct…"), () => edit(rule)), button(t("Not a rule"), () => save(rule.message, rule, null), "quiet"))));

  const row = (rule) =>
    h("tr", { "data-rule": rule.kind },
      h("td", h("b.words", ruleName(rule)), origin(rule)),
      h("td", rule.kept ? hint(keptBy(rule)) : asSaid(rule)),
      h("td", h("div.bar.tight", rule.kept ? button(t("Remove…"), () => remove(rule)) : [button(t("Correct…"), () => edit(rule)), button(t("Not a rule"), () => save(rule.message, rule, null), "quiet")], rule.reviewer && restore(rule.message),
        rule.request?.values.length + rule.request?.messages.length > 0 && button(t("Forget for good…"), () => open("memory", { request: rule.request }), "danger"))));

  async function draw() {
    if (!view.conversation) return fill(root, nothingLoaded());
    known = await call("rules");
    const listed = (topics) => topics.map(topicName).join(", ") || "–";
    const [doubtful, settled] = [true, false].map((waits) => known.rules.filter((each) => each.proposed?.length > 0 === waits));
    fill(root, h("div.stack",
      doubtful.length > 0 && card(t("Doubtful instructions"), hint(t("Until you decide, each withholds what it is about, and permits nothing.")),
        table([t("It may mean"), t("As it was said"), ""], doubtful.map(doubtfulRow))),
      card(t("Instructions in the conversation"),
        hint(t("Each holds from its message on. A deletion blocks answers at once; the words stay stored until you forget them for good.")),
        settled.length ? table([t("Rule"), t("As it was said"), ""], settled.map(row)) : !doubtful.length && empty(t("Nobody has said who may be told what. If an instruction was missed, add it.")),
        known.emptied.map((each) => h("div.bar", hint(t("Marked as giving no rule:"), " ", h("q.words", each.text)), cite(each), restore(each.message))),
        button(t("Add a rule…"), () => edit())),
      card(t("The team's roles"), known.roles.length
        ? table([t("Role"), t("May hear"), t("Never hears")], known.roles.map(({ name, may, never }) => [name, listed(may), listed(never)]))
        : hint(t("None yet. To say what a role such as the front desk may hear, add it to policy.toml in the workspace's folder.")))));
  }

  keepDrawn("view data labels hearing", draw);
}
