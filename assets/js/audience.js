// Who can learn what: a heat map of people against topics, and the memory graph as one person may see it.
import { card, debounced, empty, field, fill, h, hint, latest, select } from "./dom.js";
import { change, chooser, nothingLoaded, sentence, setting, topicName } from "./hearing.js";
import { legend } from "./marks.js";
import { plot } from "./plot.js";
import { view } from "./state.js";
import { t, whom } from "./words.js";

const NARROWEST = 760;

export default function audience({ root, call, keepDrawn }) {
  const who = chooser();
  const [heat, graph, graphTitle, cellTitle, topics, sayings, bare] = [h("div"), h("div"), h("h3"), h("h3"), h("div"), h("ul.sayings.scroll"), h("div")];
  const frame = h("div.graph", graph);
  let topic = "";

  const fetchAll = latest(() => Promise.all([call("heat", { setting }), call("graph", { setting, width: Math.max(NARROWEST, Math.round(frame.clientWidth)) })]));
  const fetchCell = latest(() => call("topic", { setting, name: topic }));
  const drawCell = async () => fill(sayings, topic && (await fetchCell()).map(sentence));

  async function draw() {
    if (!view.conversation) return fill(root, nothingLoaded());
    who.draw(await call("people"));
    if (!page.isConnected) fill(root, page);
    const [map, figure] = await fetchAll();
    if (!map.topics.includes(topic)) topic = map.topics.includes("health") ? "health" : (map.topics[0] ?? "");
    fill(cellTitle, t("Sentence by sentence, for {asker}", { asker: whom(setting.asker) }));
    fill(graphTitle, t("The memory as {asker} may see it", { asker: whom(setting.asker) }));
    fill(topics, topic && field(t("Topic"), select(map.topics.map((each) => [each, topicName(each)]), topic, (chosen) => ((topic = chosen), drawCell()))));
    fill(bare, !figure && empty(t("They may hear none of the memory's facts.")));
    [heat.hidden, graph.hidden] = [!topic, !figure];
    if (topic) map.figure.layout.xaxis.ticktext = map.topics.map((each) => topicName(each).replaceAll("<", "&lt;"));
    if (topic) map.figure.layout.yaxis.ticktext.splice(-1, 1, t("A stranger"));
    await Promise.all([drawCell(), figure && plot(graph, figure),
      topic && plot(heat, map.figure, (_, { y, x }) => ((topic = map.topics[x]), change({ asker: map.names[y] })))]);
  }

  const page = h("div.stack", card(null, who.bar),
    h("div.columns", h("section.card", { "data-ask": "heat" }, h("h3", t("Who can learn what")),
      hint(t("2/5 means that they may hear two of the five sentences on that topic. Click a cell to read them.")), h("div.heat", heat)),
    h("section.card", { "data-ask": "cell" }, cellTitle, topics, sayings)),
    h("section.card", { "data-ask": "graph" }, h("div.bar", graphTitle, legend()), bare, frame));

  keepDrawn("view data labels hearing", draw);
  addEventListener("resize", debounced(() => frame.offsetParent && draw(), 300));
}
