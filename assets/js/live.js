// The Live tab: the requests that go through the proxy, as they arrive.
import { button, card, empty, fill, h, hint, select, table } from "./dom.js";
import { instructions, summary } from "./live-connect.js";
import { ExchangeView } from "./live-exchange.js";
import { badge } from "./marks.js";
import { Refusal } from "./panel.js";
import { plot } from "./plot.js";
import { on, view } from "./state.js";
import { language, t } from "./words.js";

/** @typedef {import("./live-exchange.js").Listed} Listed */

const HUNG_UP = 499;
const PLOT_PAUSE = 3000;

/** @param {Listed} row */
function outcome({ status, is_cut_off }) {
  if (is_cut_off) return h("span.failed", t("The server stopped"));
  if (!status) return h("span.hint", t("Waiting…"));
  return status < 400 ? t("Answered") : h("span.failed", status === HUNG_UP ? t("The client hung up") : t("Error {status}", { status: String(status) }));
}

function when(/** @type {string} */ utc) {
  const time = new Date(`${utc}Z`);
  const isToday = time.toDateString() === new Date().toDateString();
  return time.toLocaleString(language === "zh" ? "zh" : undefined, { timeStyle: "medium", ...(isToday ? {} : { dateStyle: "medium" }) });
}

/** @param {{ root: HTMLElement, call: import("./live-exchange.js").Call, shown: () => boolean, keepDrawn: (events: string, draw: () => unknown) => void }} panel */
export default function live({ root, call, shown, keepDrawn }) {
  const [state, filter, problem, pages, connect] = [h("span.grow"), h("span"), h("div"), h("div.bar"), h("div.stack")];
  const header = [t("Time"), t("Owner"), t("Model"), t("Hidden"), t("Not restored"), t("Time added"), t("Outcome")];
  const frame = table(header, []);
  const body = /** @type {HTMLElement} */ (frame.querySelector("tbody"));
  const [traffic, exposure] = [h("div"), h("div")];
  const exchange = new ExchangeView(call, shown, markOpen);
  const busy = h("div.stack",
    h("section.card.requests", h("div.bar", h("h3", t("Requests")), state, filter), problem, frame, pages), exchange.element,
    h("div.columns", card(t("Traffic"), traffic), card(t("Exposure"), exposure, hint(t("Each request counts with all of its history. What the detector missed is not counted.")))),
    h("details.card", h("summary", t("Connect a client")), connect));
  /** @type {Map<string, HTMLElement>} A row that stays is not made again, so that a click or the focus on it is not lost. */
  let drawn = new Map();
  let [owner, before, seen, owners, plotted, isPlotStale, draws] = [0, 0, "", "", 0, false, 0];

  function markOpen() {
    body.querySelectorAll("tr").forEach((row) => row.setAttribute("aria-current", String(row.dataset.id === String(exchange.opened?.about.id))));
  }

  /** @param {Listed} row */
  function drawRow(row) {
    const hidden = row.hidden.map((count, at) => count > 0 && [badge(`PL${at + 2}`, count.toLocaleString()), " "]);
    const api = { embeddings: t("embeddings"), count_tokens: t("token count") }[row.api];
    const onclick = async () => {
      await exchange.open(row.id);
      markOpen();
      exchange.element.scrollIntoView({ block: "nearest" });
    };
    return h("tr", { "data-id": row.id, onclick },
      h("td", h("button.button.quiet", { type: "button", title: t("Show this request") }, when(row.time))),
      h("td.name", { dir: "auto", title: row.owner }, row.owner), h("td.name", { title: row.model }, row.model, api && h("span.hint", ` ${api}`)),
      h("td", hidden.some(Boolean) ? hidden : h("span.hint", t("Nothing")), row.clear > 0 && h("span.overruled", ` ${t("{n} let through", { n: row.clear })}`),
        row.unread > 0 && h("span.overruled", ` ${t("{n} passed unread", { n: row.unread })}`)),
      h("td.name.failed", { title: row.lost.join(", ") }, row.lost.join(", ")), h("td.number.added", t("{n} ms", { n: Math.ceil(row.added_ms) })), h("td", outcome(row)));
  }

  async function draw() {
    if (view.blind) return;
    const turn = ++draws;
    const pulse = await call("pulse");
    /** @type {{ rows: Listed[], has_more: boolean, owners: [number, string, number][] }} */
    const listing = await call("listing", { owner, before });
    if (turn !== draws) return;
    seen = JSON.stringify(pulse);
    if (!listing.rows.length && (owner || before)) return turnTo(0, 0);
    fill(problem, pulse.problem && h("div.notice.error", t("Traffic is not being recorded."), " ", t(pulse.problem)));
    if (!listing.rows.length) {
      fill(body);
      const waits = Object.keys(pulse.upstreams).length > 0 && empty(summary(pulse), " ", t("Waiting for the first request…"));
      return void fill(root, h("div.stack.connect", problem, card(t("Connect a client"), instructions(pulse)), waits));
    }
    if (!busy.isConnected) {
      frame.before(problem);
      fill(connect, instructions(pulse));
      fill(root, busy);
    }
    fill(state, hint(summary(pulse)));
    if (owners !== (owners = JSON.stringify([owner, listing.owners.map(([id, name]) => [id, name]).sort()]))) {
      fill(filter, select([[0, t("Every owner")], ...listing.owners.map(([id, name]) => [id, name])], owner, (/** @type {string} */ id) => turnTo(Number(id), 0), { "aria-label": t("Owner") }));
    }
    const kept = drawn;
    drawn = new Map(listing.rows.map((row) => [JSON.stringify(row), kept.get(JSON.stringify(row)) ?? drawRow(row)]));
    for (const [key, row] of kept) if (!drawn.has(key)) row.remove();
    [...drawn.values()].forEach((row, at) => body.children[at] === row || body.insertBefore(row, body.children[at] ?? null));
    markOpen();
    fill(pages, before > 0 && button(t("‹ Newest"), () => turnTo(owner, 0)), listing.has_more && button(t("Older ›"), () => turnTo(owner, listing.rows.at(-1)?.id ?? 0)));
    const { opened } = exchange;
    if (opened && !opened.about.status && !opened.about.is_cut_off) await exchange.open(opened.about.id);
    isPlotStale = true;
    await drawPlots();
  }

  /** @returns {Promise<void>} */
  function turnTo(/** @type {number} */ ownerId, /** @type {number} */ olderThan) {
    [owner, before, plotted, frame.scrollTop] = [ownerId, olderThan, 0, 0];
    return draw();
  }

  async function drawPlots() {
    if (!isPlotStale || Date.now() - plotted < PLOT_PAUSE) return;
    [isPlotStale, plotted] = [false, Date.now()];
    const figures = await call("plots", { owner, minutes_west: new Date().getTimezoneOffset() });
    await Promise.all([plot(traffic, figures.traffic), plot(exposure, figures.exposure)]);
  }

  async function follow() {
    try {
      if (shown() && !document.hidden) await (JSON.stringify(await call("pulse")) === seen ? drawPlots() : draw());
    } catch (error) {
      if (!(error instanceof Refusal)) throw error; // The toolbar says what is wrong with the server.
    } finally {
      if (root.isConnected) setTimeout(follow, 1000);
    }
  }

  on("forgotten", () => (plotted = 0));
  keepDrawn("data", draw);
  setTimeout(follow, 1000);
}
