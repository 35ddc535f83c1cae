// Searching every conversation by text, speaker, title, type and level.
import { button, debounced, dialog, empty, errorNotice, field, fill, h, hint, latest, select, table } from "./dom.js";
import { quoted } from "./marks.js";
import { on, open, site, view } from "./state.js";
import { LEVELS, t, typeName } from "./words.js";

export function searchDialog(call) {
  const found = h("div.stack", { "aria-live": "polite" });
  const fetchFound = latest((page) => Promise.all([call("search", { text: text.value, type: type.value, level: level.value, page }),
    view.conversation && !page && !type.value && !level.value ? call("recall", { text: text.value }) : []]));
  let retry = null;
  on("data", () => box.open && retry?.());
  const draw = () => turnTo(0);
  async function turnTo(page) {
    retry = null;
    try {
      await drawPage(page);
    } catch (error) {
      retry = () => turnTo(page);
      fill(found, errorNotice(error.kind === "Unanswered" ? t("The server did not answer; trying again…") : error.message));
    }
  }
  async function drawPage(page) {
    if (!text.value.trim() && !type.value && !level.value) return fill(found, empty(t("Type some text, or choose a type or a level.")));
    const [{ count, messages, before, shown }, related] = await fetchFound(page);
    if (page && !shown.length) return draw();
    const show = (place) => () => {
      box.close();
      open("inspect", place);
    };
    const turn = (label, step, disabled) => button(label, () => turnTo(page + step).then(() => found.querySelector(`[data-step="${step}"]`)?.focus()), "", { disabled, "data-step": step });
    const last = before + shown.length;
    fill(found, !count ? empty(t("No match")) : [
      h("div.bar", h("span.grow", hint(t("{n} match|{n} matches", { n: count }), " · ", t("{n} message|{n} messages", { n: messages }))),
        count > shown.length && [hint(t("{first}–{last} of {count}", { first: before + 1, last, count })), turn(t("‹ Previous"), -1, !page), turn(t("Next ›"), 1, last === count)]),
      table([t("Message"), t("Conversation"), t("Text")], shown.map((each) => [button(`#${each.message}`, show(each)),
        [h("span.words", each.title), hint(h("span.words", { dir: "auto" }, each.speaker))], each.text ? quoted(each) : h("span.words", { dir: "auto" }, each.after)]))],
      related.length > 0 && [h("h3", t("What retrieval finds in this owner's memory")), table([t("Message"), t("Text")], related.map(({ message, text, corrected_by }) =>
        [button(`#${message}`, show({ message })), [h("span.words", { dir: "auto" }, text), corrected_by && hint(t("Message #{id} seems to correct this.", { id: String(corrected_by) }))]]))]);
  }
  const any = (values, named = String) => [["", t("Any")], ...values.map((value) => [value, named(value)])];
  const text = h("input", { type: "search", autofocus: true, maxlength: 500, oninput: debounced(draw, 250) });
  const type = select(any(Object.keys(site.types).sort(), typeName), "", draw, { disabled: view.blind });
  const level = select(any(LEVELS), "", draw, { disabled: view.blind });
  const box = dialog(t("Search the workspace"), h("div.bar", field(t("Text"), text), field(t("Type"), type), field(t("Level"), level)), found);
  draw();
}
