// The Files tab: loading conversations, the samples, the exports, the report and backups.
import { button, card, checkbox, confirmed, errorNotice, field, fill, h, hint, save, select, toast } from "./dom.js";
import { emit, may, open, setView, site } from "./state.js";
import { language, t } from "./words.js";

/** A file input that also takes dropped files. */
function chooser(label, chosen, attributes) {
  const input = h("input", { type: "file", ...attributes, onchange: async () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) await chosen(files);
  } });
  return h("label.drop", input, label);
}

function loader(call) {
  const outcome = h("div");
  const owner = h("input", { placeholder: "me", maxlength: 200 });
  const labels = h("textarea", { rows: 3, placeholder: "PER = Real Name\nPET = Pet (PL3)\nMISC = -" });
  const dates = select([["", t("As the file shows")], ["day-first", t("1 February")], ["month-first", t("January 2")]]);
  const text = h("textarea.grow", { rows: 6, "aria-label": t("Text to load"), placeholder: t("Ana: My new number is 608-555-0142.\nAssistant: Noted.") });
  const title = h("input.grow", { maxlength: 200, dir: "auto" });

  async function load(name, values, files) {
    fill(outcome, h("div.notice.busy", { role: "status" }, t("Reading…"), h("progress")));
    try {
      const sent = { owner: owner.value, labels: labels.value, dates: dates.value, ...values };
      show(await call(name, sent, files), () => load(name, { ...sent, unhide: true }, files));
      if (!files && text.value === sent.text) text.value = title.value = "";
    } catch (error) {
      fill(outcome, errorNotice(error.kind === "Unanswered"
        ? t("No answer came from the server, so this may or may not have been stored. Once it answers again, look in the list of conversations, or load this again: nothing is stored twice.")
        : `${error.message} ${t("Nothing was stored.")}`));
    }
  }

  function heldBack(n, loadAnyway) {
    const loss = t("This would remove or lower labels in {n} stored message, so text that is hidden now could reach the cloud.|This would remove or lower labels in {n} stored messages, so text that is hidden now could reach the cloud.", { n });
    const confirm = async () => (await confirmed(t("Remove those labels?"), h("p", loss, " ", t("Undo does not take it back.")), t("Remove labels"))) && loadAnyway();
    return [h("p", h("b", loss), " ", may("manage") ? t("Those labels stay unless you confirm.") : t("Those labels stay. Only an admin can load this in full.")),
      may("manage") && button(t("Remove those labels…"), confirm, "danger")];
  }

  function show({ ids, said, notes, unknown, held_back }, loadAnyway) {
    fill(outcome, h(`div.notice.${held_back || said.length + notes.length > 1 ? "warning" : "info"}`, { role: "status" },
      h("div", [...said, ...notes].map((sentence) => h("p", t(sentence))),
        unknown.length > 0 && h("p", h("b", t("To give an unknown label a type, write a line such as “{name} = Real Name” under Import options, and load the file again.", { name: unknown[0] }))),
        held_back > 0 && heldBack(held_back, loadAnyway)),
      ids.length > 0 && !held_back && button(t("Inspect"), () => open("inspect"), "primary")));
    emit("relist", ids[0]);
    if (!ids.length || held_back) return outcome.scrollIntoView({ block: "nearest" });
    toast([...said, ...(notes.length > 3 ? ["The Files tab says what was skipped, repaired or renamed."] : notes)].map((sentence) => t(sentence)).join(" "));
    open("inspect");
  }

  return [outcome,
    h("div.columns",
      card(t("Upload"), h("div.grow", { id: "upload" }, chooser([h("b", t("Drop files here, or choose them")),
        hint(t("Recognised by their content, zipped or not: ChatGPT, Claude, WhatsApp, Telegram, Slack and WeChat exports; OpenAI, ShareGPT, LoCoMo and MemPrivacy-Bench data; Label Studio, doccano and Presidio labels; Mem0, LangMem and Graphiti dumps; MemArena worlds; CSV and Parquet tables; “Name: text” transcripts."))],
        (files) => load("upload", {}, files), { multiple: true }))),
      card(t("Paste"), h("div.stack", { id: "paste" }, text,
        h("div.bar", field(t("Title (optional)"), title), button(t("Load pasted text"), () => load("paste", { text: text.value, title: title.value }), "primary"))))),
    card(null, h("details", { id: "import-options" }, h("summary", t("Import options"), " ", h("span.hint", t("Owner, label names, order of dates"))),
      h("div.bar", field(t("Owner, if the file names none"), owner), field(t("How to read the date 01/02/2026"), dates), field(t("What a file's label names mean, one a line"), labels))))];
}

