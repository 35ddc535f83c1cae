// What masking costs: the same questions, put to the memory without masking and with each mode and level.
import { button, card, choice, empty, fill, h, hint, latest, table } from "./dom.js";
import { plot } from "./plot.js";
import { emit, may, on, site } from "./state.js";
import { t } from "./words.js";

const FEW_MESSAGES = 50;
const modeNames = () => ({ typed: t("Typed"), untyped: t("Untyped"), irreversible: t("Irreversible"), none: t("No masking") });
const levelLabel = (level) => (level === "PL4" ? level : `${level}+`);
const points = ({ change, margin }) => `${change < -0.05 ? "−" : "+"}${Math.abs(change).toFixed(1)}${margin === null ? "" : ` ± ${margin.toFixed(1)}`}`;
const setName = ({ plain }) =>
  plain.measure === "evidence" ? t("Value found") : plain.generated ? t("Model's answers") : t("Model's answers to the file's questions");

export default function costs({ root, call, keepDrawn }) {
  const [controls, pickers, result, chart] = [h("div.stack"), h("div.bar"), h("div.stack"), h("div")];
  const load = latest(() => call("costs"));
  const chosen = { set: "", spans: "gold" };
  let running = false;

  const start = (handler) => async () => {
    await call(handler);
    emit("poll");
    await draw();
  };

  async function draw() {
    const shown = await load();
    running = shown.running;
    fill(controls,
      hint(t("Questions are made from the private values in this owner's conversations (at most the latest {most} messages). Each is put to the memory unmasked, then masked in every mode and at every level, and the result is restored.", shown)),
      may("manage") ? h("div.bar", button(t("Measure"), start("measure"), "primary", { disabled: running }),
        shown.endpoint && may("configure") && [button(t("Measure with the endpoint"), start("measure_answers"), "", { disabled: running }),
          hint(t("For comparison, the endpoint also gets these messages unmasked."))])
        : hint(t("Only an admin can start the measurement.")),
      shown.error && h("div.notice.warning", { role: "status" }, t(shown.error)));
    if (!shown.sets.length) {
      fill(pickers);
      return fill(result, running && empty(t("Measuring. The toolbar shows how far it is.")));
    }
    if (!shown.sets.some((each) => setName(each) === chosen.set)) chosen.set = setName(shown.sets[0]);
    const sources = { gold: t("By the labels"), detected: t("By the detector") };
    const offered = Object.keys(shown.sets[0].sources);
    if (!offered.includes(chosen.spans)) chosen.spans = offered[0];
    const pick = (name) => (value) => ((chosen[name] = value), show(shown));
    fill(pickers, choice(t("What is masked"), offered.map((spans) => [spans, sources[spans]]), chosen.spans, pick("spans")),
      shown.sets.length > 1 && choice(t("What is scored"), shown.sets.map((each) => [setName(each), setName(each)]), chosen.set, pick("set")));
    await show(shown);
  }

  async function show({ sets, messages }) {
    const { plain, sources } = sets.find((each) => setName(each) === chosen.set);
    const { levels, table: cells, figure } = sources[chosen.spans];
    const names = modeNames();
    const fields = { n: plain.questions, score: plain.score.toFixed(1) };
    fill(result,
      h("p", plain.measure === "evidence"
        ? t("Without masking, the ten messages found hold the value for {score}% of {n} questions. This measures the search, not a model's answers.", fields)
        : t("Without masking, the model's answers to {n} questions score {score}%.", fields)),
      h("div.columns", chart, h("div.stack",
        table([t("Hidden"), ...Object.keys(cells).map((mode) => names[mode])], levels.map((level, place) => [levelLabel(level),
          ...Object.values(cells).map((rows) => [h("b", `${rows[place].score.toFixed(1)}%`), hint(points(rows[place]))])])),
        hint(t("Under each score is its change from no masking, in points, with the 95% confidence interval. A change smaller than its ± may be chance.")),
        hint(t("Typed gives <Email_1> and untyped <Mask_1>; both are restored. Irreversible gives ***, so only what was left in clear can come back.")),
        messages < FEW_MESSAGES && hint(t("In only {n} message nearly everything is found. Load a longer history for a telling figure.|Among only {n} messages nearly everything is found. Load a longer history for a telling figure.", { n: messages })))));
    await plot(chart, { ...figure, data: figure.data.map((trace) => ({ ...trace, name: names[trace.name], x: levels.map(levelLabel) })) });
  }

  fill(root, card(t("What masking costs"), controls, pickers, result));
  on("status", () => (running || site.status.jobs?.costs?.running) && running !== site.status.jobs?.costs?.running && emit("costs"));
  keepDrawn("view data costs", draw);
}
