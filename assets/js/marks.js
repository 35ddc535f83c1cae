// Text with its spans marked. Offsets count code points, as on the server; badges come from CSS, so they are no text.
import { h } from "./dom.js";
import { LEVELS, levelName, t, typeName } from "./words.js";

export const badge = (level, ...label) => h("span.badge", { "data-pl": level }, h("b", level), label.length > 0 && h("span", label));
export const typeBadge = ({ level, type }) => badge(level, typeName(type));
export const legend = () => h("div.legend", LEVELS.map((level) => badge(level, levelName(level))));

/** The text with a `mark` for each span. Inner spans nest; one that crosses another's end goes on in a second mark. */
export function marked(text, spans) {
  const chars = [...text];
  const top = { element: document.createDocumentFragment(), end: chars.length };
  const open = [top];
  const waiting = spans.map((span) => ({ span, start: span.start, end: span.end }));
  const order = (a, b) => b.start - a.start || a.end - b.end;
  waiting.sort(order);
  let done = 0;
  const writeUpTo = (end) => {
    if (end > done) open.at(-1).element.append(chars.slice(done, end).join(""));
    done = Math.max(done, end);
  };
  const closeUpTo = (place) => {
    while (open.length > 1 && open.at(-1).end <= place) {
      writeUpTo(open.at(-1).end);
      open.pop();
    }
    writeUpTo(place);
  };
  while (waiting.length) {
    const { span, start, end } = waiting.pop();
    closeUpTo(start);
    const parent = open.at(-1);
    if (end > parent.end && parent !== top) {
      waiting.push({ span, start: parent.end, end });
      waiting.sort(order);
    }
    const element = mark(span);
    parent.element.append(element);
    open.push({ element, end: Math.min(end, parent.end) });
  }
  closeUpTo(chars.length);
  return top.element;
}

function mark(span, text) {
  const kind = span.lost ? ".lost" : span.look ? `.${span.look}` : span.source === "echo" ? ".echo" : "";
  const title = span.lost ? t("This cannot be restored.") : typeName(span.type);
  return Object.assign(h(`mark${kind}`, { "data-level": span.level, "data-twin": span.twin, title }, text), { span });
}

/** Stretches of a cloud or restored text, as inspector/ui/rows.py gives them. */
export const pieces = (parts) => parts.map((part) => (part.level || part.lost ? mark(part, part.text) : part.text));

/** A range in its context, as `excerpt` in inspector/ui/editor.py gives it. */
export const quoted = ({ before, text, after, level }) =>
  h("span.words", { dir: "auto" }, before, mark(level ? { level } : { look: "found" }, text), after);

export const speakerOf = (row) => row.speaker || { assistant: t("Assistant"), tool: t("Tool"), system: t("System") }[row.role];
