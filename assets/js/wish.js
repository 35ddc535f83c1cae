// A forgetting request in the user's own words: they tick the values and messages that they mean.
import { button, checkbox, dialog, empty, h } from "./dom.js";
import { badge, quoted } from "./marks.js";
import { t } from "./words.js";

export function offer({ values, messages }, ask) {
  const request = { values: new Set(), messages: new Set() };
  const tick = (kind, item) => (wanted) => {
    request[kind][wanted ? "add" : "delete"](item);
    preview.disabled = request.values.size + request.messages.size === 0;
  };
  const preview = button(t("Preview"), () => {
    box.close();
    return ask({ values: [...request.values], messages: [...request.messages] });
  }, "primary", { disabled: true });
  const box = dialog(t("What should be forgotten?"), !values.length ? empty(t("Nothing in this owner's memory matches. Try other words, or name a value.")) : [
    h("h3", t("Values to cut out everywhere")),
    h("div.ticks", values.map(({ text, type, level, count }) =>
      checkbox([h("span.words", text), level && badge(level, type), h("span.hint", `×${count}`)], false, tick("values", text)))),
    h("h3", t("Messages to delete whole")),
    h("div.ticks", messages.map((each) => checkbox([h("span.hint", `#${each.message}`), quoted(each)], false, tick("messages", each.message)))),
    h("div.bar.end", preview)]);
}
