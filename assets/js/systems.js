// "Send a masked copy": what one holds of the open conversation, beside the restored view. Any system is drawn alike.
import { button, card, checkbox, confirmed, empty, field, fill, h, hint, latest, select, table, toast } from "./dom.js";
import { dumpCard } from "./dump.js";
import { placeName } from "./listings.js";
import { pieces, quoted } from "./marks.js";
import { emit, may, on, open, site, view } from "./state.js";
import { t } from "./words.js";

const PAGE = 100;
const idOf = ({ system, store }) => `${system} ${store}`;

export default function systems({ root, call, keepDrawn }) {
  const [picker, controls, tiles, memories] = [h("div"), h("div.stack", hint(t("Opening the store…"))), h("div.tiles"), h("div")];
  const dump = dumpCard(call);
  const page = h("div.stack", dump.element,
    card(t("Keep this conversation in a memory system"),
      h("p", t("The system gets only masked text, and forgetting reaches it. It runs in a folder of the workspace, or is a connected store that allows changes.")),
      picker, controls),
    tiles, memories);
  const fetchHoldings = latest((most) => call("holdings", { most, ...where() }));
  let [infer, sending, busy, place] = [true, "", false, null];
  const where = () => ({ system: place.system, store: place.store });

  async function draw(most = PAGE) {
    if (!view.conversation) return fill(root, empty(t("There is nothing to send yet."), " ", button(t("Load a conversation"), () => open("files"), "primary")));
    if (view.blind) return fill(root, empty(t("This view would show other people's labels, so it is closed while you label blind.")));
    if (!page.isConnected) fill(root, page);
    const [places] = await Promise.all([call("places"), dump.draw()]);
    place = places.find((each) => (place ? idOf(each) === idOf(place) : each.in_use)) ?? places[0];
    const pick = (id) => ((place = places.find((each) => idOf(each) === id)), draw());
    fill(picker, h("div.bar", field(t("Memory system"), select(places.map((each) => [idOf(each), each.title + (each.in_use ? " ✓" : "")]), idOf(place), pick))));
    const found = await fetchHoldings(most).catch((error) => ({ problem: error.message, connected: true }));
    busy = found.busy;
    fill(controls, drawControls(found, place));
    fill(tiles, found.traces && found.connected && drawTiles(found));
    fill(memories, found.rows && card(t("What {title} holds of this conversation", place), drawRows(found, most, place)));
  }

  function drawControls({ missing, problem, connected, model, sent, outdated, unsent, foreign }, { title, model: whose, store }) {
    if (busy) return hint(t("A memory system is being written to, or a forgetting request is running. This view returns when it is done."));
    const differs = sent && (sent.level !== view.level || sent.mode !== view.mode);
    const warning = (sentence) => h("div.notice.warning", sentence);
    const drawing = whose === "own" ? hint(t("{title} draws memories from all that an owner said, with its own language model.", { title }))
      : whose === "none" ? hint(t("{title} keeps each message as it is.", { title }))
      : model ? checkbox(t("Let the configured language model draw facts from the masked text"), infer, (wanted) => (infer = wanted))
      : hint(t("No language model is set, so each message is stored as one memory."));
    return [
      (missing || problem) && warning(t(missing || problem)) || null,
      outdated > 0 && warning(t("{n} memory was written before its labels changed; update to replace it.|{n} memories were written before their labels changed; update to replace them.", { n: outdated })),
      unsent > 0 && warning(t("{n} message is not there. It is sent with the next update, once it is analysed.|{n} messages are not there. They are sent with the next update, once they are analysed.", { n: unsent })),
      differs && hint(t("It was sent hiding {level} and above, with {mode} masking. Updating uses the toolbar's settings.", { level: sent.level, mode: t(sent.mode) })),
      foreign > 0 && hint(t("Another program wrote {n} memory here, without sources.|Another program wrote {n} memories here, without sources.", { n: foreign })),
      !missing && hint(t("Whatever is below {level}, preferences included, and whatever the detector missed, reaches {title} in clear.", { level: view.level, title })),
      may("configure") ? h("div.bar",
        !missing && !problem && [button(sent ? t("Update {title}", { title }) : t("Send this conversation to {title}", { title }), () => send(model && infer), "primary"), drawing],
        connected && button(store ? t("Remove what was sent…") : t("Disconnect…"), disconnect))
        : hint(t("Only an admin can write to a memory system.")),
    ].map((each) => each || null);
  }

  function drawTiles({ total, traces }) {
    const counts = [[total, t("memories in all")], ...Object.entries(traces).map(([name, count]) => [count, t("in its {what}", { what: placeName(name) })])];
    return counts.map(([count, title]) => h("section.tile", h("div", h("strong", count.toLocaleString()), h("h3", title))));
  }

  function drawRows({ rows, memories: count, clear, sent }, most, { title }) {
    if (!rows.length) return empty(sent?.inferred ? t("The language model drew no facts from it.") : t("Nothing yet. Send this conversation to see it as {title} keeps it.", { title }));
    const names = [t("Source"), t("In {title}", { title }), t("Restored on this device"), t("Labelled, yet in clear")];
    const text = (column, parts) => h("td", { "data-name": names[column] }, h("div.words", { dir: "auto" }, pieces(parts)));
    const row = (each) => h("tr",
      h("td", each.sources.map((id) => button(`#${id}`, () => open("inspect", { message: id }), "quiet", { title: t("Open the message") })),
        each.outdated && h("span.fate.rebuilt", t("out of date"))),
      text(1, each.held), text(2, each.restored),
      h("td", { "data-name": each.clear.length > 0 && names[3] }, h("div.stack", each.clear.map(quoted))));
    return [
      hint(t("{n} memory.|{n} memories.", { n: count }), " ", t("{title} can read {n} labelled span.|{title} can read {n} labelled spans.", { n: clear, title })),
      h("div.held", table(names, rows.map(row))),
      count > rows.length && button(t("Show more"), () => draw(most + PAGE)),
    ];
  }

  async function send(inferring) {
    await call("send", { infer: inferring, ...where() });
    sending = place.title;
    emit("poll");
    await draw();
    await follow();
  }

  async function follow() {
    const ended = sending && (await call("outcome"));
    if (!ended || !sending) return;
    const [title, { error, counts }] = [sending, ended];
    sending = "";
    const failure = error ? t(error) : counts.failed > 0 && `${t("{n} message was not written; send again.|{n} messages were not written; send again.", { n: counts.failed })} ${t(counts.problem)}`;
    toast(failure || t("Sent to {title}: {written} written, {unchanged} unchanged, {unanalysed} held back as not analysed.", { ...counts, title }), failure ? "error" : "info");
    emit("sent");
  }

  async function disconnect() {
    const { title, store } = place;
    const agreed = store
      ? confirmed(t("Remove what was sent to {title}?", { title }), h("p", t("All that this workspace wrote there is removed, of every conversation. The store's other users are not touched.")), t("Remove"))
      : confirmed(t("Disconnect {title}?", { title }), h("p", t("Its folder is deleted, with the memories of every conversation and any that another program wrote. The workspace's messages stay.")), t("Delete its folder"));
    if (!(await agreed)) return;
    await call("disconnect", where());
    await draw();
  }

  on("status", () => {
    if (sending) follow();
    else if (busy && !Object.values(site.status.jobs ?? {}).some((job) => job.running)) emit("sent");
  });
  keepDrawn("view data labels forgotten sent stores", () => draw());
}
