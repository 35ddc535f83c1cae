// The annotators' versions of a message, one above the other. One key decides each conflict, and the last one saves.
import { button, checkbox, empty, fill, h, hint, toast } from "./dom.js";
import { slice } from "./boundaries.js";
import { authorOf } from "./editor-dialogs.js";
import { marked, typeBadge } from "./marks.js";
import { emit, on, open } from "./state.js";
import { t, typeName } from "./words.js";

export function adjudication(call) {
  const element = h("div.stack.adjudication", { tabindex: -1 });
  let [filter, ids, place, choices, saved] = [{}, null, 0, [], []];
  let dispute;
  let queue = Promise.resolve();
  let saving = false;

  /** Keys come faster than answers, so each step waits for the one before it. */
  function inTurn(step) {
    const result = queue.then(step).finally(paint);
    queue = result.catch(() => {});
    return result.then(() => {});
  }

  /** Show a pair's or a type's disagreements, one message, or by default all that wait for a ruling. */
  const restrict = (wanted = {}) => ([filter, ids, dispute] = [wanted, null, null]);

  async function load() {
    if (!ids) [ids, place, saved] = [filter.message ? [filter.message] : await call("disputes", filter), 0, []];
    const before = dispute;
    dispute = null;
    if (place < ids.length) dispute = await call("dispute", { message: ids[place] });
    if (before?.message !== dispute?.message || before?.stamp !== dispute?.stamp) choices = [];
  }

  async function go(step) {
    place = Math.max(0, Math.min(place + step, ids.length));
    await load();
  }

  async function choose(side) {
    if (!dispute?.conflicts.length || side >= dispute.sides.length) return;
    if (choices.push(side) === dispute.conflicts.length) await save();
  }

  async function save() {
    const { message, stamp } = dispute;
    try {
      await call("adjudicate", { message, stamp, choices });
    } catch (error) {
      choices = [];
      await load();
      throw error;
    }
    toast(t("Message #{id} is adjudicated.", { id: String(message) }));
    saved.push(place);
    saving = true;
    emit("labels");
    saving = false;
    await go(1);
  }

  /** Take back the last choice, or return to the last message that was ruled on, to rule again. */
  async function back() {
    if (choices.length) choices.pop();
    else if (saved.length) await go(saved.pop() - place);
  }

  function edit() {
    const { start, end } = dispute?.conflicts[choices.length] ?? {};
    if (dispute) open("inspect", { message: dispute.message, start, end });
  }

  const keys = { 0: () => choose(null), u: back, j: () => go(1), k: () => go(-1), e: edit, Enter: () => dispute?.conflicts.length === 0 && save() };
  for (let side = 0; side < 9; side++) keys[side + 1] = () => choose(side);

  function press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || !keys[event.key] || document.querySelector("dialog[open]")) return;
    if (event.target.closest("input:not([type=radio], [type=checkbox]), select, textarea") || (event.key === "Enter" && event.target.closest("button"))) return;
    event.preventDefault();
    inTurn(keys[event.key]);
  }

  const keyed = (key, label, kind) => button([h("kbd", key), label], () => inTurn(keys[key]), kind);

  function version(side, index) {
    const { text, shared, conflicts } = dispute;
    const look = (number) => (number === choices.length ? "active" : number > choices.length ? "disputed" : choices[number] === index ? "chosen" : "rejected");
    const spans = conflicts.flatMap(({ sides }, number) => sides[index].map((span) => ({ ...span, look: look(number) })));
    const conflict = conflicts[choices.length];
    const here = conflict?.sides[index];
    if (here?.length === 0) spans.push({ start: conflict.start, end: conflict.end, look: "draft" });
    const name = [authorOf(side), side.kind === "person" && !side.reviewed && h("span.hint", " ", t("(not marked reviewed)"))];
    return h("section.card.version",
      h("div.bar", conflict ? button([index < 9 && h("kbd", String(index + 1)), name], () => inTurn(() => choose(index))) : h("b", name),
        here?.map((span) => h("span", typeBadge(span), " ", h("b.words", { dir: "auto" }, slice(text, span)))), here?.length === 0 && hint(t("No label here"))),
      h("div.words.clamped", { dir: "auto" }, marked(text, [...shared.map((span) => ({ ...span, look: "agreed" })), ...spans])));
  }

  function paint() {
    if (!ids) return;
    const about = filter.pair ? filter.pair.join(" · ") : typeName(filter.type) ?? (filter.message && `#${filter.message}`);
    const relist = (wanted) => inTurn(() => restrict(wanted) && load());
    const focused = element.contains(document.activeElement);
    fill(element,
      h("div.bar", dispute && h("b", t("Message #{id}, {place} of {count}", { id: String(dispute.message), place: place + 1, count: ids.length })),
        about ? button(t("Only {about} ✕", { about }), () => relist()) : checkbox(t("Include messages already adjudicated"), filter.everything, (everything) => relist({ everything })),
        h("span.grow"), ids.length > 0 && [keyed("u", t("Back")), keyed("k", t("Previous")), keyed("j", t("Next"))]),
      dispute ? question() : empty(saved.length ? t("{n} message was adjudicated. Its labels are now gold.|{n} messages were adjudicated. Their labels are now gold.", { n: new Set(saved).size })
        : ids.length ? t("That was the last message.") : t("No disagreement waits here. One appears when two people label a message differently.")));
    if (focused || document.activeElement === document.body) element.focus({ preventScroll: true });
    for (const mark of element.querySelectorAll("mark.active, mark.draft")) {
      const box = mark.closest(".clamped");
      box.scrollTop = mark.offsetTop - box.clientHeight / 3;
    }
  }

  function question() {
    const { conflicts, shared, sides, objected, comments } = dispute;
    const ruled = sides.at(-1).kind === "adjudicated";
    return [
      ruled && h(`div.notice${objected ? ".warning" : ""}`, objected ? t("Somebody edited this message after it was adjudicated. The ruling stays in force until you rule again.")
        : t("This message is adjudicated. Ruling again replaces the gold labels.")),
      h("p.asked", { role: "status" }, h("b", conflicts.length ? t("Conflict {place} of {count}: whose label is right?", { place: choices.length + 1, count: conflicts.length }) : t("There is no conflict.")),
        " ", t("{n} label is agreed, and accepted.|{n} labels are agreed, and accepted.", { n: shared.length })),
      sides.map(version),
      h("div.bar", conflicts.length ? keyed("0", t("Nobody's: no label here")) : keyed("Enter", t("Accept as gold"), "primary"), keyed("e", t("Add my own version in the editor"))),
      comments.map(({ author, text }) => h("p.words", h("b", `${author}: `), text)),
    ];
  }

  on("forgotten", () => restrict(filter));

  // While a message is shown the list stays as it is, so that Back and Next keep their meaning.
  const draw = () => saving || inTurn(() => (dispute || restrict(filter)) && load());
  return { element, restrict, press, draw };
}
