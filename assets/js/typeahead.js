// What a key means depends on the keys before it: after Enter, "a" filters the types and accepts nothing.
// So keys that come while the editor is busy are held back, and pressed again, in order, once it is free.

const TEXT = "input:is([type=text], [type=search], :not([type]))";
const REPEATABLE = /^(.|Enter|Escape|Backspace|Delete|Arrow\w+)$/u;

/** A listener for the capturing phase. `wanted` says which key events are the editor's. */
export function typeahead(editor, wanted) {
  const held = [];
  async function drain() {
    while (held.length) {
      await editor.idle();
      press(held[0]);
      held.shift();
    }
  }
  return (event) => {
    const shortcut = (event.ctrlKey || event.metaKey) && !/^[zy]$/i.test(event.key);
    if (!(editor.busy || held.length) || !event.isTrusted || event.isComposing || shortcut || !REPEATABLE.test(event.key) || !wanted(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!event.repeat && held.push(event) === 1) drain();
  };
}

/** A made-up key event does nothing by itself, so this also does what the browser would have. */
function press({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  const target = document.activeElement;
  if (!target.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, ctrlKey, metaKey, altKey, bubbles: true, cancelable: true }))) return;
  if (key === "Escape") target.closest("dialog")?.close();
  else if (ctrlKey || metaKey) return;
  else if (!target.matches(TEXT)) (key === "Enter" || key === " ") && target.matches("button, input") && target.click();
  else if (key === "Enter") target.form?.requestSubmit();
  else if (key === "Backspace") document.execCommand("delete");
  else if ([...key].length === 1) document.execCommand("insertText", false, key);
}
