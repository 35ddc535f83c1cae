// The editor's keys: one table both runs them and lists them.
import { dialog, h, table } from "./dom.js";
import { showHistory } from "./editor-dialogs.js";
import { badge, typeBadge } from "./marks.js";
import { site } from "./state.js";
import { t } from "./words.js";

const NAMES = { ArrowDown: "↓", ArrowUp: "↑", ArrowRight: "→", ArrowLeft: "←" };

export function keyboard(editor, card, walk, find) {
  async function accept() {
    if (walk.active) return walk.accept();
    await editor.review();
    await editor.stepMessage(1);
  }
  async function replay(action) {
    await editor.replay(action);
    if (action === "undo") await walk.follow();
  }
  const keys = [
    [["j", "ArrowDown"], t("Next message"), () => editor.stepMessage(1)],
    [["k", "ArrowUp"], t("Previous message"), () => editor.stepMessage(-1)],
    [["n", "ArrowRight"], t("Next span, or next word while selecting"), () => editor.stepSpan(1)],
    [["p", "ArrowLeft"], t("Previous span, or previous word while selecting"), () => editor.stepSpan(-1)],
    [["s"], t("Select a word, to add a label"), () => editor.select()],
    [["Shift+ArrowRight"], t("End later"), () => editor.stretch("end", 1)],
    [["Shift+ArrowLeft"], t("End earlier"), () => editor.stretch("end", -1)],
    [["["], t("Start earlier"), () => editor.stretch("start", -1)],
    [["]"], t("Start later"), () => editor.stretch("start", 1)],
    [["Enter"], t("Choose the type: type to filter, then Enter"), () => card.open()],
    [["1", "2", "3", "4"], t("Set the level"), (key) => editor.setLevel(`PL${key}`)],
    [["Delete", "Backspace"], t("Delete the label"), () => editor.label(null)],
    [["e"], t("Label every occurrence"), () => editor.range && card.everywhere()],
    [["a"], t("Accept the message as reviewed, and go on"), accept],
    [["x"], t("Skip the message, in the review queue"), () => walk.skip()],
    [["f"], t("Flag the message"), () => editor.note(editor.row?.flagged ? "unflag" : "flag")],
    [["c"], t("History and comments"), () => editor.row && showHistory(editor)],
    [["u", "Ctrl+z"], t("Undo"), () => replay("undo")],
    [["r", "Ctrl+y", "Ctrl+Z"], t("Redo"), () => replay("redo")],
    [["Escape"], t("Let go of the span"), () => editor.goTo(editor.id, {}, false)],
    [["/"], t("Find text; Escape then selects the match"), find],
    [["?"], t("List the keys"), () => list()],
  ].filter(([, , step]) => step);
  const shown = (key) => h("kbd", key.replace(/Arrow\w+/, (name) => NAMES[name]).replace("Ctrl+Z", "Ctrl+Shift+z"));
  const list = () => dialog(t("Keys"), table([t("Key"), t("Action")], keys.map(([names, action]) => [names.map(shown), action])));

  function press(event) {
    // On many keyboards a bracket takes AltGr or Option.
    const bracket = "[]".includes(event.key) && event.altKey;
    if (event.defaultPrevented || (event.altKey && !bracket) || document.querySelector("dialog[open]")) return;
    const { target } = event;
    if (target.closest("input:not([type=checkbox], [type=radio]), textarea, select, .span-card")) return;
    if (target.closest("button, summary, a") && event.key === "Enter") return;
    if (target.closest("[role=tab], [type=radio]") && event.key.startsWith("Arrow")) return;
    const control = (event.ctrlKey || event.metaKey) && !bracket ? "Ctrl+" : "";
    const name = control + (event.shiftKey && event.key.length > 1 ? "Shift+" : "") + event.key;
    const [, , step] = keys.find(([names]) => names.includes(name)) ?? [];
    if (!step) return;
    event.preventDefault();
    // Holding a key down moves on, but never accepts messages unseen.
    if (event.repeat && step === accept) return;
    editor.list.scroller.focus({ preventScroll: true });
    editor.inTurn(() => step(event.key));
  }
  return { press, list, replay };
}

/** The line above the messages: the guideline of the span under the cursor, or the keys that help where it is. */
export function cursorLine({ span, draft }, canFind = true) {
  const key = (name, action) => h("span.key", h("kbd", name), action);
  if (span) return [typeBadge(span), " ", t(site.types[span.type]?.guideline ?? ""), span.source === "echo" && ` ${t("Labelled elsewhere; accepting the message labels it here.")}`];
  if (draft) return [draft.level && [badge(draft.level), " "], key("Enter", t("choose the type")), key("← →", t("another word")), key("Shift+→", t("longer")), key("Esc", t("cancel"))];
  return [key("j k", t("messages")), key("n p", t("spans")), key("s", t("select a word")), canFind && key("/", t("find")), key("a", t("accept")), key("?", t("all keys"))];
}
