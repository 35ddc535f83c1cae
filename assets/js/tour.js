// A five-minute privacy review, on the samples.
import { button, fill, h, hint } from "./dom.js";
import { open, setView, site } from "./state.js";
import { t } from "./words.js";

const sample = (title) => site.conversations.find((each) => each.title === title) && { conversation: site.conversations.find((each) => each.title === title).id };

const steps = () => [
  {
    title: t("What is private here?"),
    text: t("The first column colours each private span by the harm it can do, from PL1 to PL4. Click one to see what it is and why it was found."),
    view: { ...sample("Living with diabetes"), level: "PL2", mode: "typed", blind: false },
    tab: "inspect",
  },
  {
    title: t("What does the cloud get?"),
    text: t("Only the middle column. The level is now PL3, so names leave in clear. Even a placeholder tells its type: try Untyped and Irreversible above."),
    view: { level: "PL3" },
    tab: "inspect",
  },
  {
    title: t("Put a miss right"),
    text: t("Whatever has no label leaves in clear. Select some words in the first column and choose a type: the cloud's view changes at once, and Undo takes it back."),
    view: { level: "PL2", mode: "typed" },
    tab: "inspect",
  },
  {
    title: t("What does memory keep?"),
    text: t("Messages support facts, and facts support entities and summaries. One fact often rests on several messages, so deleting one message rarely removes it."),
    tab: "memory",
  },
  {
    title: t("What would forgetting remove?"),
    text: t("This is the plan for “diabetes”: what is deleted, and what is rebuilt without it. Nothing changes until you apply it."),
    tab: "memory",
    errand: { request: { values: ["diabetes"] } },
  },
  {
    title: t("Who may hear it?"),
    text: t("In this group chat somebody shared a secret. Choose who asks, and compare their answer with what was held back."),
    view: sample("A secret in a group chat"),
    tab: "ask",
  },
  {
    title: t("Is it really gone?"),
    text: t("Every applied request leaves a receipt here, and the audit checks the whole store against the log. The Files tab writes a report to pass on."),
    tab: "forget",
  },
];

export function tour(root) {
  root.querySelector(".tour")?.remove();
  const box = root.appendChild(h("aside.tour", { "aria-label": t("Tour"), "aria-live": "polite", onkeydown: (event) => event.key === "Escape" && box.remove() }));
  const all = steps();
  function show(place) {
    const { title, text, view, tab, errand } = all[place];
    if (view) setView(view);
    open(tab, errand);
    const last = place === all.length - 1;
    const next = button(last ? t("Finish") : t("Next"), () => (last ? box.remove() : show(place + 1)), "primary");
    fill(box, h("h3", title), h("p", text), h("div.bar", h("span.grow", hint(t("{place} of {count}", { place: place + 1, count: all.length }))),
      !last && button(t("Close"), () => box.remove(), "quiet"), place > 0 && button(t("Back"), () => show(place - 1)), next));
    next.focus({ preventScroll: true });
  }
  show(0);
}
