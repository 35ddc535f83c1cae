// The three columns. Only the blocks of messages near the viewport are fetched and drawn.
import { fill, h } from "./dom.js";

const BLOCK_MESSAGES = 20;
const BLOCK_CHARACTERS = 20000;

export class MessageList {
  /** `fetchRows` takes ids; `drawRow` makes an element of a row. */
  constructor(scroller, fetchRows, drawRow) {
    Object.assign(this, { scroller, fetchRows, drawRow, ids: [], blocks: [], clock: 0 });
    this.body = scroller.appendChild(h("div"));
    this.watcher = new IntersectionObserver((entries) => {
      if (scroller.offsetParent === null) return;
      for (const { target, isIntersecting } of entries) isIntersecting ? (target.block.loading ??= this.load(target.block)) : this.unload(target.block);
    }, { root: scroller, rootMargin: "600px" });
  }

  /** Start again with these [id, length] pairs. */
  reset(outline) {
    this.watcher.disconnect();
    this.ids = outline.map(([id]) => id);
    this.blocks = [];
    this.blockOf = new Map();
    this.rows = new Map();
    let block;
    for (const [id, length] of outline) {
      if (!block || block.ids.length >= BLOCK_MESSAGES || block.length > BLOCK_CHARACTERS) {
        block = { ids: [], length: 0, element: h("div") };
        block.element.block = block;
        this.blocks.push(block);
      }
      block.ids.push(id);
      block.length += length;
      this.blockOf.set(id, block);
    }
    for (const { element, ids, length } of this.blocks) {
      element.style.height = `${ids.length * 80 + length / 2}px`;
      this.watcher.observe(element);
    }
    fill(this.body, this.blocks.map(({ element }) => element));
  }

  async load(block) {
    const asked = ++this.clock;
    block.missed = false;
    const rows = await this.fetchRows(block.ids).catch((error) => {
      Object.assign(block, { loading: null, missed: true });
      throw error;
    });
    if (!block.loading || !block.element.isConnected) return;
    for (const row of rows) this.put(row, asked);
    block.element.style.height = "";
  }

  unload(block) {
    if (!block.loading || block.ids.includes(this.pinned)) return;
    if (block.element.firstChild) block.element.style.height = `${block.element.offsetHeight}px`;
    block.loading = null;
    block.ids.forEach((id) => this.rows.delete(id));
    fill(block.element);
  }

  /** Show a row, unless it is unchanged or was asked for before the one that is shown. */
  put(row, asked = ++this.clock) {
    const old = this.rows.get(row.id);
    const block = this.blockOf.get(row.id);
    const json = JSON.stringify(row);
    if (!block?.loading || old?.asked > asked) return;
    if (old?.json === json) return void (old.asked = asked);
    const element = this.drawRow(row);
    old ? old.element.replaceWith(element) : block.element.append(element);
    this.rows.set(row.id, { row, json, asked, element });
  }

  redraw(id) {
    const entry = this.rows?.get(id);
    if (!entry) return;
    const element = this.drawRow(entry.row);
    entry.element.replaceWith(element);
    entry.element = element;
  }

  refresh() {
    return Promise.all(this.blocks.filter((block) => block.loading || block.missed).map((block) => (block.loading = this.load(block))));
  }

  /** A message's row, fetched if need be. It stays drawn until another is asked for. */
  async row(id) {
    const block = this.blockOf.get(id);
    if (!block) return null;
    this.pinned = id;
    if (!this.rows.has(id)) await (block.loading ??= this.load(block));
    return this.rows.get(id)?.row;
  }

  element = (id) => this.rows.get(id)?.element;

  /** Scroll the list alone, so that the page stays where it is. */
  center(id) {
    const [message, frame] = [this.element(id), this.scroller].map((element) => element?.getBoundingClientRect());
    if (message) this.scroller.scrollTop += message.top - frame.top - Math.max(50, (frame.height - message.height) / 2);
  }

  /** The first message that is in view. */
  top() {
    const edge = this.scroller.getBoundingClientRect().top + 60;
    const visible = [...this.rows.values()].filter(({ element }) => element.getBoundingClientRect().bottom > edge);
    return visible.length ? Math.min(...visible.map(({ row }) => row.id)) : this.ids[0];
  }
}
