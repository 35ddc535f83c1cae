// The Memory tab: an owner's facts as a list and as a graph, and what a forgetting request would do to them.
import { button, card, checkbox, debounced, empty, field, fill, h, hint, select } from "./dom.js";
import { FactList } from "./fact-list.js";
import { Forgetting } from "./forgetting.js";
import { badge, legend } from "./marks.js";
import { kindName } from "./plan.js";
import { load, plot } from "./plot.js";
import { emit, on, open, site, view } from "./state.js";
import { ME, t, typeName } from "./words.js";

const NARROWEST = 760;

export default function memory({ root, shown: inView, call, keepDrawn, onErrand }) {
  const [counts, graph, caption, nodeCard] = [h("div.tiles"), h("div"), hint(), h("div")];
  const frame = h("div.graph", graph);
  const nodeList = h("div");
  let cloud = false;

  const setting = () => ({ width: Math.max(NARROWEST, Math.round(frame.clientWidth)), cloud });
  const forgetting = new Forgetting({ call, setting, show: (plan) => (plan ? show(plan) : drawPicture()) });
  const list = new FactList({ call, cloud: () => cloud, moved: () => forgetting.ask(null), forget });
  let pictures = 0;

  async function draw() {
    if (!view.conversation) return fill(root, empty(t("The memory is empty."), " ", button(t("Load a conversation"), () => open("files"), "primary")));
    if (!page.isConnected) fill(root, page);
    // The list comes first: the picture is of its facts, and takes longer.
    if (forgetting.request) await Promise.all([list.reload(), drawPicture()]);
    else if (await list.reload()) await Promise.all([drawPicture(), load()]);
  }

  async function drawPicture() {
    if (forgetting.request) return forgetting.reload();
    const turn = ++pictures;
    const shown = await call("picture", { ...setting(), ...list.subject });
    if (turn === pictures && !forgetting.request) await show(shown);
  }

  function forget(id) {
    list.mark(id);
    forgetting.card.scrollIntoView({ block: "nearest" });
    return forgetting.ask({ nodes: [id] });
  }

  async function show(shown) {
    const { request } = forgetting;
    const selected = request?.nodes?.length === 1 ? request.nodes[0] : request ? "" : list.selected;
    drawCounts(shown);
    fill(caption, request ? t("The plan: ✕ is deleted, ↻ is rebuilt, and the rest is untouched.")
      : !shown.nodes.length ? !list.isWhole && t("Nothing to draw.")
      : list.selected ? t("The selection, with its neighbours. Click a node to see what forgetting it would do.")
      : list.isWhole ? t("The open conversation's best-supported facts; (2) means two messages say it. Click a node to see what forgetting it would do.")
      : shown.nodes.some(({ kind }) => kind === "fact") ? t("The first facts of this page; select another in the list to see it. Click a node to see what forgetting it would do.")
      : t("No fact holds this text, but these messages do. Click one to see what forgetting it would do."));
    const pick = (id) => id && forget(id);
    fill(nodeList, field(t("Or choose a node of the picture"),
      select([["", "…"], ...shown.nodes.map((node) => [node.id, `${kindName(node.kind)}: ${[...(node.value || node.text)].slice(0, 60).join("")}`])], selected, pick)));
    const node = shown.nodes.find(({ id }) => id === selected);
    fill(nodeCard, node && card(kindName(node.kind),
      h("div.bar", badge(node.level, ["fact", "reflection"].includes(node.kind) ? t(node.about) : node.kind === "entity" ? typeName(node.about) : node.about), node.sources > 0 && hint(t("{n} source|{n} sources", { n: node.sources }))),
      h("p.words.clamped", { dir: "auto" }, node.text), !cloud && [hint(t("The cloud remembers:")), h("p.words.clamped", { dir: "auto" }, shown.cloud[node.id])],
      node.kind === "episode" && button(t("Open the message"), () => open("inspect", { message: Number(node.id.slice(1)) }))));
    graph.hidden = !shown.nodes.length;
    await plot(graph, shown.figure, pick);
  }

  function drawCounts({ counts: found, owner }) {
    const of = (kind) => ({ n: found[kind]?.[0] ?? 0, several: found[kind]?.[1] ?? 0, owner });
    const about = {
      episode: owner === ME ? t("message in your memory|messages in your memory", of("episode")) : t("message in {owner}'s memory|messages in {owner}'s memory", of("episode")),
      fact: t("fact, {several} with several sources|facts, {several} with several sources", of("fact")),
      entity: t("entity: a person, place or value|entities: people, places, values", of("entity")),
      reflection: t("reflection that sums up facts|reflections that sum up facts", of("reflection")) };
    fill(counts, Object.entries(about).map(([kind, title]) => h("section.tile", h("div", h("strong", (found[kind]?.[0] ?? 0).toLocaleString()), h("h3", title)))));
  }

  const page = h("div.stack", counts,
    h("div.bar", checkbox(t("As the cloud sees it"), cloud, (masked) => ((cloud = masked), draw())), legend()),
    h("div.memory", list.card, h("div.stack", forgetting.card, card(null, caption, frame, nodeList), nodeCard)),
    forgetting.table);

  on("view", (changes) => "conversation" in changes && (forgetting.clear(), list.reset()));
  on("forgotten", () => (forgetting.clear(), list.clearSearch()));
  // While the detector runs, labels change all the time: that must not keep a draw from ending, or disturb a list or a plan.
  let drawing = false;
  on("labels", () => (site.status.waiting > 0 && inView() && (drawing || forgetting.request || !list.isWhole)) || emit("remembered"));
  keepDrawn("view data remembered stores", () => ((drawing = true), draw().finally(() => (drawing = false))));
  onErrand((errand) => {
    if (errand.everywhere) forgetting.reachEverywhere();
    if ("example" in errand) forgetting.example = errand.example;
    return forgetting.ask(errand.request ?? errand.example);
  });
  addEventListener("resize", debounced(() => frame.offsetParent && drawPicture(), 300));
}
