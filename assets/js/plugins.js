// The "What is installed" card of the Files tab: the detectors, file formats and memory systems that this server has,
// which package adds each one that is not built in, and why any of them cannot be used.
import { card, fill, h, hint } from "./dom.js";
import { t } from "./words.js";

/**
 * @typedef {object} Part
 * @property {"detector" | "format" | "system"} kind
 * @property {string} name
 * @property {string} package The distribution that adds it, or "" if it is built in.
 * @property {string} problem A sentence on why it cannot be used, or "".
 */

/** @param {Part} part */
const chip = (part) =>
  h("span.fate.words", { role: "listitem" }, part.name,
    part.package !== "" && [" ", h("span.hint", t("from {package}", { package: part.package }))]);

/**
 * The names in a row, and under them a warning for each that cannot be used.
 * @param {string} title
 * @param {Part[]} parts
 */
const group = (title, parts) =>
  h("div.field", h("span", title), h("div.bar.tight", { role: "list", "aria-label": title }, parts.map(chip)),
    parts.filter(({ problem }) => problem).map(({ name, problem }) => h("div.notice.warning.words", h("b", name), " ", h("span", t(problem)))));

/** @param {{ root: HTMLElement, call: (name: "installed") => Promise<Part[]> }} panel */
export default async function plugins({ root, call }) {
  const parts = await call("installed");
  const titles = { detector: t("Detectors"), format: t("File formats"), system: t("Memory systems") };
  fill(root, card(t("What is installed"), hint(t("Other Python packages can add to these.")),
    Object.entries(titles).map(([kind, title]) => group(title, parts.filter((part) => part.kind === kind)))));
}
