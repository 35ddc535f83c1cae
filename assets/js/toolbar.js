// The controls that serve every tab, and the state of the background work.
import { button, choice, confirmed, field, fill, h, save, toast } from "./dom.js";
import { searchDialog } from "./search.js";
import { emit, on, open, setView, site, view } from "./state.js";
import { tour } from "./tour.js";
import { language, recall, remember, setLanguage, t } from "./words.js";

export default async function toolbar({ root, call }) {
  const picker = h("select.picker", { onchange: () => setView({ conversation: Number(picker.value) }) });
  const notices = h("div.notices", { "aria-live": "polite" });

  async function list(wanted) {
    site.conversations = await call("conversations");
    wanted ??= view.conversation;
    const option = ({ id, title, owner, size }) =>
      h("option", { value: id }, [title === "Live traffic" ? t("Live traffic") : title, owner !== title && owner, t("{n} message|{n} messages", { n: size })].filter(Boolean).join(" · "));
    const own = site.conversations.filter((each) => !each.sample);
    const samples = site.conversations.filter((each) => each.sample);
    const listed = JSON.stringify(site.conversations.map(({ id, title, owner, sample, size }) => [id, title, owner, sample, document.activeElement === picker || size]));
    // Traffic changes the counts all the time, and new options would close a list that is open.
    if (picker.listed !== (picker.listed = listed)) fill(picker, [[t("Your conversations"), own], [t("Samples"), samples]].map(([label, each]) => each.length > 0 && h("optgroup", { label }, each.map(option))));
    view.conversation = (site.conversations.find(({ id }) => id === wanted) ?? own[0] ?? samples[0])?.id ?? 0;
    picker.value = view.conversation;
    remember("view", view);
  }

  let seen = "";
  let missed = false;
  let erased = false;
  on("unanswered", () => (missed = true));
  async function poll() {
    const status = await call("status").catch(({ kind, message }) =>
      ({ kind, refused: kind === "Unanswered" ? t("The server did not answer; trying again…") : message }));
    if (erased || status.kind === "ErasedError" || (!status.refused && status.workspace !== site.workspace)) return clear();
    if (!status.refused && JSON.stringify(status.forgettings) !== JSON.stringify(site.forgettings)) {
      emit("forgotten");
      site.forgettings = status.forgettings;
      missed = true;
    }
    if (missed && !status.refused) {
      missed = false;
      list().then(() => emit("data"), () => {});
    }
    if (JSON.stringify(status) === seen) return;
    seen = JSON.stringify(status);
    const before = site.status;
    if (status.refused) return fill(notices, notice("error", status.refused, button(t("Reload"), () => location.reload())));
    site.status = status;
    fill(notices, describe(status));
    if (status.arrivals !== before.arrivals && "arrivals" in before) list().then(() => emit("arrived"), () => {});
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
      notice("busy", `${t(job.title)}: ${t(job.step)}`, h("progress", { max: 1, value: job.share }),
        job.cancelling ? h("b", t("Cancelling…")) : button(t("Cancel"), act("cancel", { kind }), "quiet"))),
  ].map((each) => each || null);

  /** Nothing of an erased workspace stays on show, in this tab of the browser or in another. */
  function clear() {
    if (erased) return;
    erased = true;
    emit("erased");
    remember("view", null);
    for (const each of document.querySelectorAll("dialog.mpi, .mpi.toast")) each.remove();
    fill(root, notice("warning", h("span.grow", t("Your workspace was erased.")), button(t("Start again"), () => location.reload(), "primary")));
  }
  const otherTabs = Object.assign(new BroadcastChannel("inspector-erased"), { onmessage: ({ data }) => data === site.workspace && clear() });

  async function downloadWork() {
    const file = await call("my_work");
    save(file);
    if (file.fits) toast(t("To go on with this work later, upload the file on the Files tab."));
    else toast(t("Your work has outgrown this server's quota. The file is whole, but only an app of your own will load it."), "error");
  }

  async function erase() {
    if (!(await confirmed(t("Erase your workspace?"), h("p", t("All that you loaded and labelled goes. Download your work first if you want to keep it.")), t("Erase")))) return;
    await call("erase");
    otherTabs.postMessage(site.workspace);
    clear();
    location.reload();
  }

  try {
    Object.assign(site, await call("settings"));
    Object.assign(view, { level: site.level, name: site.name }, recall("view"), { undo_after: 0 }, site.login && { name: site.name });
    await list();
  } catch (error) {
    return fill(root, notice("error", error.message, button(t("Reload"), () => location.reload()), h("a", { href: location.href, target: "_blank" }, t("Open in its own tab"))));
  }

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
      button(t("Download my work"), downloadWork), button(t("Erase it now"), erase)),
    h("div.toolbar",
      h("h1", h("img", { src: "favicon.ico", alt: "" }), "Memory Privacy Inspector"),
      h("div.bar.grow", field(t("Conversation"), picker), button(t("Load…"), () => open("files")), button(t("Search…"), () => searchDialog(call))),
      levelChoice, modeChoice,
      field(t("Labelling as"), h("input.name", { value: view.name, maxlength: 80, readonly: site.login, onchange: (event) => setView({ name: event.target.value }) })),
      h("div.bar.tight", button(t("Tour"), () => tour(root, call), "quiet"),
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
  on("forgotten", () => {
    site.forgettings.count++; // So the poll does not announce this page's own request again.
    for (const box of document.querySelectorAll("dialog.mpi")) box.close();
  });
  on("poll", poll);
  emit("ready");
  for (const event of ["online", "focus"]) addEventListener(event, poll);
  while (!erased) {
    await poll();
    await new Promise((resolve) => setTimeout(resolve, missed || notices.querySelector(".busy, .error") ? 1000 : 4000));
  }
}
