// A five-minute privacy review, on the samples.
import { button, fill, h, hint } from "./dom.js";
import { open, setView, site, view } from "./state.js";
import { t } from "./words.js";

const [HEALTH, GROUP] = ["Living with diabetes", "A secret in a group chat"];

/** Each step names all that it needs, so that it is the same after Back, or after the user has looked around. */
const steps = (call) => [
  {
    title: t("What is private here?"),
    text: t("“Original” colours each private span by the harm it can do, from PL1 to PL4. Click one to see what it is and why it was found."),
    tab: "inspect",
    subject: "[data-view=original]",
  },
  {
    title: t("What does the cloud get?"),
    text: t("Only the text under “What the cloud sees”. The level is now PL3, so names leave in clear. Even a placeholder tells its type: try Untyped and Irreversible above."),
    level: "PL3",
    tab: "inspect",
    subject: "[data-view=cloud]",
  },
  {
    title: t("Put a miss right"),
    text: t("Whatever has no label leaves in clear. Select some words under “Original” and choose a type: the cloud's view changes at once, and Undo takes it back."),
    tab: "inspect",
    subject: "[data-view=original]",
  },
  {
    title: t("What does memory keep?"),
    text: t("Messages support facts, and facts support entities and summaries. One fact often rests on several messages, so deleting one message rarely removes it."),
    tab: "memory",
    errand: () => ({ example: null }),
    subject: "#memory-panel .memory",
  },
  {
    title: t("What would forgetting remove?"),
    text: t("This is the plan for the sample's messages that say “diabetes”: what is deleted, and what is rebuilt without them. The Tour changes nothing."),
    tab: "memory",
    async errand() {
      const messages = [...new Set((await call("find", { text: "diabetes" })).map(([message]) => message))];
      return { example: messages.length ? { messages } : null };
    },
    subject: "#memory-panel .card:has([data-fate])",
  },
  {
    title: t("Who may hear it?"),
    text: t("In this group chat somebody shared a secret. Bob asks about it. Compare his answer with what was held back, then choose who else asks."),
    sample: GROUP,
    tab: "ask",
    part: "question",
    errand: () => ({ question: "What did Alice say about her doctor's visit?", setting: { asker: "Bob Whitfield", assistant: "", after: 0 } }),
    subject: "#ask-panel form",
  },
  {
    title: t("Is it really gone?"),
    text: t("Every applied request leaves a receipt here, and the audit checks the whole store against the log. The Files tab writes a report to pass on, and the Live tab shows all this for a running assistant."),
    tab: "forget",
    part: "receipts",
    subject: "#receipts-panel .card",
  },
];

/** Keep the subject clear of the Tour's box while its tab is drawn around it, until the user takes over. */
function follow(subject, box, signal) {
  const timer = setInterval(() => {
    const element = document.querySelector(subject);
    if (!element?.offsetParent) return;
    const [place, cover] = [element.getBoundingClientRect(), box.getBoundingClientRect()];
    const highest = Math.max(0, element.closest(".messages")?.getBoundingClientRect().top ?? 0);
    if (place.top >= highest && place.top + Math.min(place.height, 240) <= cover.top) return;
    element.closest(".messages")?.scrollTo(0, 0);
    scrollBy(0, element.getBoundingClientRect().top - 40);
  }, 150);
  const stop = () => clearInterval(timer);
  signal.addEventListener("abort", stop);
  for (const event of ["wheel", "pointerdown", "keydown"]) addEventListener(event, stop, { signal, passive: true });
  setTimeout(stop, 10000);
}

let end = null;

export function tour(root, call) {
  end?.();
  const box = root.appendChild(h("aside.tour", { "aria-label": t("Tour"), "aria-live": "polite", onkeydown: (event) => event.key === "Escape" && end() }));
  const all = steps(call);
  const own = { level: view.level, mode: view.mode, blind: view.blind, undo_after: 0 };
  let step = new AbortController();
  // The level and the masking also govern the user's exports, so they get theirs back.
  end = () => {
    end = null;
    step.abort();
    box.remove();
    setView(own);
    if (own.blind) open("inspect");
  };
  async function show(place) {
    const { title, text, sample = HEALTH, level = "PL2", tab, part, errand, subject } = all[place];
    const conversation = site.conversations.find((each) => each.sample && each.title === sample)?.id;
    step.abort();
    const { signal } = (step = new AbortController());
    const last = place === all.length - 1;
    const next = button(last ? t("Finish") : t("Next"), () => (last ? end() : show(place + 1)), "primary");
    fill(box, h("h3", title), h("p", text), !conversation && hint(t("This step's sample was forgotten or has become your own, so the Tour does not open it.")),
      h("div.bar", h("span.grow", hint(t("{place} of {count}", { place: place + 1, count: all.length }))),
        !last && button(t("Close"), () => end(), "quiet"), place > 0 && button(t("Back"), () => show(place - 1)), next));
    next.focus({ preventScroll: true });
    if (!conversation) return;
    // Undo reaches only what is tried out at this stop, and never the user's earlier work.
    setView({ conversation, level, mode: "typed", blind: false, undo_after: Number.MAX_SAFE_INTEGER });
    const [wanted, undo_after] = await Promise.all([errand?.(), call("newest_step")]);
    if (signal.aborted) return;
    setView({ undo_after });
    open(tab, wanted);
    if (part) open(part);
    follow(subject, box, signal);
  }
  show(0);
}
