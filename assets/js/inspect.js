// The Inspect tab: three aligned columns, with the label editor on the first.
import { blindSwitch } from "./blind.js";
import { snapped } from "./boundaries.js";
import { button, debounced, empty, fill, h } from "./dom.js";
import { Editor } from "./editor.js";
import { authorOf, showHistory } from "./editor-dialogs.js";
import { attach } from "./editor-input.js";
import { cursorLine, keyboard } from "./editor-keys.js";
import { legend, marked, pieces, speakerOf } from "./marks.js";
import { MessageList } from "./message-list.js";
import { unlessUnanswered } from "./panel.js";
import { QueueWalk } from "./queue-walk.js";
import { SpanCard } from "./span-card.js";
import { on, open, setView, view } from "./state.js";
import { replyRestorer, summary } from "./summary.js";
import { t } from "./words.js";

const overruledBy = (set) =>
  set.kind === "list" ? t("The cloud's view follows the lists of words to hide always or never")
    : set.kind === "person" ? t("The cloud's view also hides what {author} labelled", set) : t("The cloud's view follows: {author}", { author: authorOf(set) });

export default function inspect({ root, call, shown, keepDrawn, onErrand }) {
  const titles = {
    original: [t("Original"), t("Select text to label it; click a span to change it")],
    cloud: [t("What the cloud sees"), t("All that would leave this machine")],
    restored: [t("Restored"), t("From the cloud's text and the vault alone")],
  };
  const scroller = h("div.messages", { tabindex: 0, role: "region", "aria-label": t("Messages") },
    h("div.three.titles", Object.values(titles).map(([title, about]) => h("div", h("b", title), h("span.hint", about)))));
  const list = new MessageList(scroller, (ids) => call("rows", { ids }), drawRow);
  const editor = new Editor(list, call, () => {
    card.draw();
    fill(cursor, cursorLine(editor));
    undo.disabled = !editor.steps.undo;
    redo.disabled = !editor.steps.redo;
  }, visit);
  const card = new SpanCard(editor);
  const walk = new QueueWalk(editor, card);
  const cursor = h("p.cursor", { "aria-live": "polite" });
  const act = (step) => () => editor.inTurn(step);
  const undo = button(t("Undo"), act(() => keys.replay("undo")), "", { disabled: true });
  const redo = button(t("Redo"), act(() => keys.replay("redo")), "", { disabled: true });
  let matches = [];
  let match = -1;

  function drawRow(row) {
    const here = row.id === editor.id;
    const spans = editor.spansToDraw(row);
    matches.forEach(([id, start, end], index) => id === row.id && spans.push({ start, end, look: index === match ? "found.now" : "found" }));
    const onRow = (label, step, attributes) => button(label, act(async () => {
      await editor.goTo(row.id, {}, false);
      scroller.focus({ preventScroll: true });
      await step();
    }), "quiet", { tabindex: here ? 0 : -1, ...attributes });
    const column = (name, content) => h("div.words", { "data-view": name, "data-title": titles[name][0], dir: "auto" }, content);
    return h(`article.message${here ? ".here" : ""}`, { "data-id": row.id, "data-role": row.role },
      h("header", h("b", { dir: "auto" }, speakerOf(row)), h("span", `#${row.id}`), row.time && h("span", row.time.replace("T", " ")),
        row.by && h("span", authorOf(row.by)), row.overruled && h("span.overruled", overruledBy(row.overruled)),
        row.overruled && row.overruled.kind !== "list" && onRow(t("Adjudicate…"), () => open("review", { message: row.id })),
        h("span.actions",
          row.analysed && onRow(row.reviewed ? t("✓ Reviewed") : t("Mark reviewed"), () => (row.reviewed ? editor.reopen() : editor.review()), { "aria-pressed": String(row.reviewed) }),
          onRow(row.flagged ? t("⚑ Flagged") : t("Flag"), () => editor.note(row.flagged ? "unflag" : "flag"), { "aria-pressed": String(row.flagged) }),
          onRow(row.comments ? t("{n} comment|{n} comments", { n: row.comments }) : t("History"), () => showHistory(editor), { "data-noted": row.comments > 0 }),
          !view.blind && onRow(t("Forget…"), () => open("memory", { request: { messages: [row.id] } })))),
      h("div.three", column("original", marked(row.text, spans)),
        row.analysed ? row.cloud && [column("cloud", pieces(row.cloud)), column("restored", pieces(row.restored))] : h("p.hint.waiting", t("Not analysed yet, so nothing of it is sent."))));
  }

  const tally = h("span.hint", { "aria-live": "polite" });
  async function showMatch(index) {
    const left = matches[match]?.[0];
    match = matches.length ? (index + matches.length) % matches.length : -1;
    fill(tally, !finder.value.trim() ? "" : matches.length ? t("{place} of {count}", { place: match + 1, count: matches.length }) : t("No match"));
    list.redraw(left);
    if (match < 0) return;
    await editor.goTo(matches[match][0], {}, false);
    list.element(editor.id)?.querySelector("mark.now")?.scrollIntoView({ block: "nearest" });
  }
  let sought = "";
  async function find(step = 0) {
    if (sought === finder.value) return step && showMatch(match + step);
    sought = finder.value;
    matches = await call("find", { text: sought });
    [...list.rows.keys()].forEach((id) => list.redraw(id));
    await showMatch(0);
  }
  /** Leaving the search box selects the match, which is the quick way to a word far into a message. */
  async function takeMatch() {
    await find();
    const [id, start, end] = matches[match] ?? [];
    finder.value = "";
    await find();
    scroller.focus({ preventScroll: true });
    if (id) await editor.goToRange(id, snapped((await list.row(id)).text, start, end));
  }
  function finderKey(event) {
    const step = { Enter: () => find(event.shiftKey ? -1 : 1), Escape: takeMatch }[event.key];
    if (!step || event.isComposing) return;
    event.preventDefault();
    editor.inTurn(step);
  }
  const finder = h("input", { type: "search", placeholder: t("Find text"), "aria-label": t("Find text"), oninput: debounced(act(() => find()), 200), onkeydown: finderKey });

  const keys = keyboard(editor, card, walk, () => finder.focus());
  const overview = summary(call);
  const sighted = [overview.cards, overview.details, replyRestorer(call)];
  sighted.forEach((element) => element.classList.add("sighted"));
  const page = h("div.stack", overview.cards, walk.element,
    h("div.bar", finder, tally,
      button(t("‹ Previous span"), act(() => editor.stepSpan(-1))), button(t("Next span ›"), act(() => editor.stepSpan(1))), undo, redo,
      button(t("Keys"), keys.list), blindSwitch(), legend()),
    cursor, scroller, card.element, sighted.slice(1));

  let outline = "";
  let stale = true;
  async function draw() {
    if (!stale) return;
    stale = !shown();
    if (!view.conversation) return fill(root, empty(t("The workspace is empty."), " ", button(t("Load a conversation"), () => open("files"), "primary")));
    if (!page.isConnected) fill(root, page);
    const [sizes] = await Promise.all([call("outline"), editor.readSteps()]);
    card.close();
    if (JSON.stringify(sizes) === outline) await list.refresh();
    else {
      outline = JSON.stringify(sizes);
      [matches, sought, finder.value] = [[], "", ""];
      fill(tally);
      list.reset(sizes);
      scroller.scrollTop = 0;
      await editor.goTo(null);
      await list.row(list.ids[0]);
    }
    overview.draw().catch(unlessUnanswered);
  }
  on("view data arrived", () => (stale = true));
  keepDrawn("view data", act(draw));
  // An edit shows at once in its own message. Its echoes elsewhere and the summary follow.
  const [echoes, totals] = [debounced(() => list.refresh(), 300), debounced(overview.draw, 1200)];
  keepDrawn("labels", () => outline && [echoes(), totals()]);
  on("forgotten", () => (outline = ""));

  // Another browser tab may have edited meanwhile.
  addEventListener("focus", () => outline && shown() && list.refresh());

  async function visit({ message, ...range }) {
    await draw();
    if (!list.blockOf?.has(message)) setView({ conversation: await call("home", { message }) });
    await draw();
    await editor.goToRange(message, range);
    scroller.focus({ preventScroll: true });
  }
  // An errand names a message and perhaps a range in it, or starts the review queue.
  onErrand((errand) => editor.inTurn(() => (errand.queue ? walk.start(errand.queue) : visit(errand))));

  attach(root, editor, card, keys, () => shown() && page.isConnected, finder);
}
