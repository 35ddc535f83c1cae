// What is hidden, what leaves in clear, what the types reveal; and restoring a pasted reply.
import { card, debounced, empty, fill, h, hint, latest, table } from "./dom.js";
import { badge, pieces } from "./marks.js";
import { plot } from "./plot.js";
import { on, view } from "./state.js";
import { LEVELS, t, typeName } from "./words.js";

export function summary(call) {
  const [cards, counts, timeline] = [h("div.tiles"), h("div.counts"), h("div")];
  const fetchSummary = latest(() => call("summary"));

  async function draw() {
    const { types, revealed, unanalysed, timeline: drawn } = await fetchSummary();
    const total = (key, level) => types.reduce((sum, row) => sum + (!level || row.level === level ? row[key] : 0), 0);
    const tile = (title, number, ...body) => h("section.tile", h("div", h("strong", number.toLocaleString()), h("h3", title)), h("div.bar.tight", body));
    const byLevel = (key) => LEVELS.toReversed().map((level) => total(key, level) > 0 && badge(level, total(key, level).toLocaleString()));
    const named = revealed.slice(0, 4).map(([type, n]) => `${typeName(type)} ×${n}`).join(", ") + (revealed.length > 4 ? ", …" : "");
    fill(cards,
      tile(t("hidden from the cloud"), total("hidden"), byLevel("hidden"), unanalysed > 0 && hint(t("{n} message is not analysed yet.|{n} messages are not analysed yet.", { n: unanalysed }))),
      tile(t("known to leave in clear"), total("clear"), byLevel("clear"), hint(t("and whatever the detector missed"))),
      tile(t("type revealed by placeholders|types revealed by placeholders", { n: revealed.length }), revealed.length, hint(view.mode === "typed" ? named : t("This masking shows only where something was hidden."))));
    fill(counts, types.length ? table([t("Level"), t("Type"), t("Hidden"), t("In clear")], types.map((row) => [badge(row.level), typeName(row.type), row.hidden, row.clear]))
      : empty(t("Nothing is labelled here. Select text in the first column to label it.")));
    await plot(timeline, drawn);
  }
  const details = h("div.columns", card(t("Spans by type"), counts), card(t("Spans over time"), timeline));
  return { cards, details, draw };
}

export function replyRestorer(call) {
  const result = h("div.words.reply", { dir: "auto", "aria-live": "polite" });
  const verdict = hint();
  const fetchPieces = latest(() => call("restore", { reply: reply.value }));
  async function draw() {
    const parts = reply.value ? await fetchPieces() : [];
    const counts = { restored: parts.filter((part) => part.level).length, lost: parts.filter((part) => part.lost).length };
    fill(result, pieces(parts));
    fill(verdict, reply.value ? t("Restored: {restored}. Not in this owner's vault: {lost}.", counts) : t("The reply appears here with this owner's values back in."));
  }
  const reply = h("textarea", { rows: 4, "aria-label": t("Cloud reply"), placeholder: t("Paste a reply, such as: Dear <Real_Name_1>, …"), oninput: debounced(draw, 120) });
  on("view data", () => view.conversation && draw());
  draw();
  return card(t("Restore a cloud reply"), h("div.columns", reply, h("div", result, verdict)));
}
