// A memory system's own graph: the one that came with a dump, or that of a connected store.
import { button, card, debounced, field, fill, h, hint, latest, select } from "./dom.js";
import { badge, legend } from "./marks.js";
import { kindName } from "./plan.js";
import { plot } from "./plot.js";
import { on, open } from "./state.js";
import { t } from "./words.js";

const NARROWEST = 760;

/** A card that shows itself only for a conversation with such a graph. */
export const dumpCard = (call) => graphCard(t("The graph in this dump"), t("Search the dump"), (part) => call("dump", part), true);

/** `fetchPart` gives what `drawn_part` in inspector/ui/systems.py does, or null to hide the card. */
export function graphCard(title, searching, fetchPart, isDump = false) {
  const [graph, caption, chooser, chosen] = [h("div"), hint(), h("div"), h("div.stack")];
  let focus = "";
  const pick = (id) => ((focus = id ?? ""), draw());
  const search = h("input", { type: "search", placeholder: searching, "aria-label": searching, oninput: debounced(() => pick(""), 250) });
  const element = h("div", { hidden: true },
    card(title, h("div.bar", search, legend()), caption, h("div.graph", graph), chooser, chosen));
  const fetchDump = latest(() => fetchPart({ width: Math.max(NARROWEST, element.parentElement.clientWidth - 30), focus, search: search.value }));

  async function draw() {
    const shown = await fetchDump();
    element.hidden = !shown;
    if (!shown) return;
    const { nodes, total, inferred, forgotten, unanalysed } = shown;
    fill(caption, [
      !nodes.length ? (search.value ? t("No node holds that text.") : t("Nothing of its graph is left."))
        : nodes.length < total ? t("{n} of {total} nodes. Click one to see its neighbours, or search.", { n: nodes.length, total })
        : t("{n} node.|{n} nodes.", { n: total }),
      isDump ? t("A node's colour is the highest level labelled in its message; 1 also stands for none.")
        : t("Episodes are where or when the store filed its memories. A node's colour is the highest level found in it; 1 also stands for none."),
      inferred > 0 && (isDump ? t("Dashed links are inferred: the dump does not state them.") : t("Dashed links lead to private values that the detector found.")),
      forgotten > 0 && t("{n} node is left out, as its message was forgotten.|{n} nodes are left out, as their messages were forgotten.", { n: forgotten }),
      isDump && unanalysed > 0 && t("{n} message is not analysed yet, and shows as PL1.|{n} messages are not analysed yet, and show as PL1.", { n: unanalysed }),
    ].filter(Boolean).join(" "));
    fill(chooser, nodes.length > 0 && field(t("Or choose a node of the picture"),
      select([["", "…"], ...nodes.map(({ node }) => [node.id, `${kindName(node.kind)}: ${[...node.text].slice(0, 60).join("")}`])], focus, pick)));
    const { node, message } = nodes.find((each) => each.node.id === focus) ?? {};
    fill(chosen, node && h("div.bar", badge(node.level, kindName(node.kind)), h("p.words.clamped.grow", { dir: "auto" }, node.text),
      message > 0 && button(t("Open the message"), () => open("inspect", { message }))));
    graph.hidden = !nodes.length;
    await plot(graph, shown.figure, pick);
  }

  on("view forgotten", (changes) => (!changes || "conversation" in changes) && ([focus, search.value] = ["", ""]));
  return { element, draw };
}
