// The card beside a span: what it is, why it was found, and the controls that change it.
import { button, confirmed, fill, h, hint, toast } from "./dom.js";
import { pinned, showOccurrences } from "./editor-dialogs.js";
import { emit, may, open, site, view } from "./state.js";
import { LEVELS, levelName, t, typeName } from "./words.js";

export class SpanCard {
  element = h("div.span-card", { role: "dialog", "aria-label": t("Label"), hidden: true, onkeydown: (event) => this.key(event) });
  filter = h("input", { type: "text", placeholder: t("Type to filter the types"), "aria-label": t("Filter the types"), oninput: () => this.listTypes(0) });
  types = h("div.types", { role: "listbox", "aria-label": t("Type") });
  guideline = hint();
  top = h("div");
  bottom = h("div.bar");
  lastType = "Real Name";

  constructor(editor) {
    this.editor = editor;
    fill(this.element, this.top, this.filter, this.types, this.guideline, this.bottom);
  }

  get isOpen() {
    return !this.element.hidden;
  }

  open() {
    if (!this.editor.range) return;
    this.element.hidden = false;
    this.filter.value = "";
    this.draw();
    this.filter.focus({ preventScroll: true });
  }

  close() {
    if (this.element.contains(document.activeElement)) this.editor.list.scroller.focus({ preventScroll: true });
    this.element.hidden = true;
    fill(this.top);
  }

  draw() {
    const { editor } = this;
    if (!editor.range || !editor.row) return this.close();
    if (!this.isOpen) return;
    const focused = this.element.contains(document.activeElement);
    const { span, range } = editor;
    const act = (step) => () => editor.inTurn(step);
    const nudge = (label, title, edge, step) => button(label, act(() => editor.stretch(edge, step)), "quiet", { title, "aria-label": title });
    fill(this.top,
      h("header", h("b.words", { dir: "auto" }, editor.value), button("✕", () => this.dismiss(), "quiet", { "aria-label": t("Close") })),
      span ? h("p.why", h("b", `${typeName(span.type)} · ${span.level}`), " ", t(span.why), span.score < 1 && ` ${t("Score {score}.", { score: span.score.toFixed(2) })}`)
        : hint(t("Choose a type to label this text.")),
      h("div.levels", LEVELS.map((level) =>
        button([h("b", level), levelName(level)], act(() => editor.setLevel(level)), "", { "data-pl": level, "aria-pressed": String(level === range.level) }))));
    fill(this.bottom,
      span ? button(t("Delete"), act(() => editor.label(null)), "danger") : button(t("Add label"), act(() => this.choose(this.names[this.place])), "primary"),
      button(t("Every occurrence…"), () => this.everywhere()),
      span && may("manage") && !view.blind && button(t("Never hide…"), () => this.neverHide()),
      !view.blind && button(t("Why?"), () => this.leaveFor("detector", { message: editor.id, start: range.start, end: range.end }), "", { title: t("Why was this missed, or found?") }),
      button(t("Forget…"), () => this.leaveFor("memory", { request: { values: [editor.value] } })),
      h("div.bar.tight", h("span.hint", t("Start")), nudge("◂", t("Start earlier"), "start", -1), nudge("▸", t("Start later"), "start", 1),
        h("span.hint", t("End")), nudge("◂", t("End earlier"), "end", -1), nudge("▸", t("End later"), "end", 1)));
    this.listTypes();
    this.follow();
    if (focused && !this.element.contains(document.activeElement)) this.filter.focus({ preventScroll: true });
  }

  /** Stay beside the span, inside the window. */
  follow() {
    const mark = this.isOpen && this.editor.list.element(this.editor.id)?.querySelector("mark.active, mark.draft");
    if (!mark) return;
    const { left, top, bottom } = mark.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = this.element;
    const cell = mark.closest("[data-view]").getBoundingClientRect();
    const fits = bottom + 6 + height < innerHeight || top - 6 - height > 0;
    const y = bottom + 6 + height < innerHeight ? bottom + 6 : fits ? top - 6 - height : innerHeight - height - 8;
    const x = Math.min(fits ? left : cell.right, innerWidth - width - 8);
    Object.assign(this.element.style, { left: `${Math.max(8, x)}px`, top: `${Math.max(8, Math.min(y, innerHeight - height - 8))}px` });
  }

