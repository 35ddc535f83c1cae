// Two detectors or models, by what one finds and the other loses.
import { exampleList, failure, figureNames, watched } from "./detector-examples.js";
import { showWhy } from "./detector-why.js";
import { button, card, empty, field, fill, h, hint, select, table } from "./dom.js";
import { t } from "./words.js";

export function comparing(tab) {
  const element = h("div.stack");
  const chosen = ["stored", "rules"];

  async function draw(most = 25) {
    const state = await tab.call("comparison", { most });
    const options = [["stored", t("The stored results")], ["default", t("The shipped tagger and rules")], ["rules", t("Rules only")],
      ...tab.trained.plugins.map((name) => [name, name]), ...tab.trained.models.map(({ name }) => [`model:${name}`, name])];
    const title = (name) => Object.fromEntries(options)[name] ?? name.replace(/^model:/, "");
    const picker = (label, side) => field(label, select(options, chosen[side], (name) => (chosen[side] = name)));
    const running = watched(tab, "compare", state);
    const { sides } = state;
    fill(element,
      card(t("Compare two detectors"),
        h("div.bar", picker(t("First"), 0), picker(t("Second"), 1),
          button(running ? t("Comparing…") : t("Compare"), () => tab.start("compare", { scope: tab.scope, names: chosen }), "primary", { disabled: running })),
        hint(t("The stored results are what the workspace's detector found, a language model included. Comparing changes no label.")), failure(state),
        sides?.[0].headline && table([t("On {n} message|On {n} messages", { n: state.messages }), ...Object.values(figureNames())],
          sides.map(({ name, headline }) => [title(name), ...Object.keys(figureNames()).map((figure) => `${headline[figure].toFixed(1)}%`)]))),
      sides ? h("div.columns", sides.map((side) =>
        card(t("{name}: {n} span that the other loses|{name}: {n} spans that the other loses", { name: title(side.name), n: side.count }),
          hint(t("The other leaves these in clear, wholly or in part.")), exampleList(side, (place) => showWhy(tab, place), draw))))
        : !running && empty(t("Choose two, and press Compare.")));
  }

  return { element, draw };
}
