// The controls that serve every tab, and the state of the background work.
import { button, choice, field, fill, h } from "./dom.js";
import { emit, on, open, setView, site, view } from "./state.js";
import { t } from "./words.js";

// The browser keeps the controls across a reload. They hold no text of a conversation.
const KEY = "inspector-view";

function remembered() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY)) ?? {};
  } catch {
    return {}; // A browser may deny a framed page its storage.
  }
}

function remember() {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(view));
  } catch {}
}

export default async function toolbar({ root, call }) {
  const picker = h("select.picker", { onchange: () => setView({ conversation: Number(picker.value) }) });
  const notices = h("div.notices", { "aria-live": "polite" });

  async function list(wanted = view.conversation) {
    site.conversations = await call("conversations");
    const option = ({ id, title, owner, size }) =>
      h("option", { value: id }, [title, owner !== title && owner, t("{n} message|{n} messages", { n: size })].filter(Boolean).join(" · "));
    const own = site.conversations.filter((each) => !each.sample);
    const samples = site.conversations.filter((each) => each.sample);
    fill(picker, [[t("Your conversations"), own], [t("Samples"), samples]].map(([label, each]) => each.length > 0 && h("optgroup", { label }, each.map(option))));
    view.conversation = (site.conversations.find(({ id }) => id === wanted) ?? own[0] ?? samples[0])?.id ?? 0;
    picker.value = view.conversation;
    remember();
  }

  let seen = "";
  async function poll() {
    const status = await call("status").catch(() => null);
    if (JSON.stringify(status) === seen) return;
    seen = JSON.stringify(status);
    const before = site.status;
    site.status = status ?? {};
    fill(notices, status ? describe(status) : notice("error", t("The server does not answer. Everything shown as saved is kept.")));
    if (status?.waiting < before.waiting) emit("labels");
    emit("status");
  }

  const act = (name, values) => async () => {
    await call(name, values);
    await poll();
  };
  const notice = (kind, ...parts) => h(`div.notice.${kind}`, parts);
  const describe = ({ loading, warning, waiting, paused, problem, jobs }) => [
    warning && notice("warning", h("span", h("b", t("Only the rules are running.")), " ",
      t("Other people's names, illnesses, debts, journeys and relationships will be missed and leave in clear."), " ", warning)),
    problem && notice("error", problem, button(t("Try again"), act("analyse", { go: true }))),
    loading && notice("busy", t("Loading the detector. The first start downloads its base model, about 480 MB; the samples work meanwhile.")),
    !loading && !problem && waiting > 0 && notice(paused ? "info" : "busy", t("{n} message waits for the detector.|{n} messages wait for the detector.", { n: waiting }),
      button(paused ? t("Resume") : t("Pause"), act("analyse", { go: paused }), "quiet")),
    Object.entries(jobs).map(([kind, job]) => job.running &&
      notice("busy", `${t(job.title)}: ${t(job.step)}`, h("progress", { max: 1, value: job.share }), button(t("Cancel"), act("cancel", { kind }), "quiet"))),
  ].map((each) => each || null);

  Object.assign(site, await call("settings"));
  Object.assign(view, { level: site.level, name: site.name }, remembered(), site.login && { name: site.name });
  await list();

  const levels = [
    ["PL2", "PL2+", t("Hide all that identifies, can harm or is usable at once")],
    ["PL3", "PL3+", t("Hide what can harm or is usable at once")],
    ["PL4", "PL4", t("Hide only what is usable at once")],
  ];
  const modes = [
    ["typed", t("Typed"), t("Placeholders such as <Email_1>, restored in the reply")],
    ["untyped", t("Untyped"), t("Placeholders such as <Mask_1>, restored in the reply")],
    ["irreversible", t("Irreversible"), t("*** in place of every value; nothing is restored")],
  ];
  fill(root,
    h("div.toolbar",
      h("h1", h("img", { src: "favicon.ico", alt: "" }), "Memory Privacy Inspector"),
      h("div.bar.grow", field(t("Conversation"), picker), button(t("Load…"), () => open("files"))),
      choice(t("Hide from the cloud"), levels, view.level, (level) => setView({ level })),
      choice(t("Masking"), modes, view.mode, (mode) => setView({ mode })),
      field(t("Labelling as"), h("input.name", { value: view.name, maxlength: 80, readonly: site.login, onchange: (event) => setView({ name: event.target.value }) }))),
    notices);

  on("view", () => {
    picker.value = view.conversation;
    remember();
  });
  on("relist", async (wanted) => {
    await list(wanted ?? undefined);
    emit("data");
    poll();
  });
  on("labels", () => site.conversations.find(({ id }) => id === view.conversation)?.sample && list());
  on("poll", poll);
  emit("ready");
  for (;;) {
    await poll();
    await new Promise((resolve) => setTimeout(resolve, notices.querySelector(".busy") ? 1000 : 4000));
  }
}
