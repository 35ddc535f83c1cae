// Says so above a panel while what it shows may not match the controls: its refresh is slow, or has failed.
import { button, fill, h } from "./dom.js";
import { emit } from "./state.js";
import { t } from "./words.js";

const SLOW = 2000;
/** A draw makes its next call within this many milliseconds of the last one's answer. */
const BETWEEN_CALLS = 60;

export class Freshness {
  element = h("div.mpi.freshness", { hidden: true });
  waiting = 0;
  failed = false;
  drawing = false;
  slow = 0;
  ending = 0;

  /** @param {HTMLElement} root The panel, which is dimmed meanwhile. */
  constructor(root) {
    this.root = root;
  }

  /** The panel begins to draw all that it shows. */
  begin() {
    [this.failed, this.drawing] = [false, true];
    clearTimeout(this.slow);
    this.slow = window.setTimeout(() => this.element.hidden && this.show(h("div.notice.busy", { role: "status" }, t("Refreshing this view…"))), SLOW);
    this.endIfQuiet();
  }

  /**
   * A draw lasts until the panel's calls are answered. Its own promise will not do: one that is overtaken never settles.
   * @template T
   * @param {Promise<T>} answer
   */
  follow(answer) {
    this.waiting++;
    return answer.finally(() => {
      this.waiting--;
      this.endIfQuiet();
    });
  }

  /** @param {string} reason */
  fail(reason) {
    this.failed = true;
    clearTimeout(this.slow);
    const said = `${t("This view could not be refreshed, so it may be out of date.")} ${reason}`;
    if (this.element.querySelector("span")?.textContent === said) return;
    this.show(h("div.notice.warning", { role: "alert" }, h("span.grow", said), button(t("Try again"), () => emit("relist"))));
  }

  endIfQuiet() {
    clearTimeout(this.ending);
    this.ending = window.setTimeout(() => {
      if (this.waiting || this.failed || !this.drawing) return;
      this.drawing = false;
      clearTimeout(this.slow);
      this.show(null);
    }, BETWEEN_CALLS);
  }

  /** @param {HTMLElement | null} notice */
  show(notice) {
    fill(this.element, notice).hidden = !notice;
    this.root.classList.toggle("outdated", notice !== null);
  }
}
