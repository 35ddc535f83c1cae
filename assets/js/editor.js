// The label editor: where the cursor is, and the edits that can be made there.
import { neighbour, slice, snapped, stretched } from "./boundaries.js";
import { toast } from "./dom.js";
import { emit, on } from "./state.js";
import { t } from "./words.js";

const same = (a, b) => a.start === b.start && a.end === b.end && a.type === b.type;
export const inOrder = (spans) => spans.toSorted((a, b) => a.start - b.start || b.end - a.end);

export class Editor {
  /** The cursor is on the message `id`, and in it on a `span`, or on a `draft` range that has no label yet. */
  id = null;
  span = null;
  draft = null;
  undone = [];
  done = [];
  queue = Promise.resolve();

  /** `moved` is told whenever the cursor or what is under it has changed. */
  constructor(list, call, moved) {
    Object.assign(this, { list, call, moved });
    on("view", (changes) => ("name" in changes || "blind" in changes) && this.forgetSteps());
    on("forgotten", () => this.forgetSteps());
  }

  forgetSteps() {
    this.done = [];
    this.undone = [];
  }

  /** Keys come faster than answers, so each step waits for the one before it. */
  inTurn(step) {
    const result = this.queue.then(step);
    this.queue = result.catch(() => {});
    return result.then((value) => value);
  }

  get row() {
    return this.list.rows.get(this.id)?.row;
  }

  get range() {
    return this.draft ?? this.span;
  }

  get value() {
    return slice(this.row.text, this.range);
  }

  isOn = (row, span) => row.id === this.id && this.span && same(span, this.span);

  async goTo(id, { span = null, draft = null } = {}, scroll = true) {
    const left = this.id;
    if (id !== null && !(await this.list.row(id))) return;
    Object.assign(this, { id, span, draft });
    this.list.redraw(left);
    if (left !== id) this.list.redraw(id);
    const element = this.list.element(id);
    if (scroll) (element?.querySelector("mark.active, mark.draft") ?? element)?.scrollIntoView({ block: "nearest" });
    this.moved();
  }

  async stepMessage(step) {
    const { ids } = this.list;
    const id = this.id === null ? this.list.top() : ids[ids.indexOf(this.id) + step];
    if (id) await this.goTo(id);
  }

  async stepSpan(step) {
    if (this.draft) return this.goTo(this.id, { draft: { ...this.draft, ...neighbour(this.row.text, this.draft, step) } });
    let id = this.id ?? this.list.top();
    let spans = inOrder((await this.list.row(id))?.spans ?? []);
    const place = this.span ? spans.findIndex((each) => same(each, this.span)) : step > 0 ? -1 : 0;
    let span = spans[place + step];
    if (!span) {
      id = await this.call("next_with_spans", { after: id, step });
      if (!id) return toast(t("There are no more spans in that direction."));
      spans = inOrder((await this.list.row(id)).spans);
      span = spans.at(step > 0 ? 0 : -1);
    }
    await this.goTo(id, { span });
  }

  /** Begin a new label on a range, or on the word after the cursor. */
  async select(id = this.id ?? this.list.top(), range = null, exact = false) {
    const { text } = await this.list.row(id);
    const draft = !range ? neighbour(text, this.span ?? { start: 0, end: 0 }, 1) : exact ? range : snapped(text, range.start, range.end);
    if (draft?.start < draft?.end) await this.goTo(id, { draft: { start: draft.start, end: draft.end } }, !range);
  }

  async stretch(edge, step) {
    if (!this.range) return;
    const moved = stretched(this.row.text, this.range, edge, step);
    await (this.draft ? this.goTo(this.id, { draft: moved }) : this.label(moved));
  }

  async setLevel(level) {
    if (this.draft) await this.goTo(this.id, { draft: { ...this.draft, level } }, false);
    else if (this.span) await this.label({ ...this.span, level });
  }

  /** Put this span in the place of the one under the cursor. Without one, delete that. */
  async label(span) {
    if (!span && !this.span) return;
    await this.commit("label", { ...this.address(), old: this.span, new: span });
    await this.goTo(this.id, { span: span && this.row.spans.find((each) => same(each, span)) }, false);
  }

  async review(reviewed) {
    if (this.row) await this.commit("review", { ...this.address(), reviewed });
  }

  async note(kind, text) {
    if (this.row) (await this.call("note", { message: this.id, kind, text })).forEach((row) => this.list.put(row));
    emit("labels", { own: true });
  }

  address = () => ({ message: this.id, length: [...this.row.text].length });

  async commit(name, values, steps = this.done) {
    const { undo, rows } = await this.call(name, values);
    if (undo.length) steps.push(undo);
    if (name !== "replay") this.undone = [];
    rows.forEach((row) => this.list.put(row));
    if (!rows.length) await this.list.refresh();
    emit("labels", { own: true });
    this.moved();
    return undo.length;
  }

  /** "undo" or "redo" */
  async replay(action) {
    const [from, to] = action === "undo" ? [this.done, this.undone] : [this.undone, this.done];
    const edits = from.at(-1);
    if (!edits) return;
    await this.commit("replay", { edits, action }, to);
    from.pop();
    await this.goTo(this.list.blockOf.has(edits[0].message_id) ? edits[0].message_id : this.id);
  }
}
