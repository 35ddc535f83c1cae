// The editor's keys: one table both runs them and lists them.
import { dialog, h, table } from "./dom.js";
import { showHistory } from "./editor-dialogs.js";
import { t } from "./words.js";

const NAMES = { ArrowDown: "↓", ArrowUp: "↑", ArrowRight: "→", ArrowLeft: "←" };

export function keyboard(editor, card, find) {
  async function accept() {
    await editor.review(true);
    await editor.stepMessage(1);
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
    [["f"], t("Flag the message"), () => editor.note(editor.row?.flagged ? "unflag" : "flag")],
    [["c"], t("History and comments"), () => editor.row && showHistory(editor)],
    [["u", "Ctrl+z"], t("Undo"), () => editor.replay("undo")],
    [["r", "Ctrl+y", "Ctrl+Z"], t("Redo"), () => editor.replay("redo")],
    [["Escape"], t("Let go of the span"), () => editor.goTo(editor.id, {}, false)],
    [["/"], t("Find text"), find],
    [["?"], t("List the keys"), () => list()],
  ];
  const shown = (key) => h("kbd", key.replace(/Arrow\w+/, (name) => NAMES[name]).replace("Ctrl+Z", "Ctrl+Shift+z"));
  const list = () => dialog(t("Keys"), table([t("Key"), t("Action")], keys.map(([names, action]) => [names.map(shown), action])));

  function press(event) {
    if (event.defaultPrevented || event.altKey || document.querySelector("dialog[open]")) return;
    const { target } = event;
    if (target.closest("input:not([type=checkbox]), textarea, select, .span-card")) return;
    if (target.closest("button, summary, a") && event.key === "Enter") return;
    if (target.closest("[role=tab]") && event.key.startsWith("Arrow")) return;
    const control = event.ctrlKey || event.metaKey ? "Ctrl+" : "";
    const name = control + (event.shiftKey && event.key.length > 1 ? "Shift+" : "") + event.key;
    const [, , step] = keys.find(([names]) => names.includes(name)) ?? [];
    if (!step) return;
    event.preventDefault();
    editor.list.scroller.focus({ preventScroll: true });
    editor.inTurn(() => step(event.key));
  }
  return { press, list };
}
