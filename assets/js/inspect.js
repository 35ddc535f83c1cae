// The Inspect tab: three aligned columns, with the label editor on the first.
import { selectedIn } from "./boundaries.js";
import { button, checkbox, debounced, empty, fill, h, latest } from "./dom.js";
import { Editor } from "./editor.js";
import { authorOf, showHistory } from "./editor-dialogs.js";
import { keyboard } from "./editor-keys.js";
import { legend, marked, pieces } from "./marks.js";
import { MessageList } from "./message-list.js";
import { SpanCard } from "./span-card.js";
import { on, open, setView, view } from "./state.js";
import { replyRestorer, summary } from "./summary.js";
import { t } from "./words.js";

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
    undo.disabled = !editor.done.length;
    redo.disabled = !editor.undone.length;
  });
  const card = new SpanCard(editor);
  const act = (step) => () => editor.inTurn(step);
  const undo = button(t("Undo"), act(() => editor.replay("undo")), "", { disabled: true });
  const redo = button(t("Redo"), act(() => editor.replay("redo")), "", { disabled: true });
  let matches = [];
  let match = -1;

  function drawRow(row) {
    const here = row.id === editor.id;
    const spans = row.spans.map((span) => (editor.isOn(row, span) ? { ...span, look: "active" } : span));
    if (here && editor.draft) spans.push({ ...editor.draft, look: "draft" });
    matches.forEach(([id, start, end], index) => id === row.id && spans.push({ start, end, look: index === match ? "found.now" : "found" }));
    const onRow = (label, step, attributes) => button(label, act(async () => {
      await editor.goTo(row.id, {}, false);
      scroller.focus({ preventScroll: true });
      await step();
    }), "quiet", { tabindex: here ? 0 : -1, ...attributes });
    const column = (name, content) => h("div.words", { "data-view": name, "data-title": titles[name][0], dir: "auto" }, content);
    const speaker = row.speaker || { assistant: t("Assistant"), tool: t("Tool"), system: t("System") }[row.role];
    return h(`article.message${here ? ".here" : ""}`, { "data-id": row.id, "data-role": row.role },
      h("header", h("b", { dir: "auto" }, speaker), h("span", `#${row.id}`), row.time && h("span", row.time.replace("T", " ")),
        row.by && h("span", authorOf(row.by)), row.overruled && h("span.overruled", t("The cloud's view follows: {author}", { author: authorOf(row.overruled) })),
        h("span.actions",
          row.analysed && onRow(row.reviewed ? t("✓ Reviewed") : t("Mark reviewed"), () => editor.review(!row.reviewed), { "aria-pressed": String(row.reviewed) }),
          onRow(row.flagged ? t("⚑ Flagged") : t("Flag"), () => editor.note(row.flagged ? "unflag" : "flag"), { "aria-pressed": String(row.flagged) }),
          onRow(row.comments ? t("{n} comment|{n} comments", { n: row.comments }) : t("History"), () => showHistory(editor), { "data-noted": row.comments > 0 }),
          onRow(t("Forget…"), () => open("memory", { request: { messages: [row.id] } })))),
      h("div.three", column("original", marked(row.text, spans)),
        row.analysed ? [column("cloud", pieces(row.cloud)), column("restored", pieces(row.restored))] : h("p.hint.waiting", t("Not analysed yet, so nothing of it is sent."))));
  }

  function pointed(event) {
    const original = getSelection().anchorNode?.parentElement?.closest("[data-view=original]");
    const range = original && selectedIn(original);
    const message = (range ? original : event.target).closest?.("article.message");
    if (event.button || event.target.closest(".span-card, dialog, button")) return;
    if (!message) return card.isOpen && card.dismiss();
    if (!range && !getSelection().isCollapsed) return; // Text in another column is being copied.
    const id = Number(message.dataset.id);
    const clicked = event.target.closest("mark[data-twin]")?.span;
    editor.inTurn(async () => {
      const { spans } = await list.row(id);
      const span = clicked && spans.find((each) => each.start === clicked.start && each.twin === clicked.twin && (!clicked.type || each.type === clicked.type));
      card.close();
      await (range ? editor.select(id, range, event.altKey) : editor.goTo(id, { span }, false));
      card.open();
    });
  }

  function light(event) {
    const twin = event.target.closest("mark[data-twin]")?.dataset.twin;
    for (const mark of root.querySelectorAll("mark.twin")) mark.classList.remove("twin");
    if (twin) for (const mark of root.querySelectorAll(`mark[data-twin="${twin}"]`)) mark.classList.add("twin");
  }

  const tally = h("span.hint", { "aria-live": "polite" });
  const fetchMatches = latest(() => call("find", { text: finder.value }));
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
    matches = await fetchMatches();
    [...list.rows.keys()].forEach((id) => list.redraw(id));
    await showMatch(0);
  }
  const finder = h("input", { type: "search", placeholder: t("Find text"), "aria-label": t("Find text"), oninput: debounced(() => find(), 200),
    onkeydown: (event) => (event.key === "Enter" ? find(event.shiftKey ? -1 : 1) : event.key === "Escape" && scroller.focus()) });

  const keys = keyboard(editor, card, () => finder.focus());
  const overview = summary(call);
  const page = h("div.stack", overview.cards,
    h("div.bar", finder, tally,
      button(t("‹ Previous span"), act(() => editor.stepSpan(-1))), button(t("Next span ›"), act(() => editor.stepSpan(1))), undo, redo,
      button(t("Keys"), keys.list), checkbox(t("Blind"), view.blind, (blind) => setView({ blind }), { title: t("Hide the detector's and other people's labels") }), legend()),
    scroller, card.element, overview.details, view.conversation > 0 && replyRestorer(call));

  let outline = "";
  let drawing;
  const fetchOutline = latest(() => call("outline"));
  async function draw() {
    if (!view.conversation) return fill(root, empty(t("The workspace is empty."), " ", button(t("Load a conversation"), () => open("files"), "primary")));
    if (!page.isConnected) fill(root, page);
    const sizes = await fetchOutline();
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
    overview.draw();
  }
  keepDrawn("view data", () => (drawing = draw()));
  // An edit shows at once in its own message. Its echoes elsewhere and the summary follow.
  const [echoes, totals] = [debounced(() => list.refresh(), 300), debounced(overview.draw, 1200)];
  keepDrawn("labels", () => outline && [echoes(), totals()]);
  on("forgotten", () => (outline = ""));

  // An errand names a message, and perhaps a range in it.
  onErrand(async ({ message, start, end }) => {
    setView({ conversation: await call("home", { message }) });
    await drawing;
    const span = (await list.row(message))?.spans.find((each) => each.start === start && each.end === end);
    await editor.goTo(message, span ? { span } : start < end ? { draft: { start, end } } : {});
    scroller.focus({ preventScroll: true });
  });

  root.addEventListener("mouseup", pointed);
  root.addEventListener("mouseover", light);
  addEventListener("scroll", () => card.follow(), true);
  addEventListener("keydown", (event) => shown() && page.isConnected && keys.press(event));
}
