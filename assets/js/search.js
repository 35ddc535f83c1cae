// Searching every conversation by text, type and level.
import { button, debounced, dialog, empty, field, fill, h, hint, latest, select, table } from "./dom.js";
import { quoted } from "./marks.js";
import { open, site, view } from "./state.js";
import { LEVELS, t } from "./words.js";

export function searchDialog(call) {
  const found = h("div.stack", { "aria-live": "polite" });
  const fetchFound = latest(() => Promise.all([call("search", { text: text.value, type: type.value, level: level.value }),
    view.conversation && !type.value && !level.value ? call("recall", { text: text.value }) : []]));
  async function draw() {
    if (!text.value.trim() && !type.value && !level.value) return fill(found, empty(t("Type some text, or choose a type or a level.")));
    const [{ count, shown }, related] = await fetchFound();
    const show = (place) => () => {
      box.close();
      open("inspect", place);
    };
    fill(found, !count ? empty(t("No match")) : [
      hint(count > shown.length ? t("The first {shown} of {count} messages.", { shown: shown.length, count }) : t("{n} message|{n} messages", { n: count })),
      table([t("Message"), t("Conversation"), t("Text")], shown.map((each) => [button(`#${each.message}`, show(each)), h("span.words", each.title), quoted(each)]))],
      related.length > 0 && [h("h3", t("What retrieval finds in this owner's memory")), table([t("Message"), t("Text")], related.map(({ message, text, corrected_by }) =>
        [button(`#${message}`, show({ message })), [h("span.words", { dir: "auto" }, text), corrected_by && hint(t("Message #{id} seems to correct this.", { id: String(corrected_by) }))]]))]);
  }
  const any = (values) => [["", t("Any")], ...values.map((value) => [value, value])];
  const text = h("input", { type: "search", autofocus: true, maxlength: 500, oninput: debounced(draw, 250) });
  const type = select(any(Object.keys(site.types).sort()), "", draw, { disabled: view.blind });
  const level = select(any(LEVELS), "", draw, { disabled: view.blind });
  const box = dialog(t("Search the workspace"), h("div.bar", field(t("Text"), text), field(t("Type"), type), field(t("Level"), level)), found);
  draw();
}
