// The Memory tab: the graph, and what a forgetting request would do to it.
import { button, card, checkbox, confirmed, debounced, empty, field, fill, h, hint, latest, select, toast } from "./dom.js";
import { badge, legend, quoted } from "./marks.js";
import { fateTag, kindName, planTable } from "./plan.js";
import { plot } from "./plot.js";
import { emit, may, on, open, view } from "./state.js";
import { offer } from "./wish.js";
import { t } from "./words.js";

const NARROWEST = 760;

export default function memory({ root, call, keepDrawn, onErrand }) {
  const [counts, graph, caption, nodeCard, verdict, planCard] = [h("div.tiles"), h("div"), hint(), h("div"), h("div.stack"), h("div")];
  const frame = h("div.graph", graph);
  const nodeList = h("div");
  let request = null;
  let selected = "";
  let cloud = false;

  const fetchPicture = latest((most) => {
    const common = { width: Math.max(NARROWEST, Math.round(frame.clientWidth)), cloud };
    return request ? call("preview", { ...common, request, most }) : call("picture", { ...common, search: search.value });
  });

  function ask(wanted, node = "") {
    [request, selected] = [wanted, node];
    return draw().catch((error) => {
      [request, selected] = [null, ""];
      throw error;
    });
  }

  async function draw(most) {
    if (!view.conversation) return fill(root, empty(t("The memory is empty."), " ", button(t("Load a conversation"), () => open("files"), "primary")));
    if (!page.isConnected) fill(root, page);
    const shown = await fetchPicture(most);
    drawCounts(shown);
    fill(caption, request ? t("The plan: ✕ is deleted, ↻ is rebuilt, and the rest is untouched.")
      : !shown.nodes.length ? (search.value ? t("Nothing in this memory holds that text.") : t("No facts yet. They are drawn from labelled spans and from what people say about themselves."))
      : search.value ? t("The facts that hold this text, with their neighbours. Click a node to see what forgetting it would do.")
      : t("The best-supported facts; (2) means two messages say it. Search for others, or click a node to see what forgetting it would do."));
    const pick = (id) => id && ask({ nodes: [id] }, id);
    fill(nodeList, field(t("Or choose a node of the picture"),
      select([["", "…"], ...shown.nodes.map((node) => [node.id, `${kindName(node.kind)}: ${[...node.text].slice(0, 60).join("")}`])], selected, pick)));
    const node = shown.nodes.find(({ id }) => id === selected);
    fill(nodeCard, node && card(kindName(node.kind),
      h("div.bar", badge(node.level, ["fact", "reflection"].includes(node.kind) ? t(node.about) : node.about), node.sources > 0 && hint(t("{n} source|{n} sources", { n: node.sources }))),
      h("p.words.clamped", { dir: "auto" }, node.text), hint(t("The cloud remembers:")), h("p.words.clamped", { dir: "auto" }, shown.cloud[node.id]),
      node.kind === "episode" && button(t("Open the message"), () => open("inspect", { message: Number(node.id.slice(1)) }))));
    fill(verdict, request && drawVerdict(shown));
    fill(planCard, request && shown.rows.length > 0 && card(t("Forgetting plan"), planTable(shown, draw)));
    graph.hidden = !shown.nodes.length;
    await plot(graph, shown.figure, pick);
  }

  function drawCounts({ counts: found, owner }) {
    const about = { episode: t("messages in {owner}'s memory", { owner }), fact: t("facts, {n} with several sources", { n: found.fact?.[1] ?? 0 }),
      entity: t("entities: people, places, values"), reflection: t("reflections that sum up facts") };
    fill(counts, Object.entries(about).map(([kind, title]) => h("section.tile", h("div", h("strong", (found[kind]?.[0] ?? 0).toLocaleString()), h("h3", title)))));
  }

  function drawVerdict({ fates, values, digest, doubtful, conversations, vault }) {
    const changes = fates.deleted + fates.rebuilt > 0;
    const ticked = request.ticked ?? [];
    const tick = ({ message, start, end }) => [message, start, end];
    const isTicked = (each) => ticked.some((other) => String(other) === String(tick(each)));
    const toggle = (each) => (wanted) =>
      ask({ ...request, ticked: wanted ? [...ticked, tick(each)] : ticked.filter((other) => String(other) !== String(tick(each))) }, selected);
    return [
      h("div.bar", Object.entries(fates).map(([fate, count]) => fateTag(fate, `${count.toLocaleString()} `))),
      !changes && hint(t("No message holds this. Applying still blocks it from coming in.")),
      vault > 0 && hint(t("Their vault is erased too, with {n} value.|Their vault is erased too, with {n} values.", { n: vault })),
      conversations > 1 && hint(t("This reaches {n} conversations of the workspace.", { n: conversations })),
      doubtful.length > 0 && h("div.ticks", hint(t("The value is very short. Tick the unlabelled matches that should go too:")),
        doubtful.map((each) => checkbox(quoted(each), isTicked(each), toggle(each)))),
      h("div.bar", may("manage") ? button(t("Apply…"), () => apply(fates, values, digest), "danger") : hint(t("Only an admin can apply it.")),
        button(t("Back to the memory"), () => ask(null))),
    ];
  }

  async function apply(fates, values, digest) {
    const warning = [h("p", t("{deleted} nodes will be deleted and {rebuilt} rebuilt. This cannot be undone.", fates)),
      values.length > 0 && h("p", t("Blocked from now on:"), " ", h("b.words", values.join(", ")))];
    if (!(await confirmed(t("Forget for good?"), warning, t("Forget")))) return;
    try {
      const slow = await call("forget", { request, digest });
      toast(`${t("Forgotten: {deleted} deleted, {rebuilt} rebuilt.", fates)} ${slow ? t("Unlearning and erasure go on in the background.") : t("The receipt is on the Forget tab.")}`);
    } catch (error) {
      if (error.kind === "StalePlanError") await draw();
      throw error;
    }
    [request, selected, target.value, search.value] = [null, "", "", ""];
    emit("forgotten");
    emit("relist");
  }

  const search = h("input", { type: "search", placeholder: t("Search the memory"), "aria-label": t("Search the memory"), oninput: debounced(() => ask(null), 250) });
  const examples = { values: t("A name, a number…"), messages: "12", people: t("Their name"), wish: t("my diabetes") };
  const target = h("input.grow", { "aria-label": t("What to forget"), required: true, placeholder: examples.values });
  const kinds = [["values", t("A value")], ["messages", t("A message, by number")], ["people", t("A person")], ["wish", t("In my own words")], ["conversations", t("This conversation")]];
  const kind = select(kinds, "values", (value) => Object.assign(target, { disabled: value === "conversations", placeholder: examples[value] ?? "" }), { "aria-label": t("Kind of request") });
  async function onsubmit(event) {
    event.preventDefault();
    if (kind.value === "wish") return offer(await call("suggest", { wish: target.value }), ask);
    const named = { conversations: view.conversation, messages: target.value.replace(/^\s*#/, "") }[kind.value] ?? target.value;
    ask({ [kind.value]: [named] });
  }

  const page = h("div.stack", counts,
    h("div.beside",
      card(null, h("div.bar", search, checkbox(t("As the cloud sees it"), cloud, (masked) => ((cloud = masked), draw())), legend()), caption, frame),
      h("div.stack", card(t("Forget"), h("form.stack", { onsubmit }, kind, h("div.bar", target, h("button.button.primary", t("Preview")))), nodeList, verdict), nodeCard)),
    planCard);

  on("view", (changes) => "conversation" in changes && ([request, selected, search.value] = [null, "", ""]));
  keepDrawn("view data labels", () => draw());
  onErrand((errand) => ask(errand.request));
  addEventListener("resize", debounced(() => frame.offsetParent && draw(), 300));
}
