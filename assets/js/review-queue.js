// The head of the review queue, everybody's progress, and the splitting of the work.
import { button, card, empty, field, fill, h, hint, latest, select, table, toast } from "./dom.js";
import { progress, reasonList, reasonNames } from "./reasons.js";
import { emit, may, open, view } from "./state.js";
import { t } from "./words.js";

export function reviewQueue(call) {
  const element = h("div.beside");
  const [list, team] = [h("section.card.queue"), h("div")];
  const names = h("input", { type: "text", placeholder: t("Ann, Ben") });
  const overlap = h("input", { type: "number", min: 0, max: 100, required: true, value: 20 });
  const side = h("div.stack", card(t("Progress"), team),
    may("manage") && card(t("Split the queue"),
      h("form.stack", { onsubmit }, field(t("Annotators, separated by commas"), names), field(t("Overlap: % of messages that two people label"), overlap),
        h("div", h("button.button", t("Split")))),
      hint(t("Each gets their share under the name in “Labelling as”. Label the overlap blind, or agreement only shows who copied whom. No names means one queue for all."))));
  const fetchQueue = latest((again) => call("queue", { only, again }));
  let [only, stored] = ["", ""];
  let timer;

  async function onsubmit(event) {
    event.preventDefault();
    await call("split_queue", { names: names.value.split(/[,，]/), overlap: Number(overlap.value) });
    toast(names.value.trim() ? t("The queue is split.") : t("Everybody shares one queue."));
    await draw();
  }

  async function draw(again = false) {
    if (view.blind && only !== "flagged") only = "";
    const found = await fetchQueue(again);
    const { entries, counts, split, ranking, stale } = found;
    const start = (wanted) => () => open("inspect", { queue: { only, wanted } });
    const reasons = Object.entries({ "": t("Any reason"), ...reasonNames() }).filter(([why]) => counts[why] || why === only || !why);
    const filter = select(reasons.map(([why, name]) => [why, `${name} (${(counts[why] ?? 0).toLocaleString()})`]), only, async (why) => {
      only = why;
      await draw();
      list.querySelector("select").focus();
    }, { "aria-label": t("Reason") });
    fill(list,
      h("div.bar", button(t("Start reviewing"), start(null), "primary", { disabled: !entries.length }), filter, h("span.grow"), progress(found)),
      hint(view.blind ? t("Blind mode lists your messages in their own order, as the ranking would give labels away.") : t("The message likeliest to be mislabelled comes first.")),
      split.names.length > 0 && !split.names.includes(view.name.trim()) && hint(t("You are not in the split, so you see everything that nobody has reviewed.")),
      ranking ? h("div.notice", t("The queue is being ranked. You can review meanwhile."))
        : stale && h("div.notice", t("The order does not reflect the latest labels."), button(t("Rank again"), () => draw(true), "quiet")),
      entries.length ? table([t("Message"), t("Why")], entries.map((entry) => [button(`#${entry.message}`, start(entry.message)), reasonList(entry)]))
        : empty(only ? t("No message waits for that reason.") : t("Nothing waits for you. Load more conversations, or look at the agreement.")));
    fill(team, found.team.length ? table([t("Annotator"), t("Done")], found.team.map((each) => [each.name, progress(each)])) : hint(t("Nobody has reviewed a message yet.")));
    if (stored !== (stored = JSON.stringify(split))) [names.value, overlap.value] = [split.names.join(", "), split.names.length ? split.overlap : 20];
    if (list.parentNode !== element) fill(element, list, side);
    clearTimeout(timer);
    if (!ranking) return;
    emit("poll");
    timer = setTimeout(emit, 3000, "ranking");
  }
  return { element, draw };
}