export default async function files({ root, call, keepDrawn }) {
  const formats = await call("formats");
  const samples = h("div.stack");
  let values = false;
  const [exported, asking] = [select([]), select([])];
  const fetched = (name, given) => async () => save(await call(name, given?.()));

  async function restore(chosen) {
    const warning = h("p", t("The backup takes the place of the whole workspace. All work since is lost, and whatever was forgotten since comes back."));
    if (!(await confirmed(t("Restore this backup?"), warning, t("Restore")))) return;
    await call("restore_backup", {}, chosen);
    location.reload();
  }

  async function adopt() {
    const offered = site.conversations.filter(({ sample }) => sample);
    const chosen = new Set(offered.map(({ id }) => id));
    const body = h("div.stack", h("p", t("They become your own conversations for good, and enter your exports, reports, training and releases. The Tour no longer uses them.")),
      offered.map(({ id, title }) => checkbox(title, true, (ticked) => (ticked ? chosen.add(id) : chosen.delete(id)))));
    if (!(await confirmed(t("Adopt these samples?"), body, t("Adopt"))) || !chosen.size) return;
    for (const conversation of chosen) await call("adopt", { conversation });
    toast(t("{n} sample is now your own.|{n} samples are now your own.", { n: chosen.size }));
    emit("relist");
  }

  fill(root, h("div.stack", loader(call), h("div.columns.pairs",
    card(t("Samples"), hint(t("Invented and model-labelled. A sample stays out of your exports and releases, even if you edit it, until it is adopted.")), samples),
    may("manage") && card(t("Export"), hint(t("All your conversations. Only the cloud's view is masked, by the level and masking chosen above; the others hold the real text and every annotator's labels.")),
      field(t("Whose conversations"), exported),
      h("div.bar", Object.entries(formats).map(([format, title]) => button(t(title), fetched("export", () => ({ format, owner: Number(exported.value) })))))),
    may("manage") && card(t("Access request"), hint(t("All that is held on one person, in clear: their messages, facts, vault and receipts. Nothing of other owners.")),
      field(t("Who asks for their data"), asking),
      h("div.bar", [[t("Readable page"), true], ["JSON", false]].map(([title, as_page]) => button(title, fetched("access", () => ({ owner: Number(asking.value), as_page })))))),
    may("manage") && card(t("Review report"), hint(t("One HTML file to pass on: exposure, what leaves in clear, the detector's misses, receipts and disclosure findings.")),
      h("div.bar", button(t("Write the report"), fetched("report", () => ({ values, language }))), checkbox(t("Include names and private values"), values, (wanted) => (values = wanted)))),
    may("configure") && card(t("Backup"), hint(t("The whole workspace in one file, not encrypted. Later forgetting does not reach it.")),
      h("div.bar", button(t("Download a backup"), fetched("backup")), button(t("Restore one…"), () => h("input", { type: "file", accept: ".zip", onchange: ({ target }) => restore([...target.files]) }).click()))))));

  if (may("manage")) keepDrawn("data", async () => {
    const owners = await call("owners");
    for (const [list, options] of [[exported, [[0, t("Everybody's")], ...owners]], [asking, owners]]) {
      fill(list, options.map(([id, name]) => h("option", { value: id, selected: String(id) === list.value }, name)));
    }
  });
  keepDrawn("data", () => {
    const buttons = site.conversations.filter(({ sample }) => sample).map(({ id, title }) => button(title, () => {
      setView({ conversation: id });
      open("inspect");
    }));
    fill(samples, buttons.length ? [h("div.bar", buttons), may("manage") && h("div.bar", button(t("Adopt the samples…"), adopt))] : hint(t("No samples are left.")));
  });
}
