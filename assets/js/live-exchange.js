// One request on the Live tab: what the cloud got and wrote, beside the original and the restored text, with the editor.
import { button, checkbox, dialog, empty, fill, h, hint, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { attach } from "./editor-input.js";
import { cursorLine, keyboard } from "./editor-keys.js";
import { forgetOwner } from "./live-forget.js";
import { marked, pieces, speakerOf, typeBadge } from "./marks.js";
import { MessageList } from "./message-list.js";
import { SpanCard } from "./span-card.js";
import { emit, may, on, setView, view } from "./state.js";
import { t } from "./words.js";

/**
 * As in inspector/service/traffic/live.py and inspector/ui/live.py:
 * @typedef {object} Listed
 * @property {number} id
 * @property {string} time
 * @property {string} owner
 * @property {string} api
 * @property {string} model
 * @property {number} status
 * @property {boolean} is_cut_off
 * @property {number} added_ms
 * @property {number[]} hidden
 * @property {number} clear
 * @property {number} unread
 * @property {string[]} lost
 *
 * @typedef {{ about: Listed, owner_id: number, conversation: number, outline: number[][], replies: number[], missing: number, has_bodies: boolean }} Opened
 * @typedef {{ text: string, level?: string, lost?: boolean }} Piece
 * @typedef {{ cloud: Piece[], restored: Piece[], swapped: number[][] }} AsSent
 * @typedef {{ start: number, end: number, type: string, level: string }} Span
 * @typedef {{ id: number, role: string, text: string, spans: Span[] }} Row
 * @typedef {(name: string, values?: object) => Promise<any>} Call
 */

export class ExchangeView {
  element = h("section.stack.exchange", { hidden: true, "aria-label": t("The request") });
  /** @type {Opened | null} */
  opened = null;
  /** @type {Map<number, AsSent>} */
  #sent = new Map();
  #turn = 0;
  #call;
  #list;
  #editor;
  #card;
  #head = h("div.stack");
  #cursor = h("p.cursor", { "aria-live": "polite" });
  #titles = {
    original: [t("Original"), t("Select text to label it; the next request follows")],
    cloud: [t("What the cloud got and wrote"), t("As it was then")],
    restored: [t("Restored"), t("The reply as the client got it")],
  };
  #scroller = h("div.messages", { tabindex: 0, role: "region", "aria-label": t("Messages") },
    h("div.three.titles", Object.values(this.#titles).map(([title, about]) => h("div", h("b", title), h("span.hint", about)))));

  /**
   * @param {Call} call
   * @param {() => boolean} shown
   * @param {() => void} closed
   */
  constructor(call, shown, closed) {
    this.#call = call;
    this.closed = closed;
    const list = (this.#list = new MessageList(this.#scroller, (/** @type {number[]} */ ids) => this.#rows(ids), (/** @type {Row} */ row) => this.#draw(row)));
    const editorsCall = (/** @type {string} */ name, /** @type {any} */ values) => (name === "next_with_spans" ? this.#nextWithSpans(values) : call(name, values));
    const moved = () => (this.#card.draw(), fill(this.#cursor, cursorLine(editor, false)));
    const visit = (/** @type {{ message: number, start: number, end: number }} */ to) =>
      (list.ids.includes(to.message) ? editor.goToRange(to.message, to) : toast(t("That changed a message outside this request.")));
    /** @type {any} */
    const editor = (this.#editor = new Editor(list, editorsCall, moved, visit));
    this.#card = new SpanCard(editor);
    this.keys = keyboard(editor, this.#card, { skip() {}, follow() {} }, null);
    attach(this.element, editor, this.#card, this.keys, () => shown() && Boolean(this.opened?.outline.length));
    fill(this.element, this.#head, this.#cursor, this.#scroller, this.#card.element);
    on("labels", () => this.opened && shown() && list.refresh());
    on("forgotten", () => this.close());
    on("view", () => (view.blind || (this.opened?.outline.length && this.opened.conversation !== view.conversation)) && this.close());
  }

  close() {
    this.#turn++;
    this.opened = null;
    this.element.hidden = true;
    this.#card.close();
    this.#list.reset([]);
    this.#sent.clear();
    fill(this.#head);
    this.closed();
  }

  /** Show a request, or show it again once its reply has come. */
  async open(/** @type {number} */ id) {
    const turn = ++this.#turn;
    /** @type {Opened} */
    const opened = await this.#call("opened", { id });
    if (turn !== this.#turn) return;
    const isSame = this.opened?.about.id === id && String(this.opened.outline) === String(opened.outline);
    this.opened = opened;
    this.element.hidden = false;
    this.#scroller.hidden = this.#cursor.hidden = !opened.outline.length;
    this.#drawHead(opened);
    if (!opened.outline.length) return this.#list.reset([]);
    setView({ conversation: opened.conversation });
    emit("poll");
    if (isSame) return this.#list.refresh();
    this.#card.close();
    this.#list.reset(opened.outline);
    await this.#editor.goTo(null);
    // The rest is history, which earlier requests have shown.
    const [newest] = opened.outline.at(-opened.replies.length - 1) ?? opened.outline[0];
    await this.#list.row(newest);
    if (turn === this.#turn) this.#list.center(newest);
  }

  /** @param {Opened} opened */
  #drawHead({ about, owner_id, outline, missing, has_bodies }) {
    fill(this.#head,
      h("div.bar", h("h3.words", t("Request {id}, from {owner}", { id: String(about.id), owner: about.owner })), h("span.grow"),
        outline.length > 0 && button(t("Undo"), () => this.#editor.inTurn(() => this.keys.replay("undo"))),
        has_bodies && button(t("Exact bodies…"), () => this.#showBodies(about.id)),
        may("manage") && button(t("Forget this owner…"), () => forgetOwner(this.#call, owner_id)),
        button("✕", () => this.close(), "quiet", { "aria-label": t("Close") })),
      about.unread > 0 && h("div.notice.warning", t("{n} image, sound or file went to the cloud unread, as the policy allows.|{n} images, sounds or files went to the cloud unread, as the policy allows.", { n: about.unread })),
      about.lost.length > 0 && hint(t("The reply has placeholders that this request did not send, so they were left:"), " ", h("b.words", about.lost.join(", "))),
      missing > 0 && (outline.length ? hint : empty)(t("{n} text was not recorded, or has been forgotten since.|{n} texts were not recorded, or have been forgotten since.", { n: missing })));
  }

  async #showBodies(/** @type {number} */ id) {
    const [request, reply, isShortened] = await this.#call("bodies", { id });
    const [got, wrote] = [request, reply].map((text) => h("pre.code.words", { tabindex: 0 }, text));
    const indent = (/** @type {boolean} */ wanted) => [fill(got, wanted ? indented(request) : request), fill(wrote, wanted ? indented(reply) : reply)];
    dialog(t("Exact bodies"), isShortened && hint(t("Only the beginning is shown.")), checkbox(t("Indent"), false, indent),
      h("h3", t("What the cloud got")), got, reply && [h("h3", t("What the cloud wrote")), wrote]);
  }

  async #rows(/** @type {number[]} */ ids) {
    const { opened } = this;
    /** @type {[Row[], Record<string, AsSent>]} */
    const [rows, sent] = await Promise.all([this.#call("rows", { ids }), this.#call("as_sent", { id: opened?.about.id, ids })]);
    if (opened?.about.id !== this.opened?.about.id) return [];
    for (const [id, each] of Object.entries(sent)) this.#sent.set(Number(id), each);
    return rows.filter(({ id }) => id in sent).sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
  }

  async #nextWithSpans(/** @type {{ after: number, step: number }} */ { after, step }) {
    const { ids } = this.#list;
    for (let at = ids.indexOf(after) + step; ids[at]; at += step) if ((await this.#list.row(ids[at]))?.spans.length) return ids[at];
    return null;
  }

  /** @param {Row} row */
  #draw(row) {
    const { cloud, restored, swapped } = /** @type {AsSent} */ (this.#sent.get(row.id));
    const isReply = this.opened?.replies.includes(row.id);
    const wentInClear = (/** @type {Span} */ span) => span.level !== "PL1" && !swapped.some(([start, end]) => start < span.end && span.start < end);
    const clear = new Map(row.spans.filter((span) => !isReply && wentInClear(span)).map((span) => [span.type + span.level, span]));
    const column = (/** @type {"original" | "cloud" | "restored"} */ name, /** @type {unknown} */ content) =>
      h("div.words", { "data-view": name, "data-title": this.#titles[name][0], dir: "auto" }, content);
    const lost = isReply ? (this.opened?.about.lost ?? []) : [];
    return h(`article.message${row.id === this.#editor.id ? ".here" : ""}`, { "data-id": row.id, "data-role": row.role, "data-reply": isReply },
      h("header", h("b", { dir: "auto" }, speakerOf(row)), h("span", isReply ? t("the cloud's reply") : t("sent")),
        clear.size > 0 && [h("span.overruled", t("Went in clear in this request:")), [...clear.values()].map(typeBadge)]),
      h("div.three", column("original", marked(row.text, this.#editor.spansToDraw(row))), column("cloud", pieces(cloud)),
        column("restored", pieces(restored.flatMap((piece) => withLost(piece, lost))))));
  }
}

function indented(/** @type {string} */ text) {
  try {
    return JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    return text; // A stream is many events.
  }
}

/**
 * @param {Piece} piece
 * @param {string[]} lost
 * @returns {Piece[]}
 */
function withLost(piece, [first, ...others]) {
  if (piece.level || !first) return [piece];
  return piece.text.split(first).flatMap((text, at) => [...(at ? [{ text: first, lost: true }] : []), ...withLost({ text }, others)]);
}
