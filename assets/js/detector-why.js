// "Why was this missed?", the fixes on the spot, and the words to hide always or never.
import { passage } from "./detector-examples.js";
import { button, card, dialog, empty, field, fill, h, hint, latest, select, table, toast } from "./dom.js";
import { typeBadge } from "./marks.js";
import { emit, may, site } from "./state.js";
import { pinned } from "./editor-dialogs.js";
import { t, typeName } from "./words.js";

const verdicts = () => ({
  found: t("The detector marks all of it as private."),
  overlap: t("It was found, but another span won the overlap. It is hidden as part of that one."),
  part: t("Only a part of it was found. Without a label, the rest leaves in clear."),
  preference: t("It was taken for a preference (PL1), which is never hidden."),
  never: t("It is on the list of words to never hide."),
  stale: t("The detector in use finds it, but did not when this message was analysed. Analyse again, under Train."),
  doubt: t("The detector suspected it, but its score stayed under the threshold."),
  rule: t("A rule nearly fired, but one of its checks failed."),
  unseen: t("Nothing took it for private."),
  unread: t("The detector has not analysed this text."),
});

const hiddenTypes = () => Object.keys(site.types).filter((name) => site.types[name].level !== "PL1").sort().map((name) => [name, `${typeName(name)} (${site.types[name].level})`]);

/** `place` is a range with the id of its `message`, or with a `text` to try out. */
export async function showWhy(tab, place) {
  const fetchAnswer = latest(() => tab.call("why", place));
  const body = h("div.stack.detector");

  async function draw() {
    const answer = await fetchAnswer();
    const { winners, losers, near_misses: misses, tokens, threshold } = answer;
    const words = (each) => h("span.words", { dir: "auto" }, each.text);
    const spanRow = (fate) => (span) =>
      h("li", h("div.bar", h("b", fate(span)), words(span), typeBadge(span)), hint(t(span.reason), " ", t("Score {score}.", { score: span.score.toFixed(2) })));
    const lost = (span) => (span.score < threshold ? t("Under the threshold of {threshold}.", { threshold }) : winners.length ? t("Lost the overlap.") : t("Not kept."));
    fill(body,
      passage(answer, [{ start: place.start, end: place.end, look: "found" }], (range) => ((place = { ...place, ...range }), draw())),
      h("p.notice", { "data-verdict": answer.verdict }, h("b", verdicts()[answer.verdict])),
      tokens.length > 0 && h("section", h("h3", t("The tagger, token by token")), hint(t("How likely each piece is to be private. A span needs {percent}% on average.", { percent: Math.round(threshold * 100) })),
        h("div.tokens", tokens.map((token) =>
          h(token.start < place.end && place.start < token.end ? "span.asked" : "span", { title: typeName(token.type), style: `--share: ${Math.round(token.private * 100)}%` },
            words(token), h("small", `${Math.round(token.private * 100)}%`))))),
      misses.length > 0 && h("section", h("h3", t("Rules that nearly fired")),
        table([t("Rule"), t("On"), t("The check that failed")], misses.map((miss) => [miss.rule, words(miss), t(miss.failed)]))),
      winners.length + losers.length > 0 && h("section", h("h3", t("Spans on these words")),
        h("ul.examples", winners.map(spanRow(() => t("Kept."))), losers.map(spanRow(lost)))),
      fixes(answer));
    return answer.verdict;
  }

  function fixes({ value, length, label, winners, losers, tokens }) {
    const { message, start, end } = place;
    const likeliest = tokens.filter((token) => token.start < end && start < token.end).sort((a, b) => b.private - a.private);
    const guess = [label, ...winners, ...losers, ...likeliest].find((each) => (site.types[each?.type]?.level ?? "PL1") !== "PL1");
    const type = select(hiddenTypes(), guess?.type ?? "Real Name");
    const done = (sentence) => {
      box.close();
      toast(sentence);
      emit("labels");
    };
    const labelIt = async () => {
      await tab.call("label", { message, length, old: label, new: { start, end, type: type.value, level: site.types[type.value].level } });
      done(t("Labelled as {type}.", { type: type.value }));
    };
    const pin = (hide) => async () => done(pinned(await tab.call("pin", { text: value, hide, type: type.value, message }), hide));
    return h("section", h("h3", t("Fix it")), h("div.bar", field(t("Type"), type), message > 0 && button(t("Label it"), labelIt, "primary"),
      may("manage") && [button(t("Always hide"), pin(true)), button(t("Never hide"), pin(false), "danger")]),
      hint(t("A label corrects this message. Always and never hold for these words in every message, now and later.")));
  }

  const box = dialog((await draw()) === "found" ? t("Why was this found?") : t("Why was this missed?"), body);
}

export function asking(tab) {
  const words = h("input", { required: true, maxlength: 500, placeholder: t("A name, a number, a phrase…") });
  const sentence = h("input", { maxlength: 20000, placeholder: t("Leave empty to look in the conversations") });
  const list = h("div");

  async function onsubmit(event) {
    event.preventDefault();
    const wanted = words.value.trim();
    const stored = wanted && !sentence.value && (await tab.call("locate", { words: wanted }));
    const text = sentence.value || wanted;
    if (!stored && !(wanted && text.includes(wanted))) return toast(t("Those words are not in the sentence; copy them from it."), "error");
    const start = [...text.slice(0, text.indexOf(wanted))].length;
    await showWhy(tab, stored || { text, start, end: start + [...wanted].length });
  }

  async function draw() {
    const pins = await tab.call("pins");
    const remove = (id) => async () => {
      await tab.start("unpin", { id });
      emit("labels");
    };
    fill(list, !pins.length ? empty(t("No words are listed. Ask why about some, then choose Always hide or Never hide."))
      : table([t("Words"), t("List"), t("Who"), ""], pins.map((pin) => [h("span.words", { dir: "auto" }, pin.text),
        pin.hide ? [t("Always hide"), " ", typeBadge(pin)] : t("Never hide"), pin.author, may("manage") && button(t("Remove"), remove(pin.id), "quiet.link")])));
  }

  const element = h("div.columns",
    card(t("Why was this missed?"), hint(t("Select text in Inspect and press Why?, select words in an example under Accuracy, or type them here.")),
      h("form.stack", { onsubmit }, field(t("Words"), words), field(t("In a sentence of your own, which is not stored"), sentence), h("div.bar", h("button.button.primary", t("Explain"))))),
    card(t("Always hide and never hide"), list, hint(t("After a removal the detector reads those messages again. What the order changed in people's or files' labels stays."))));
  return { element, draw };
}
