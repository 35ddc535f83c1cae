// Working through the review queue in the editor: a banner says why this message came up, and accepting brings the next.
import { button, fill, h, toast } from "./dom.js";
import { progress, reasonList } from "./reasons.js";
import { on, open, site } from "./state.js";
import { t } from "./words.js";

export class QueueWalk {
  element = h("section.card.walk", { hidden: true, "aria-label": t("Review queue") });

  constructor(editor, card) {
    Object.assign(this, { editor, card });
    on("view", (changes) => ("name" in changes || "blind" in changes) && this.leave());
    on("forgotten", () => this.leave());
  }

  get active() {
    return !this.element.hidden;
  }

  /** Go through the messages that have the reason `only`, if one is given, beginning with `wanted`. */
  start({ only = "", wanted = null }) {
    Object.assign(this, { only, passed: new Set() });
    return this.show(wanted);
  }

  async show(wanted = null) {
    const { editor } = this;
    const { entry, ...counts } = await editor.call("next_in_queue", { only: this.only, skipped: [...this.passed], wanted });
    if (!entry) {
      this.leave();
      toast(t("You have reached the end of the queue."));
      return open("review");
    }
    this.id = entry.message;
    const [first] = entry.reasons;
    if (first?.instead in site.types) this.card.lastType = first.instead;
    const act = (step) => () => editor.inTurn(step);
    this.element.hidden = false;
    await editor.visit({ ...first, message: this.id });
    fill(this.element,
      h("div.bar", h("h3", t("Review queue: message #{id}", { id: String(this.id) })), progress(counts), h("span.grow"),
        button([t("Accept and go on"), " ", h("kbd", "a")], act(() => this.accept()), "primary"),
        button([t("Skip"), " ", h("kbd", "x")], act(() => this.skip())),
        button(t("Leave the queue"), () => this.leave())),
      reasonList(entry));
    editor.list.center(this.id);
    editor.scrollToCursor();
  }

  /** Accepting a neighbour of the queue's message leads back to that message. So does having no message, in another conversation. */
  async accept() {
    if (!this.editor.row) {
      toast(t("Nothing was accepted. This is the queue's message again."));
      return this.show(this.id);
    }
    await this.editor.review();
    this.passed.add(this.editor.id);
    await this.show(this.passed.has(this.id) ? null : this.id);
  }

  async skip() {
    if (!this.active) return;
    this.passed.add(this.id);
    await this.show();
  }

  /** After an undo, the message that it reached is the queue's again. */
  async follow() {
    if (this.active && this.passed.delete(this.editor.id)) await this.show(this.editor.id);
  }

  leave() {
    this.element.hidden = true;
    fill(this.element);
  }
}
