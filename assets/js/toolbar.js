// The controls that serve every tab, and the state of the background work.
import { button, choice, confirmed, field, fill, h } from "./dom.js";
import { searchDialog } from "./search.js";
import { emit, on, open, setView, site, view } from "./state.js";
import { tour } from "./tour.js";
import { language, recall, remember, setLanguage, t } from "./words.js";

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
    remember("view", view);
  }

  let seen = "";
  async function poll() {
    const status = await call("status").catch((error) => ({ refused: error.message }));
    if (JSON.stringify(status) === seen) return;
    seen = JSON.stringify(status);
    const before = site.status;
    if (status.refused) return fill(notices, notice("error", status.refused, button(t("Reload"), () => location.reload())));
    site.status = status;
    fill(notices, describe(status));
    if (status.waiting < before.waiting) emit("labels");
    emit("status");
  }

  const act = (name, values) => async () => {
    await call(name, values);
    await poll();
  };
  const notice = (kind, ...parts) => h(`div.notice.${kind}`, parts);
  const describe = ({ loading, warning, waiting, paused, problem, search_problem, jobs }) => [
    warning && notice("warning", h("span", h("b", t("Only the rules are running.")), " ",
      t("Other people's names, illnesses, debts, journeys and relationships will be missed and leave in clear."), " ", t(warning))),
    problem && notice("error", t(problem), button(t("Try again"), act("analyse", { go: true }))),
    search_problem && !warning && notice("warning", t("Search goes by words alone."), " ", t(search_problem)),
    loading && notice("busy", t("Loading the detector. The first start downloads its base model, about 480 MB; the samples work meanwhile.")),
    !loading && !problem && waiting > 0 && notice(paused ? "info" : "busy", t("{n} message waits for the detector.|{n} messages wait for the detector.", { n: waiting }),
      button(paused ? t("Resume") : t("Pause"), act("analyse", { go: paused }), "quiet")),
    Object.entries(jobs).map(([kind, job]) => job.running &&
      notice("busy", `${t(job.title)}: ${t(job.step)}`, h("progress", { max: 1, value: job.share }), button(t("Cancel"), act("cancel", { kind }), "quiet"))),
  ].map((each) => each || null);

  async function erase() {
    if (!(await confirmed(t("Erase your workspace?"), h("p", t("All that you loaded and labelled goes. Export your labels on the Files tab first if you want them.")), t("Erase")))) return;
    await call("erase");
    location.reload();
  }

  try {
    Object.assign(site, await call("settings"));
  } catch (error) {
    return fill(root, notice("error", error.message, h("a", { href: location.href, target: "_blank" }, t("Open in its own tab"))));
  }
  Object.assign(view, { level: site.level, name: site.name }, recall("view"), site.login && { name: site.name });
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
  const levelChoice = choice(t("Hide from the cloud"), levels, view.level, (level) => setView({ level }));
  const modeChoice = choice(t("Masking"), modes, view.mode, (mode) => setView({ mode }));
  fill(root,
    site.kind === "public" && notice("warning",
      h("span.grow", t("This is a public server: what you load is sent to it. Your workspace is yours alone, and is erased after an idle hour. For real secrets, run the app yourself.")),
      button(t("Erase it now"), erase)),
    h("div.toolbar",
      h("h1", h("img", { src: "favicon.ico", alt: "" }), "Memory Privacy Inspector"),
      h("div.bar.grow", field(t("Conversation"), picker), button(t("Load…"), () => open("files")), button(t("Search…"), () => searchDialog(call))),
      levelChoice, modeChoice,
      field(t("Labelling as"), h("input.name", { value: view.name, maxlength: 80, readonly: site.login, onchange: (event) => setView({ name: event.target.value }) })),
      h("div.bar.tight", button(t("Tour"), () => tour(root), "quiet"),
        button(language === "zh" ? "English" : "中文", () => setLanguage(language === "zh" ? "en" : "zh"), "quiet"),
        site.login && button(t("Log out"), () => location.assign("logout"), "quiet"))),
    notices);

  on("view", () => {
    picker.value = view.conversation;
    levelChoice.querySelector(`[value=${view.level}]`).checked = modeChoice.querySelector(`[value=${view.mode}]`).checked = true;
    remember("view", view);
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
