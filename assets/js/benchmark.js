// The Benchmark tab: freezing the gold labels, and reading, comparing and downloading releases.
import { button, card, checkbox, empty, field, fill, h, hint, latest, save, select, table, toast } from "./dom.js";
import { badge, quoted, typeBadge } from "./marks.js";
import { plot, withTypeNames } from "./plot.js";
import { emit, may, open } from "./state.js";
import { levelName, t, typeName } from "./words.js";

const countNames = () => ({ people: t("People"), conversations: t("Conversations"), messages: t("Messages"), spans: t("Spans") });
const signed = (count) => (count > 0 ? `+${count.toLocaleString()}` : `−${(-count).toLocaleString()}`);

export default function benchmark({ root, call, keepDrawn }) {
  const [maker, body, growth, types, changes] = [h("div.stack"), h("div.stack"), h("div"), h("div"), h("div.stack")];
  const wanted = { format: "bench", fakes: true };
  let chosen = null;

  const fetchOverview = latest(() => call("overview", { name: chosen ?? "" }));
  const fetchChanges = latest((old) => call("compare", { old, new: chosen }));
  const name = h("input", { required: true, maxlength: 40, size: 12 });
  const freeze = button(t("Freeze release"), async () => {
    if (!name.reportValidity()) return;
    chosen = await call("freeze", { name: name.value });
    name.value = "";
    toast(t("Release {name} is frozen.", { name: chosen }));
    emit("released");
  }, "primary");
  name.onkeydown = (event) => event.key === "Enter" && !event.isComposing && freeze.click();

  async function draw() {
    let shown = await fetchOverview();
    if (chosen === null && (chosen = shown.names.at(-1) ?? "")) shown = await fetchOverview();
    if (!shown.release) chosen = "";
    name.placeholder = `v${shown.names.length + 1}`;
    fill(maker,
      h("p", t("{gold} of your {total} messages have gold labels: adjudicated, reviewed with no annotator disagreeing, or imported. A detector's unreviewed output and unadopted samples are left out.", shown)),
      h("div.bar", shown.gold > 0 && (may("manage") ? [field(t("Release name"), name), freeze] : hint(t("Only an admin can freeze a release."))),
        shown.gold < shown.total && button(t("Review more messages"), () => open("review"))));
    if (!shown.gold && !shown.names.length)
      return fill(body, empty(t("No gold labels yet. Mark messages as reviewed in Inspect, or load a labelled file."), " ",
        button(t("Open Inspect"), () => open("inspect"), "primary"), " ", button(t("Load a file"), () => open("files"))));
    const { census, absent, thin } = shown;
    const few = Object.values(census.types).filter((count) => count < thin).length;
    const picking = document.activeElement?.name === "release";
    fill(body, h("div.columns",
      h("div.stack", dataCard(shown), shown.release && may("manage") && downloads(shown)),
      h("div.stack", card(t("Growth"), hint(t("Gold messages and spans in each release when it was frozen, and now.")), growth),
        card(t("Thin types"), hint(t("{n} type has fewer than {thin} spans (the dotted line), too few to score reliably. Label more of it first.|{n} types have fewer than {thin} spans (the dotted line), too few to score reliably. Label more of these first.", { n: few, thin })),
          h("div.scroll", types),
          absent.length > 0 && h("details", h("summary", t("{n} type has no span at all|{n} types have no span at all", { n: absent.length })), hint(absent.map(typeName).join(", ")))),
        comparison(shown))));
    if (picking) body.querySelector("[name=release]").focus();
    // The last bars are the labels as they are now. The others bear the names of releases.
    const stages = shown.growth.data[0].x;
    Object.assign(shown.growth.layout.xaxis, { tickvals: stages, ticktext: stages.with(-1, t("(now)")) });
    await Promise.all([plot(growth, shown.growth), plot(types, withTypeNames(shown.types))]);
  }

  function dataCard({ names, release, hash, census, measures }) {
    const versions = [...names.map((each) => [each, each]), ["", t("Gold labels now, not frozen")]];
    const agreement = release?.figures.agreement;
    const lacking = Object.values(census.splits).some((counts) => !counts.messages);
    return card(t("Data card"),
      h("div.bar", field(t("Version"), select(versions, chosen, (value) => ((chosen = value), draw()), { name: "release" }))),
      release && h("p", t("Frozen on {day} by {author}. Content hash:", { day: release.time.slice(0, 10), author: release.author }), " ", h("code.words", release.hash)),
      release && (hash === release.hash ? hint(t("Only forgetting can change a release, and nothing has been forgotten from this one.")) : [
        h("div.notice.warning", t("Something has been forgotten from this release. Nothing else can change it.")),
        table(["", t("Frozen"), t("Present")], [[t("Hash"), h("code.words", release.hash), h("code.words", hash)],
          ...Object.entries(countNames()).map(([key, title]) => [title, release.figures[key], census.counts[key]])])]),
      table([t("Split"), ...Object.values(countNames())],
        Object.entries({ ...census.splits, all: census.counts }).map(([split, counts]) => [t(split), ...Object.keys(countNames()).map((key) => counts[key])])),
      hint(t("Each person is in one split, and stays there in later releases."), " ", lacking && t("It takes conversations of four owners to fill all three.")),
      h("div.bar", Object.entries(census.levels).map(([level, count]) => badge(level, `${levelName(level)}: ${count.toLocaleString()}`))),
      table([t("Language"), t("Messages")], Object.entries(census.languages).map(([language, count]) => [t(language), count])),
      table([t("Who labelled it"), t("Messages")], census.sources.map(([how, who, count]) => [`${t(how)} ${who}`, count])),
      census.by_model > 0 && hint(t("The file of {n} imported message says that a model labelled it.|The files of {n} imported messages say that a model labelled them.", { n: census.by_model })),
      agreement && (agreement.messages
        ? table([t("Agreement on {n} message|Agreement on {n} messages", { n: agreement.messages }), t("1 is perfect")],
          Object.entries(measures).map(([key, title]) => [t(title), agreement[key]?.toFixed(2) ?? "–"]))
        : hint(t("No message was labelled by two annotators, so agreement is not known."))));
  }

  function downloads({ formats }) {
    const warning = hint();
    const found = h("div.stack", { role: "status" });
    const download = async () => {
      fill(found);
      const file = await call("export", { name: chosen, ...wanted });
      save(file);
      if (file.left) fill(found, leftovers(file.left));
    };
    const warn = () => fill(warning, wanted.fakes
      ? t("Names and labelled values become consistent fakes; titles and times are left out. What nobody labelled stays, so read it before you share it.")
      : t("This download holds the real private values."));
    warn();
    return card(t("Download"),
      h("div.bar", field(t("Format"), select(Object.entries(formats).map(([key, title]) => [key, t(title)]), wanted.format, (format) => (wanted.format = format))),
        button(t("Download release"), download, "primary")),
      checkbox(t("Swap private values for fakes"), wanted.fakes, (fakes) => ((wanted.fakes = fakes), warn())), warning, found);
  }

  function leftovers(left) {
    if (!left.length) return hint(t("The download was searched for the labelled values, and none was found."));
    return [
      h("div.notice.warning", t("Real values are left in {n} message of this download. Label them and make a new release before you share it.|Real values are left in {n} messages of this download. Label them and make a new release before you share it.", { n: left.length })),
      h("div.scroll", table([t("Values left"), ""], left.map(({ message, types }) => [
        Object.entries(types).map(([type, count]) => `${typeName(type)}: ${count}`).join(", "),
        button(t("Open"), () => open("inspect", { message }), "quiet")])))];
  }

  function comparison({ names }) {
    const others = names.filter((each) => each !== chosen);
    if (!others.length) return null;
    const first = names[names.indexOf(chosen) - 1] ?? others.at(-1);
    fill(changes);
    compare(first);
    return card(t("What changed"), h("div.bar", field(t("Compared with"), select(others.map((each) => [each, each]), first, compare))), changes);
  }

  async function compare(old) {
    const found = await fetchChanges(old);
    fill(changes, h("p", t("Messages: {added} added, {removed} removed, {changed} relabelled.", found)),
      Object.keys(found.types).length > 0 && hint(t("Spans:"), " ", Object.entries(found.types).map(([type, count]) => `${typeName(type)} ${signed(count)}`).join(", ")),
      found.rows.length > 0 && table([t("Label"), t("Where"), ""], found.rows.map((row) => [
        [row.added ? t("Added") : t("Removed"), " ", typeBadge(row)], quoted(row),
        button(t("Open"), () => open("inspect", { message: row.message, start: row.start, end: row.end }), "quiet")])),
      found.changed > found.most && hint(t("The first {most} relabelled messages are shown.", found)));
  }

  fill(root, h("div.stack", card(t("Release the gold labels as a benchmark"), maker), body));
  keepDrawn("data labels released", draw);
}
