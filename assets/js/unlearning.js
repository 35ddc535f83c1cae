// The Forget tab's part on the model: the demonstration on a sample, and the workspace's own taught model.
import { button, card, choice, confirmed, empty, field, fill, h, hint, latest, select, table } from "./dom.js";
import { emit, may, on, open, site } from "./state.js";
import { backflow, fact, keptFacts, losses, probes, summary } from "./unlearning-evidence.js";
import { t, typeName } from "./words.js";

const running = (kind) => Boolean(site.status.jobs?.[kind]?.running);

export default function unlearning({ root, call, keepDrawn }) {
  const [switcher, body] = [h("div"), h("div.stack")];
  const folder = h("input", { placeholder: t("A folder on the server") });
  const facts = h("input.facts", { type: "number", min: 1, required: true });
  let [showing, base] = ["", null];

  const fetchAll = latest(() => Promise.all([call("model"), call("demo")]));

  async function draw() {
    const [model, demo] = await fetchAll();
    if (!showing) {
      showing = model.base || model.pending ? "own" : "demo";
      base = model.base && !model.bases.includes(model.base) ? "" : (model.base ?? model.bases[0]);
      Object.assign(facts, { value: model.usual, max: model.most });
      folder.value = base ? "" : model.base;
      fill(switcher, choice(t("Show"), [["demo", t("A demonstration")], ["own", t("This workspace's model")]], showing, (wanted) => ((showing = wanted), draw())));
    }
    fill(body, showing === "demo" ? drawDemo(demo, model) : drawOwn(model));
  }

  /** Choosing a model, and the button that starts a job with it. */
  function starter({ bases }, label, handler, values, ...more) {
    if (!may("configure")) return hint(t("This trains a model, which you may not do on this server."));
    const folderField = field(t("Folder"), folder);
    const pick = (name) => ([base, folderField.hidden, folder.required] = [name, Boolean(name), !name]);
    pick(base);
    async function onsubmit(event) {
      event.preventDefault();
      await call(handler, { base: base || folder.value, ...values() });
      emit("poll");
      await draw();
    }
    return h("form.bar", { onsubmit },
      field(t("Language model"), select([...bases.map((name) => [name, name]), ["", t("My own folder…")]], base, pick)), folderField, more, h("button.button.primary", label));
  }

  const problem = (error) => (error ? h("div.notice.warning", t(error)) : null);
  const wait = () => h("div.notice.info", t("Running. The bar at the top shows its progress, and can cancel it."));
  const evidence = (found, lessons) => [summary(found), h("div.columns", probes(found, lessons), losses(found))];

  const drawDemo = (demo, model) => [
    card(t("Deleting a secret from memory does not delete it from a model"),
      h("p", t("A small language model learns the facts of the sample “Living with diabetes”. Then the most private ones are forgotten, in memory and in the model, and both are probed.")),
      hint(t("It takes a few minutes, in a temporary workspace: yours does not change. The first run downloads the model, about 350 MB.")),
      running("backflow") ? wait() : [problem(demo.error), starter(model, demo.rows ? t("Run it again") : t("Run the demonstration"), "start_demo", () => ({}))]),
    demo.rows ? [evidence(demo.evidence, demo.gone), backflow(demo.rows, demo.gone), keptFacts(demo.kept, demo.evidence)] : null,
  ];

  function drawOwn(model) {
    if (model.pending) return card(null, empty(t("A forgetting request is running. The probes appear here when it ends.")));
    if (!model.own) return card(null, empty(t("Samples are never taught. Load a conversation of your own first."), " ", button(t("Load a conversation"), () => open("files"), "primary")));
    const { lessons = [] } = model;
    return [
      card(model.base ? t("Taught {n} fact|Taught {n} facts", { n: lessons.length }) : t("No model has been taught"),
        hint(model.base ? `${model.base} · ${new Date(model.time).toLocaleString()}`
          : t("Teach one, and it plays an assistant on this device that has learned your facts in clear. Every forgetting request then unlearns what it touches.")),
        running("teach") ? wait() : [problem(model.error), starter(model, model.base ? t("Teach it afresh") : t("Teach"), "teach", () => ({ facts: facts.valueAsNumber }),
          field(t("Most facts"), facts))],
        model.base && may("configure") && button(t("Delete the model…"), remove, "danger")),
      model.evidence && [h("h3", t("What request {number} unlearned", { number: model.evidence.request })), evidence(model.evidence)],
      model.base && card(t("What it was taught"), hint(t("Given the owner's name, the type and the words before it, the model should give the marked value.")),
        table([t("Owner"), t("Type"), t("Fact"), t("Completes it"), ""], lessons.map((each) => [each.owner, typeName(each.place.type), fact(each), each.known ? t("Yes") : t("No"),
          button(t("Forget…"), () => open("memory", { request: { values: [each.answer] } }), "quiet", { "aria-label": t("Forget {value}", { value: each.answer }) })]))),
    ];
  }

  async function remove() {
    if (!(await confirmed(t("Delete the taught model?"), h("p", t("All that it learned goes. The workspace's memory stays as it is.")), t("Delete")))) return;
    await call("delete_model");
    await draw();
  }

  // Progress alone redraws nothing.
  let seen = "";
  on("status", () => {
    const now = JSON.stringify(["teach", "backflow", "forget"].map((kind) => running(kind) || site.status.jobs?.[kind]));
    if (now !== seen) emit("model");
    seen = now;
  });
  fill(root, h("div.stack", switcher, body));
  keepDrawn("data forgotten model", draw);
}
