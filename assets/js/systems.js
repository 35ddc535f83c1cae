// "In Mem0": what a real Mem0 holds of the open conversation, beside the restored view.
import { button, card, checkbox, confirmed, empty, fill, h, hint, latest, table, toast } from "./dom.js";
import { dumpCard } from "./dump.js";
import { pieces, quoted } from "./marks.js";
import { emit, may, on, open, site, view } from "./state.js";
import { t } from "./words.js";

const PAGE = 100;

export default function systems({ root, call, keepDrawn }) {
  const [controls, tiles, memories] = [h("div.stack", hint(t("Opening Mem0…"))), h("div.tiles"), h("div")];
  const dump = dumpCard(call);
  const page = h("div.stack", dump.element,
    card(t("A real Mem0, on this machine"),
      h("p", t("Mem0 is a memory system for assistants. It gets only masked text, with each message's number as its source. Forgetting reaches it, down to the bytes of its files.")),
      controls),
    tiles, memories);
  const fetchHoldings = latest((most) => call("holdings", { most }));
  let [infer, sending, busy] = [true, false, false];

  async function draw(most = PAGE) {
    if (!view.conversation) return fill(root, empty(t("There is nothing to send yet."), " ", button(t("Load a conversation"), () => open("files"), "primary")));
    if (view.blind) return fill(root, empty(t("This view would show other people's labels, so it is closed while you label blind.")));
    if (!page.isConnected) fill(root, page);
    await dump.draw();
    const found = await fetchHoldings(most).catch((error) => ({ problem: error.message, connected: true }));
    busy = found.busy;
    fill(controls, drawControls(found));
    fill(tiles, found.traces && found.connected && drawTiles(found));
    fill(memories, found.rows && card(t("What Mem0 holds of this conversation"), drawRows(found, most)));
  }

  function drawControls({ missing, problem, connected, model, sent, outdated, unsent, foreign }) {
    if (busy) return hint(t("Mem0 is being written to, or a forgetting request is running. This view returns when it is done."));
    const differs = sent && (sent.level !== view.level || sent.mode !== view.mode);
    const warning = (sentence) => h("div.notice.warning", sentence);
    return [
      (missing || problem) && warning(t(missing || problem)) || null,
      outdated > 0 && warning(t("{n} memory was written before its labels changed; update Mem0 to replace it.|{n} memories were written before their labels changed; update Mem0 to replace them.", { n: outdated })),
      unsent > 0 && warning(t("{n} message is not in Mem0. It is sent with the next update, once it is analysed.|{n} messages are not in Mem0. They are sent with the next update, once they are analysed.", { n: unsent })),
      differs && hint(t("It was sent hiding {level} and above, with {mode} masking. Updating uses the toolbar's settings.", { level: sent.level, mode: t(sent.mode) })),
      foreign > 0 && hint(t("Another program wrote {n} memory here, without sources.|Another program wrote {n} memories here, without sources.", { n: foreign })),
      !missing && hint(t("Whatever is below {level}, preferences included, and whatever the detector missed, reaches Mem0 in clear.", { level: view.level })),
      may("configure") ? h("div.bar",
        !missing && !problem && [
          button(sent ? t("Update Mem0") : t("Send this conversation to Mem0"), () => send(model && infer), "primary"),
          model ? checkbox(t("Let the configured language model draw facts from the masked text"), infer, (wanted) => (infer = wanted))
            : hint(t("No language model is set, so each message is stored as one memory."))],
        connected && button(t("Disconnect…"), disconnect))
        : hint(t("Only an admin can write to Mem0.")),
    ].map((each) => each || null);
  }

  function drawTiles({ total, traces }) {
    const counts = [[total, t("memories in all")], [traces.history, t("rows in its history database")],
      [traces["saved messages"], t("messages saved for its model")], [traces.entities, t("entity|entities", { n: traces.entities })]];
    return counts.map(([count, title]) => h("section.tile", h("div", h("strong", count.toLocaleString()), h("h3", title))));
  }

  function drawRows({ rows, memories: count, clear, sent }, most) {
    if (!rows.length) return empty(sent?.inferred ? t("The language model drew no facts from it.") : t("Nothing yet. Send this conversation to see it as Mem0 keeps it."));
    const names = [t("Source"), t("In Mem0"), t("Restored on this device"), t("Labelled, yet in clear")];
    const text = (place, parts) => h("td", { "data-name": names[place] }, h("div.words", { dir: "auto" }, pieces(parts)));
    const row = (each) => h("tr",
      h("td", each.sources.map((id) => button(`#${id}`, () => open("inspect", { message: id }), "quiet", { title: t("Open the message") })),
        each.outdated && h("span.fate.rebuilt", t("out of date"))),
      text(1, each.held), text(2, each.restored),
      h("td", { "data-name": each.clear.length > 0 && names[3] }, h("div.stack", each.clear.map(quoted))));
    return [
      hint(t("{n} memory.|{n} memories.", { n: count }), " ", t("Mem0 can read {n} labelled span.|Mem0 can read {n} labelled spans.", { n: clear })),
      h("div.held", table(names, rows.map(row))),
      count > rows.length && button(t("Show more"), () => draw(most + PAGE)),
    ];
  }

  async function send(inferring) {
    await call("send", { infer: inferring });
    sending = true;
    emit("poll");
    await draw();
    await follow();
  }

  async function follow() {
    const ended = sending && (await call("outcome"));
    if (!ended || !sending) return;
    sending = false;
    toast(ended.error ? t(ended.error) : t("Sent to Mem0: {written} written, {unchanged} unchanged, {unanalysed} held back as not analysed.", ended.counts), ended.error ? "error" : "info");
    emit("mem0");
  }

  async function disconnect() {
    const warning = h("p", t("Mem0's folder is deleted, with the memories of every conversation and any that another program wrote. The workspace's messages stay."));
    if (!(await confirmed(t("Disconnect Mem0?"), warning, t("Delete its folder")))) return;
    await call("disconnect");
    await draw();
  }

  on("status", () => {
    if (sending) follow();
    else if (busy && !Object.values(site.status.jobs ?? {}).some((job) => job.running)) emit("mem0");
  });
  keepDrawn("view data labels forgotten mem0", () => draw());
}
