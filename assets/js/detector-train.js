// Training on the reviewed labels, and what to do with the result.
import { failure, figureNames, watched } from "./detector-examples.js";
import { button, card, confirmed, field, fill, h, hint, select, table, toast } from "./dom.js";
import { may } from "./state.js";
import { t } from "./words.js";

export function training(tab) {
  const element = h("div.stack");
  let release = "";

  async function adopt(name) {
    await tab.start("adopt", { name });
    toast(t("Every message is being analysed again. People's labels stay as they are."));
  }

  async function discard(name) {
    if (await confirmed(t("Discard {name}?", { name }), h("p", t("Its weights are deleted. This cannot be undone.")), t("Discard"))) await tab.start("discard", { name });
  }

  function modelCard({ name, time, here, used, forgotten, messages, held_out: heldOut, hides_less: hidesLess, before, after, release: source }, running) {
    const change = (figure) => (after[figure] - before[figure]).toLocaleString(undefined, { signDisplay: "exceptZero", minimumFractionDigits: 1, maximumFractionDigits: 1 });
    const again = () => tab.start("train", { release: tab.trained.releases.includes(source) ? source : "" });
    return card([h("span.words", name), used && ` · ${t("in use")}`],
      hint(new Date(time).toLocaleString(), " · ", t("Learned from {n} message.|Learned from {n} messages.", { n: messages }), " ", source && t("Release {name}.", { name: source })),
      forgotten && h("div.notice.warning", t("It learned from text that has been forgotten since, and its weights may still hold traces. Train a new model, then discard this one."),
        may("configure") && button(t("Train without that text"), again, "", { disabled: running })),
      heldOut > 0 ? table([t("On {n} held-out conversation|On {n} held-out conversations", { n: heldOut }), t("Before"), t("After"), t("Change")],
        Object.entries(figureNames()).map(([figure, title]) => [title, `${before[figure].toFixed(1)}%`, `${after[figure].toFixed(1)}%`, change(figure)]))
        : hint(t("No conversation could be held out, so the gain is not measured. Label two or more.")),
      (hidesLess ?? after.hidden < before.hidden) && h("div.notice.warning", t("It leaves more private text in clear than the shipped tagger. Compare the two to see what it loses.")),
      may("configure") && h("div.bar", !used && button(t("Adopt"), () => adopt(name), "primary"),
        here ? button(t("Discard…"), () => discard(name), "danger") : hint(t("It lies outside the workspace. To discard it, delete its folder."))));
  }

  function draw() {
    const { models, releases, adopted } = tab.trained;
    const running = watched(tab, "train", tab.trained);
    const sources = [["", t("The workspace's reviewed labels")], ...releases.map((name) => [name, t("Release {name}, without its test split", { name })])];
    fill(element,
      card(t("Teach the tagger"),
        h("p", t("Training continues from the shipped tagger on messages that were reviewed, adjudicated or imported with labels. Samples are left out. Whole conversations are held out to measure it, and nothing changes until you adopt the result.")),
        may("configure") ? h("div.bar", field(t("Learn from"), select(sources, release, (name) => (release = name))),
          button(running ? t("Training…") : t("Start training"), () => tab.start("train", { release }), "primary", { disabled: running }), h("span.grow"),
          adopted && button(t("Back to the shipped tagger"), () => adopt("")),
          button(t("Analyse everything again"), () => tab.start("analyse_again"))) : hint(t("Only whoever runs this server can train.")),
        running && hint(t("Its progress and Cancel are above the tabs. You can go on working.")), failure(tab.trained)),
      h("div.columns", models.map((model) => modelCard(model, running))));
  }

  return { element, draw };
}
