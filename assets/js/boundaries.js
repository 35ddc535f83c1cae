// Where a span may start and end. All offsets count code points.

const LETTER = /[\p{L}\p{N}\p{M}]/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
const graphemes = new Intl.Segmenter(undefined, { granularity: "grapheme" });

let known = {};

/** The [start, end] of each word, of each character in scripts without spaces, and of each sign or emoji. */
function units(text) {
  if (known.text === text) return known.found;
  const found = [];
  known = { text, found };
  let place = 0;
  let inWord = false;
  for (const { segment } of graphemes.segment(text)) {
    const end = place + [...segment].length;
    const letter = LETTER.test([...segment][0]) && !UNSPACED.test(segment);
    if (letter && inWord) found.at(-1)[1] = end;
    else if (segment.trim()) found.push([place, end]);
    [place, inWord] = [end, letter];
  }
  return found;
}

/** A range grown to whole units, without the space around it; null if it holds only space. */
export function snapped(text, start, end) {
  const touched = units(text).filter(([first, last]) => first < end && start < last);
  return touched.length ? { start: touched[0][0], end: touched.at(-1)[1] } : null;
}

/** The span with its "start" or "end" one unit further in that direction, if it can go there. */
export function stretched(text, span, edge, step) {
  const places = units(text).map((unit) => unit[edge === "start" ? 0 : 1]);
  const place = step > 0 ? places.find((each) => each > span[edge]) : places.findLast((each) => each < span[edge]);
  const moved = { ...span, [edge]: place };
  return moved.start < moved.end ? moved : span;
}

/** The unit after or before a range. */
export function neighbour(text, range, step) {
  const all = units(text);
  const unit = step > 0 ? all.find(([first]) => first >= range.end) : all.findLast(([, last]) => last <= range.start);
  return unit ? { start: unit[0], end: unit[1] } : range;
}

/** What the user has selected of an element's text. */
export function selectedIn(element) {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(element)) return null;
  const range = selection.getRangeAt(0);
  const offset = (node, place, otherwise) => {
    if (!element.contains(node)) return otherwise;
    const before = new Range();
    before.setStart(element, 0);
    before.setEnd(node, place);
    return [...before.toString()].length;
  };
  return { start: offset(range.startContainer, range.startOffset, 0), end: offset(range.endContainer, range.endOffset, [...element.textContent].length) };
}

export const slice = (text, { start, end }) => [...text].slice(start, end).join("");
