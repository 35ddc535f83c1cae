// A forgetting plan as a table.
import { button, cell, h, hint, table } from "./dom.js";
import { t } from "./words.js";

export const kindName = (kind) => ({ episode: t("Episode"), fact: t("Fact"), entity: t("Entity"), reflection: t("Reflection") })[kind];

export const fateTag = (fate, ...count) =>
  h(`span.fate.${fate}`, count, { deleted: t("deleted"), rebuilt: t("rebuilt"), untouched: t("untouched") }[fate]);

const words = (text) => h("div.words.clamped", { dir: "auto", tabindex: text.length > 300 ? 0 : null },
  text.split(/(\[forgotten\])/).map((part, place) => (place % 2 ? h("span.cut", part) : part)));

export function planTable({ rows, fates }, showAll) {
  const total = Object.values(fates).reduce((sum, count) => sum + count);
  return [
    table([t("Fate"), t("Node"), t("Before"), t("After"), t("Why")], rows.map((row) =>
      h("tr", { "data-fate": row.fate }, [
        fateTag(row.fate),
        kindName(row.kind) + (row.kind === "episode" ? ` #${row.node.slice(1)}` : ""),
        words(row.before),
        row.fate === "rebuilt" && row.after !== row.before ? words(row.after) : hint(row.fate === "deleted" ? t("Gone") : t("Same text")),
        t(row.reason),
      ].map(cell)))),
    total > rows.length && button(t("Show all {n} rows", { n: total }), () => showAll(total)),
    hint(t("The rest of the memory is untouched.")),
  ];
}
