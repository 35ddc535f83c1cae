// The label editor: where the cursor is, and the edits that can be made there.
import { neighbour, slice, snapped, stretched } from "./boundaries.js";
import { toast } from "./dom.js";
import { emit, on } from "./state.js";
import { t } from "./words.js";

const same = (a, b) => a.start === b.start && a.end === b.end && a.type === b.type;
const inOrder = (spans) => spans.toSorted((a, b) => a.start - b.start || b.end - a.end);

export class Editor {
  /** The cursor is on the message `id`, and in it on a `span`, or on a `draft` range that has no label yet. */
  id = null;
  span = null;
  draft = null;
  /** Where the cursor last was in this message, so that it goes on from there after a deletion. */
  last = null;
  busy = 0;
  /** Whether the server has a step of this annotator's to undo, and one to redo. */
  steps = { undo: false, redo: false };
  queue = Promise.resolve();

  /** `moved` is told whenever the cursor or what is under it has changed. `visit` takes it to any message of the workspace. */
  constructor(list, call, moved, visit) {
    Object.assign(this, { list, call, moved, visit });
    on("view", (changes) => ("name" in changes || "blind" in changes) && this.letGo());
    on("forgotten", () => this.letGo());
  }

  letGo() {
    this.span = this.draft = this.last = null;
    this.moved();
  }

  async readSteps() {
    this.steps = await this.call("steps");
    this.moved();
  }

  /** Keys come faster than answers, so each step waits for the one before it. */
  inTurn(step) {
    this.busy++;
    const result = this.queue.then(step).finally(() => this.busy--);
    this.queue = result.catch(() => {});
    return result.then((value) => value);
  }

  async idle() {
    while (this.busy) await this.queue;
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

  /** A row's spans, with the cursor among them. */
  spansToDraw(row) {
    const spans = row.spans.map((span) => (this.isOn(row, span) ? { ...span, look: "active" } : span));
    return row.id === this.id && this.draft ? [...spans, { ...this.draft, look: "draft" }] : spans;
  }

  async goTo(id, { span = null, draft = null } = {}, scroll = true) {
    const left = this.id;
    if (id !== null && !(await this.list.row(id))) return;
    Object.assign(this, { id, span, draft, last: draft ?? span ?? (left === id ? this.last : null) });
    this.list.redraw(left);
    if (left !== id) this.list.redraw(id);
    if (scroll) this.scrollToCursor();
    this.moved();
  }

  scrollToCursor() {
    const element = this.list.element(this.id);
    const tall = element?.offsetHeight > this.list.scroller.clientHeight - 110;
    (element?.querySelector("mark.active, mark.draft") ?? (tall ? element.firstChild : element))?.scrollIntoView({ block: "nearest" });
  }

  /** Put the cursor on the span that has this range, else on the range itself. */
  async goToRange(id, { start, end }, scroll = true) {
    const span = (await this.list.row(id))?.spans.find((each) => each.start === start && each.end === end);
    await this.goTo(id, span ? { span } : start < end ? { draft: { start, end } } : {}, scroll);
  }

  async stepMessage(step) {
    const { ids } = this.list;
    const id = this.id === null ? this.list.top() : ids[ids.indexOf(this.id) + step];
    if (id) await this.goTo(id);
    else if (step > 0) toast(t("That is the last message of this conversation."));
  }

  async stepSpan(step) {
    if (this.draft) return this.goTo(this.id, { draft: { ...this.draft, ...neighbour(this.row.text, this.draft, step) } });
    let id = this.id ?? this.list.top();
    let spans = inOrder((await this.list.row(id))?.spans ?? []);
    const place = this.span ? spans.findIndex((each) => same(each, this.span)) : -1;
    const from = this.last?.start ?? 0;
    let span = place >= 0 ? spans[place + step] : step > 0 ? spans.find(({ start }) => start >= from) : spans.findLast(({ start }) => start < from);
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
    const draft = !range ? neighbour(text, this.range ?? { start: 0, end: this.last?.start ?? 0 }, 1) : exact ? range : snapped(text, range.start, range.end);
    if (draft?.start < draft?.end) await this.goTo(id, { draft: { start: draft.start, end: draft.end } }, !range);
  }

  async stretch(edge, step) {
    if (!this.range) return;
    const moved = stretched(this.row.text, this.range, edge, step);
    if (moved !== this.range) await (this.draft ? this.goTo(this.id, { draft: moved }) : this.label(moved));
  }

  async setLevel(level) {
    if (this.draft) await this.goTo(this.id, { draft: { ...this.draft, level } }, false);
    else if (this.span && (this.span.level !== level || this.span.source === "echo")) await this.label({ ...this.span, level });
  }

  /** Put this span in the place of the one under the cursor. Without one, delete that. */
  async label(span) {
    if (!span && !this.span) return this.goTo(this.id, {}, false);
    await this.commit("label", { ...this.address(), old: this.span, new: span });
    await this.goTo(this.id, { span: span && this.row.spans.find((each) => same(each, span)) }, false);
  }

  /** Accept the labels as they are shown. If they have changed meanwhile, the server refuses and they are shown anew. */
  async review() {
    if (!this.row) return;
    await this.commit("review", { ...this.address(), seen: this.row.spans }).catch(async (error) => {
      await this.list.refresh();
      throw error;
    });
  }

  reopen = () => this.commit("reopen", this.address());

  async note(kind, text) {
    if (this.row) (await this.call("note", { message: this.id, kind, text })).forEach((row) => this.list.put(row));
    emit("labels", { own: true });
  }

  address = () => ({ message: this.id, length: [...this.row.text].length });

  /** Gives the messages that changed. */
  async commit(name, values) {
    const { changed, steps, rows } = await this.call(name, values);
    this.steps = steps;
    rows.forEach((row) => this.list.put(row));
    if (!rows.length) await this.list.refresh();
    emit("labels", { own: true });
    this.moved();
    return changed;
  }

  /** "undo" or "redo" */
  async replay(action) {
    const before = new Map([...this.list.rows].map(([id, { row }]) => [id, row.spans]));
    const changed = await this.commit("replay", { action });
    if (!changed.length) return toast(action === "undo" ? t("There is nothing to undo.") : t("There is nothing to redo."));
    if (changed.length === 1) {
      const [message] = changed;
      const back = this.list.rows.get(message)?.row.spans.find((span) => before.get(message)?.every((old) => !same(old, span)));
      return this.visit({ message, ...back });
    }
    toast(t("Changed {n} message.|Changed {n} messages.", { n: changed.length }));
    await this.goTo(this.id, {}, false);
  }
}