  listTypes(place) {
    const wanted = this.filter.value.trim().toLowerCase();
    const own = this.editor.span?.type ?? this.lastType;
    const called = (name, fits) => [name, typeName(name)].some((each) => fits(each.toLowerCase()));
    const rank = (name) => (!wanted ? (name === own ? 0 : 1) : called(name, (each) => each === wanted) ? 0 : called(name, (each) => each.startsWith(wanted)) ? 1 : 2);
    this.names = [...new Set([own, ...Object.keys(site.types)])].filter((name) => called(name, (each) => each.includes(wanted))).sort((a, b) => rank(a) - rank(b));
    this.place = Math.max(0, Math.min(place ?? 0, this.names.length - 1));
    const explain = (name) => fill(this.guideline, name ? t(site.types[name]?.guideline ?? "") : t("No type has that in its name."));
    fill(this.types, this.names.map((name, index) =>
      h("div", { role: "option", "aria-selected": String(index === this.place), "data-pl": site.types[name]?.level,
        onclick: () => this.editor.inTurn(() => this.choose(name)), onmouseenter: () => explain(name) }, typeName(name))));
    explain(this.names[this.place]);
    this.types.scrollTop = Math.max(0, (this.place - 2) * 26);
  }

  /** A type brings its usual level, unless one was set for this new label or the type stays the same. */
  typed(type) {
    const { span, draft, range } = this.editor;
    const level = draft?.level ?? (type === span?.type ? span.level : (site.types[type]?.level ?? span?.level ?? "PL2"));
    return { start: range.start, end: range.end, type, level };
  }

  async choose(type) {
    if (!type || !this.editor.range) return;
    this.lastType = type;
    this.close();
    await this.editor.label(this.typed(type));
  }

  everywhere() {
    const { editor } = this;
    const like = this.typed((this.isOpen && this.names[this.place]) || editor.span?.type || this.lastType);
    this.close();
    return showOccurrences(editor, editor.value, like);
  }

  /** Deleting a label corrects one place, and the detector may find the words again in the next message. */
  async neverHide() {
    const { value: text, row } = this.editor;
    const lasts = row.role === "system"; // A system prompt is nobody's.
    this.dismiss();
    const warning = [h("p.words.clamped", h("b", text)), h("p", t("These words will go to the cloud in clear, for every owner. Undo does not reach this: take them off the list on the Detector tab, under “Why missed?”.")),
      !lasts && hint(t("The entry is forgotten together with this message. To keep it, put the words under “allow” in policy.toml."))];
    if (!(await confirmed(t("Never hide"), warning, t("Never hide")))) return;
    toast(pinned(await this.editor.call("pin", { text, hide: false, message: lasts ? 0 : row.id }), false));
    await this.editor.goTo(this.editor.id, {}, false);
    emit("labels");
  }

  leaveFor(tab, errand) {
    this.dismiss();
    open(tab, errand);
  }

  dismiss() {
    this.close();
    if (this.editor.draft) this.editor.inTurn(() => this.editor.goTo(this.editor.id, {}, false));
  }

  key(event) {
    const { editor } = this;
    const typing = event.target === this.filter;
    const type = this.names[this.place];
    if (event.isComposing || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") this.dismiss();
    else if (/^[1-4]$/.test(event.key)) editor.inTurn(() => editor.setLevel(`PL${event.key}`));
    else if (event.key === "ArrowDown") this.listTypes(this.place + 1);
    else if (event.key === "ArrowUp") this.listTypes(this.place - 1);
    else if (event.key === "Enter" && typing) editor.inTurn(() => this.choose(type));
    else if (event.key === "Delete" && !this.filter.value) editor.inTurn(() => editor.label(null));
    else return;
    event.preventDefault();
  }
}
