// Connects the label editor to the mouse and the keyboard, for any tab that shows it.
import { selectedIn } from "./boundaries.js";
import { typeahead } from "./typeahead.js";

/**
 * @param {HTMLElement} root
 * @param {any} editor
 * @param {import("./span-card.js").SpanCard} card
 * @param {{ press: (event: KeyboardEvent) => void }} keys
 * @param {() => boolean} inView Whether this editor is the one that keys are meant for.
 * @param {HTMLElement} [finder] A text box whose keys are the editor's too.
 */
export function attach(root, editor, card, keys, inView, finder) {
  /** @param {MouseEvent} event */
  function pointed(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const original = getSelection()?.anchorNode?.parentElement?.closest("[data-view=original]");
    const range = original && root.contains(original) && selectedIn(original);
    const message = /** @type {HTMLElement | null} */ ((range ? original : target).closest?.("article.message"));
    if (event.button || target.closest(".span-card, dialog, button")) return;
    if (!message) return card.isOpen && card.dismiss();
    if (!range && !getSelection()?.isCollapsed) return; // Text in another column is being copied.
    const id = Number(message.dataset.id);
    const clicked = /** @type {any} */ (target.closest("mark[data-twin]"))?.span;
    editor.inTurn(async () => {
      /** @type {{ spans: { start: number, twin: number, type: string }[] }} */
      const { spans } = await editor.list.row(id);
      const span = clicked && spans.find((each) => each.start === clicked.start && each.twin === clicked.twin && (!clicked.type || each.type === clicked.type));
      card.close();
      await (range ? editor.select(id, range, event.altKey) : editor.goTo(id, { span }, false));
      card.open();
    });
  }

  /** @param {MouseEvent} event */
  function light(event) {
    const twin = /** @type {HTMLElement} */ (event.target).closest("mark[data-twin]")?.getAttribute("data-twin");
    root.querySelectorAll("mark.twin").forEach((mark) => mark.classList.remove("twin"));
    if (twin) root.querySelectorAll(`mark[data-twin="${twin}"]`).forEach((mark) => mark.classList.add("twin"));
  }

  const ours = (/** @type {{ target: HTMLElement }} */ { target }) =>
    inView() && (target.closest("dialog, .span-card") || target === finder || !target.closest("input, textarea, select, [role=tab]"));
  root.addEventListener("mouseup", pointed);
  root.addEventListener("mouseover", light);
  addEventListener("scroll", () => card.follow(), true);
  addEventListener("keydown", typeahead(editor, ours), true);
  addEventListener("keydown", (event) => inView() && keys.press(event));
}
