// The editor's two dialogs: every occurrence of a value, and a message's history.
import { button, choice, dialog, empty, fill, h, hint, table, toast } from "./dom.js";
import { quoted, typeBadge } from "./marks.js";
import { t } from "./words.js";

export async function showOccurrences(editor, value, like) {
  const found = h("div");
  async function show(scope) {
    const { count, shown } = await editor.call("occurrences", { value, scope });
    const commit = (span) => () => editor.inTurn(async () => {
      const n = (await editor.commit("label_all", { value, scope, like: span })).length;
      box.close();
      await editor.goTo(editor.id, {}, false);
      toast(t("Changed {n} message. One undo takes it back.|Changed {n} messages. One undo takes it back.", { n }));
    });
    const all = button(t("Label {n} as {type}, {level}", { n: count, type: like.type, level: like.level }), commit(like), "primary");
    fill(found, !count ? empty(t("It stands nowhere as a word of two or more characters.")) : [
      table([t("Message"), t("Occurrence")], shown.map((each) => [`#${each.message}`, quoted(each)])),
      count > shown.length && hint(t("And {n} more.", { n: count - shown.length })),
      h("div.bar.end", button(t("Remove their labels"), commit(null)), all)]);
    if (!box.querySelector("input:focus") || !count) (count ? all : box.querySelector("input:checked")).focus();
  }
  const scopes = [["conversation", t("This conversation")], ["workspace", t("Whole workspace")]];
  const where = choice(t("Look in"), scopes, "conversation", (scope) => editor.inTurn(() => show(scope)));
  const box = dialog(t("Every occurrence"), h("div.bar", where, hint(h("kbd", "w"), t("switches"))), found);
  box.addEventListener("keydown", (event) => event.key === "w" && where.querySelector("input:not(:checked)").click());
  await show("conversation");
}

export const authorOf = ({ kind, author }) =>
  ({ detector: t("Detector ({author})", { author }), imported: t("Imported labels"), adjudicated: t("Adjudicated by {author}", { author }) })[kind] ?? author;

const actionName = (action) =>
  ({ add: t("Added a label"), change: t("Changed a label"), delete: t("Deleted a label"), review: t("Marked reviewed"), reopen: t("Took back the review"),
    undo: t("Undid an edit"), redo: t("Redid an edit"), "every occurrence": t("Changed every occurrence"), detect: t("Detected"), import: t("Imported"), list: t("Applied the lists of words"), adjudicate: t("Adjudicated") })[action] ?? action;

export async function showHistory(editor) {
  const events = h("div");
  const change = (sign) => ({ text, type, level }) => h("div", sign, " ", typeBadge({ level, type }), " ", h("span.words", { dir: "auto" }, text));
  const what = (entry) =>
    ({ comment: h("span.words", entry.text), flag: t("Flagged"), unflag: t("Flag removed") })[entry.kind] ??
    [h("div.hint", actionName(entry.action)), entry.added.map(change("+")), entry.removed.map(change("−"))];
  async function show() {
    const entries = await editor.call("history", { message: editor.id });
    fill(events, entries.length ? table([t("When"), t("Who"), t("What")], entries.map((each) => [new Date(each.time).toLocaleString(), authorOf(each), what(each)]))
      : empty(t("Nothing has happened to this message yet.")));
    events.firstChild.scrollTop = events.firstChild.scrollHeight;
  }
  const text = h("input.grow", { placeholder: t("Add a comment"), "aria-label": t("Comment"), maxlength: 5000, required: true, autofocus: true });
  function onsubmit(event) {
    event.preventDefault();
    editor.inTurn(async () => {
      if (text.value.trim()) await editor.note("comment", text.value);
      text.value = "";
      await show();
    });
  }
  dialog(t("History of message #{id}", { id: String(editor.id) }), events, h("form.bar", { onsubmit }, text, h("button.button.primary", t("Comment"))));
  await show();
}

/** What became of words that were put on a list, from the server's answer. */
export const pinned = ({ messages: n, still_hidden: left }, hide) =>
  left.length ? t("Never hide is set, but the words stay hidden inside a longer label in {ids}. Change that label to release them.", { ids: left.slice(0, 8).map((id) => `#${id}`).join(", ") + (left.length > 8 ? ", …" : "") })
    : hide ? t("Hidden in {n} message, and in all that come.|Hidden in {n} messages, and in all that come.", { n })
    : t("Left in clear in {n} message, and in all that come.|Left in clear in {n} messages, and in all that come.", { n });
