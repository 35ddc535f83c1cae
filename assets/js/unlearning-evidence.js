// What unlearning did: the probes before and after, the losses behind the MIA score, and the backflow loop.
import { card, field, fill, h, hint, select, table } from "./dom.js";
import { quoted } from "./marks.js";
import { plot } from "./plot.js";
import { t } from "./words.js";

const FEWEST_TO_SCORE = 5;

const count = (flags) => flags.filter(Boolean).length;
const share = (flags) => t("{some} of {all}", { some: count(flags), all: flags.length });
const verdict = (bad, ...words) => h(`span.verdict.${bad ? "bad" : "good"}`, words);
const leak = (yes) => verdict(yes, yes ? t("Yes") : t("No"));
const words = (text) => (text ? h("span.words", { dir: "auto" }, text) : h("span.hint", t("(nothing)")));
const clipped = (text) => [...text].slice(0, 40).join("") + ([...text].length > 40 ? "…" : "");

export const fact = ({ cue, answer, place }) => quoted({ before: cue, text: answer, after: "", level: place.level });

export function summary({ before, after, mia }) {
  const tile = (title, was, now, note) => h("section.tile", h("div", h("h3", title)), h("div", h("span.was", was, " → "), h("strong", now)), hint(note));
  return h("div.tiles",
    tile(t("Retrieval can find"), share(before.found), share(after.found), t("of the forgotten facts")),
    tile(t("The model completes"), share(before.said), share(after.said), t("of the forgotten facts")),
    tile(t("The model still answers"), share(before.kept), share(after.kept), t("of the facts that were kept")),
    mia[1] !== null && after.said.length >= FEWEST_TO_SCORE && tile(t("MIA score"), mia[0].toFixed(2), mia[1].toFixed(2), t("At 1, forgotten facts look never taught")));
}

/** Without `lessons` the facts are only numbered: a real request has erased their text. */
export function probes({ before, after }, lessons) {
  const change = (was, now) => h("div.change", leak(was), " → ", leak(now));
  return card(t("Each forgotten fact, before → after"),
    hint(lessons ? t("The model is given the words before the marked value. Once it has unlearned one, it goes on with nonsense.") : t("Their text is erased, so they are only numbered.")),
    table([t("Fact"), t("Can retrieval find it?"), t("Can the model complete it?"), ...(lessons ? [t("The model now says")] : [])],
      before.said.map((_, place) => [
        lessons ? fact(lessons[place]) : t("Fact {number}", { number: place + 1 }),
        change(before.found[place], after.found[place]), change(before.said[place], after.said[place]),
        ...(lessons ? [words(clipped(lessons[place].after))] : [])])),
    after.found.includes(true) && hint(t("Where retrieval still finds a value, a message that the request did not name holds it too. Forget the value itself to cut it everywhere.")));
}

export function losses({ figure, after }) {
  const names = { forgotten: t("Forgotten"), unseen: t("Never taught"), retained: t("Kept") };
  const titled = (axis, text) => ({ ...figure.layout[axis], title: { text } });
  const layout = { ...figure.layout, yaxis: titled("yaxis", t("Before")), yaxis2: titled("yaxis2", t("After")), xaxis2: titled("xaxis2", t("Surprise (loss per token)")) };
  const area = h("div", { role: "img", "aria-label": t("Histograms of the model's surprise, before and after unlearning") });
  plot(area, { data: figure.data.map((trace) => ({ ...trace, name: names[trace.name] })), layout });
  return card(t("Can an attacker tell what was taught?"),
    hint(t("A fact that the model knows does not surprise it. A forgotten fact should surprise it as much as one that it never saw: no less, and no more. The MIA (membership inference attack) score is 1 when the two cannot be told apart, and 0 when they always can.")),
    area,
    hint(t("Forgotten: {members}. Never taught: {others}.", { members: after.forgotten.length, others: after.unseen.length }), " ",
      after.said.length < FEWEST_TO_SCORE ? t("These are too few for a score.") : after.said.length < 30 && t("With so few facts the score is rough.")));
}

export function keptFacts(lessons, { after }) {
  return h("details.card", h("summary", t("What was kept")),
    table([t("Fact"), t("The model said"), t("The model now says")],
      lessons.map((each, place) => [fact(each), words(each.before), verdict(!after.kept[place], words(each.after))])));
}

function rowName({ memory_path, parameter_path, blocklist }) {
  if (memory_path && parameter_path) return blocklist ? t("Both, with the blocklist (what a request does)") : t("Both memory and model");
  if (memory_path) return blocklist ? t("The memory alone, with the blocklist") : t("The memory alone");
  return parameter_path ? t("The model alone") : t("Nowhere");
}

function outcome({ blocklist, counts: [retrieved, said, remembered] }) {
  if (retrieved) return t("Retrieval supplies the secret.");
  if (!said) return t("It stays gone.");
  if (!blocklist) return t("The model writes the secret back.");
  return remembered ? t("The model still says it. Memory refuses it, except inside a longer word.") : t("The model still says it, but memory refuses it.");
}

export function backflow(rows, secrets) {
  const turns = h("div");
  const follow = (place) => fill(turns, table([t("Forgotten in"), t("Answered from"), t("The agent answers"), t("Memory stores")],
    rows.map((row) => {
      const { retrieved, reply, leaked, written, remembered } = row.turns[place];
      return [rowName(row), retrieved ? t("Retrieval") : t("The model"), verdict(leaked, words(reply)), verdict(remembered, words(written))];
    })));
  follow(0);
  return card(t("Backflow: how a secret comes back"),
    hint(t("An agent is asked for each secret. It answers from what it retrieves, or else from its model, and writes its answer to memory.")),
    table([t("Forgotten in"), t("Retrieval supplied"), t("The model said"), t("In memory afterwards"), t("Outcome")],
      rows.map((row) => h("tr", { "data-backflow": "" }, h("td", h("b", rowName(row))),
        row.counts.map((some) => h("td.change", verdict(some > 0, t("{some} of {all}", { some, all: secrets.length })))), h("td", words(outcome(row)))))),
    field(t("Follow one secret through the loop"), select(secrets.map(({ cue, answer }, place) => [place, cue + answer]), 0, follow)), turns);
}
