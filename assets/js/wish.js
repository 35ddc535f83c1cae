// A forgetting request in the user's own words: they tick the topics, types, values and messages that they mean.
import { button, checkbox, dialog, empty, h } from "./dom.js";
import { quoted, typeBadge } from "./marks.js";
import { t } from "./words.js";

const AT_ONCE = 30;

export function offer({ groups, values, messages }, ask) {
  const ticked = new Set();
  const boxes = new Map();
  const chosen = (items) => items.filter((item) => ticked.has(item));
  const grouped = (part) => chosen(groups).flatMap((group) => group[part]);

  function tick(items, wanted) {
    for (const item of items) ticked[wanted ? "add" : "delete"](item);
    // A value of a ticked topic or type goes with it.
    const taken = new Set(grouped("values"));
    const isTaken = (item) => "count" in item && taken.has(item.text);
    for (const [item, input] of boxes) Object.assign(input, { checked: ticked.has(item) || isTaken(item), disabled: isTaken(item) });
    preview.disabled = ticked.size === 0;
  }

  function section(title, items, label) {
    let shown = 0;
    const more = button("", showMore);
    const list = h("div.ticks", more);
    function showMore() {
      for (const item of items.slice(shown, (shown += AT_ONCE))) {
        more.before(checkbox(label(item), false, (wanted) => tick([item], wanted)));
        boxes.set(item, more.previousSibling.control);
      }
      Object.assign(more, { hidden: shown >= items.length, textContent: t("Show more ({n} left)", { n: items.length - shown }) });
      tick([]);
    }
    showMore();
    return items.length > 0 && [
      h("div.bar", h("h3.grow", title), items.length > 1 && button(t("Tick all {n}", { n: items.length }), () => tick(items, true), "quiet")), list];
  }

  const preview = button(t("Preview"), () => {
    box.close();
    return ask({
      nodes: [...new Set(grouped("nodes"))],
      values: [...new Set([...grouped("values"), ...chosen(values).map(({ text }) => text)])],
      messages: chosen(messages).map(({ message }) => message),
    });
  }, "primary", { disabled: true });
  const all = [...groups, ...values, ...messages];
  const box = dialog(t("What should be forgotten?"), !all.length ? empty(t("Nothing in this owner's memory matches. Try other words, or name a value.")) : [
    section(t("Whole topics and types"), groups, ({ kind, name, nodes, values }) => [
      h("span.words", kind === "topic" ? t("Topic: {topic}", { topic: t(name) }) : t("Type: {type}", { type: name })),
      h("span.hint", `${t("{n} fact|{n} facts", { n: nodes.length })} · ${t("{n} value|{n} values", { n: values.length })}`)]),
    section(t("Values to cut out everywhere"), values, ({ text, type, level, count }) =>
      [h("span.words", text), level && typeBadge({ level, type }), h("span.hint", `×${count}`)]),
    section(t("Messages to delete whole"), messages, (each) => [h("span.hint", `#${each.message}`), quoted(each)]),
    h("div.bar.end", button(t("Tick everything"), () => tick(all, true)), preview)]);
}
