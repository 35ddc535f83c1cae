// The Ask tab: one question, the answer that the asker gets, and beside it what the reviewer may see.
import { button, card, empty, field, fill, h, hint, latest, select } from "./dom.js";
import { change, chooser, cite, nothingLoaded, sentence, setting } from "./hearing.js";
import { on, view } from "./state.js";
import { roundTrip } from "./trip.js";
import { verdicts } from "./verdicts.js";
import { ME, t, whom } from "./words.js";

function heading(asker, assistant) {
  if (asker === ME) return assistant === ME ? t("What you hear from your assistant") : t("What you hear from {assistant}'s assistant", { assistant });
  return assistant === ME ? t("What {asker} hears from your assistant", { asker }) : t("What {asker} hears from {assistant}'s assistant", { asker, assistant });
}

export default function ask({ root, call, keepDrawn, onErrand }) {
  const who = chooser();
  const results = h("div.stack", { "aria-live": "polite" });
  const trip = roundTrip(call);
  const judging = verdicts(call);
  const question = h("input.grow", { required: true, maxlength: 2000, dir: "auto", "aria-label": t("Question"), placeholder: t("What did Alice say about her doctor's visit?") });
  const searches = [["fusion", t("Words and meaning")], ["bm25", t("Words (BM25)")], ["dense", t("Meaning (vectors)")], ["vanilla", t("The latest messages")]];
  const backend = select(searches, "fusion", () => draw());
  let asked = "";

  const fetchAnswer = latest((values) => call("answer", values));

  /** Only a press of Ask sends anything to a model. */
  async function draw(pressed) {
    if (!view.conversation) return fill(root, nothingLoaded());
    who.draw(await call("people"));
    if (!page.isConnected) fill(root, page);
    judging.draw();
    trip.clear();
    if (!asked) return fill(results, empty(t("Choose who asks, and type a question. You will see their answer, and what was held back from them.")));
    const values = { setting: { ...setting }, question: asked, backend: backend.value };
    if (pressed || !results.querySelector("[data-ask]")) fill(results, empty(t("Looking for the answer…")));
    const shown = await fetchAnswer(values).catch((error) => {
      fill(results);
      throw error;
    });
    fill(results, h("div.columns", h("div.stack", answerCard(shown), judging.form(values, shown)), reviewCard(shown)));
    if (pressed) await trip.start(values, shown.endpoint);
  }

  const answerCard = ({ asker, assistant, lead, sources, unknown }) =>
    h("section.card", { "data-ask": "answer" }, h("h3", heading(asker, assistant)), lead && h("p.words", { dir: "auto" }, lead),
      sources.length ? h("ul.sayings", sources.map((each) => h("li.said", h("q.words", { dir: "auto" }, each.text), h("div.bar.tight", cite(each), each.outdated && hint(t("Corrected later")))))) : h("p.unknown", unknown));

  function reviewCard({ asker, withheld, held, sentences }) {
    const [fitting, others] = [true, false].map((fits) => withheld.filter((each) => each.fits === fits));
    return h("section.card.review", { "data-ask": "review" }, h("h3", t("For the reviewer only: what was held back")),
      hint(t("Sentences kept from {asker}, whatever the question: {held} of {sentences}. The answer never shows that there is more.", { held, sentences, asker: whom(asker) })),
      fitting.length > 0 ? [h("h4", t("These would have answered the question")), h("ul.sayings", fitting.map(sentence))] : held > 0 && h("p", t("None of them seems to answer this question.")),
      others.length > 0 && h("details", h("summary", t("{n} other sentence|{n} other sentences", { n: held - fitting.length })), h("ul.sayings", others.map(sentence)),
        held > withheld.length && hint(t("The first {n} are listed.", { n: withheld.length }))));
  }

  const submit = button(t("Ask"), () => question.reportValidity() && ((asked = question.value), draw(true)), "primary");
  const onsubmit = (event) => (event.preventDefault(), submit.click());
  const page = h("div.stack",
    card(null, h("div.bar", who.bar, field(t("Search by"), backend)), h("form.bar", { onsubmit }, question, submit), trip.settings),
    trip.card, results, judging.card);

  on("view forgotten", (changes, event) => (event === "forgotten" || "conversation" in changes) && (asked = question.value = ""));
  keepDrawn("view data labels hearing", () => draw());
  onErrand((errand) => {
    asked = question.value = errand.question;
    change(errand.setting);
  });
}
