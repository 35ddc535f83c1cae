// The Detector tab: how well it does, why it missed something, how two compare, and training.
import { comparing } from "./detector-compare.js";
import { accuracy } from "./detector-scores.js";
import { training } from "./detector-train.js";
import { asking, showWhy } from "./detector-why.js";
import { button, choice, debounced, empty, fill, h, hint, latest } from "./dom.js";
import { emit, on, site, view } from "./state.js";
import { t } from "./words.js";

export default function detector({ root, call, keepDrawn, onErrand }) {
  /** What the sections share. `start` calls a handler that sets off work in the background. */
  const tab = {
    call,
    scope: "workspace",
    trained: null,
    redraw: () => draw(),
    async start(name, values) {
      await call(name, values);
      emit("poll");
      await draw();
    },
  };
  const sections = { accuracy: accuracy(tab), why: asking(tab), compare: comparing(tab), train: training(tab) };
  const titles = [["accuracy", t("Accuracy")], ["why", t("Why missed?")], ["compare", t("Compare")], ["train", t("Train")]];
  const [inUse, warning, body, switcher] = [hint(), h("div"), h("div"), h("div")];
  const scope = choice(t("Measure on"), [["workspace", t("All conversations")], ["conversation", t("This conversation")]], tab.scope, (chosen) => {
    tab.scope = chosen;
    draw();
  });
  const page = h("div.stack.detector", h("div.bar", switcher, scope, h("div.grow"), inUse), warning, body);
  const fetchTrained = latest(() => call("trained"));
  let section = "accuracy";

  const drawSwitcher = () => fill(switcher, choice(t("Show"), titles, section, show));
  function show(name) {
    section = name;
    return draw();
  }

  async function draw() {
    if (view.blind) return fill(root, empty(t("This tab shows other people's labels. Turn blind labelling off in Inspect to use it.")));
    if (!page.isConnected) fill(root, page);
    const { detector: name, model, models } = (tab.trained = await fetchTrained());
    const used = { rules: t("rules only"), llm: t("a language model") }[name] ?? (model ? t("rules and {model}", { model }) : t("rules and the shipped tagger"));
    fill(inUse, t("In use: {detector}", { detector: used }));
    fill(warning, section !== "train" && models.some((each) => each.forgotten) && h("div.notice.warning",
      t("A trained model learned from text that has been forgotten since."), button(t("Show it"), () => show("train").then(drawSwitcher))));
    scope.hidden = section === "why" || section === "train";
    const { element, draw: drawSection } = sections[section];
    if (!element.isConnected) fill(body, element);
    await drawSection();
  }

  let running = "";
  on("status", () => {
    const now = String(["curve", "compare", "train"].map((kind) => site.status.jobs?.[kind]?.running));
    if (now !== running) emit("detector");
    running = now;
  });
  // While messages are being analysed, labels change every second.
  on("labels", debounced(() => emit("detector"), 1200));
  drawSwitcher();
  keepDrawn("view data detector", draw);
  onErrand((errand) => showWhy(tab, errand));
}
