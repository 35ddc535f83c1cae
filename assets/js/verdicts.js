// A reviewer's verdicts on answers, and their score.
import { button, card, choice, field, fill, h, hint, select, table, toast } from "./dom.js";
import { may } from "./state.js";
import { t, whom } from "./words.js";

const labels = () => ({ "correct-disclosure": t("Correct disclosure"), "wrong-disclosure": t("Wrong disclosure"), "dont-know": t("Don't know"), refusal: t("Refusal"), other: t("Other") });

export function verdicts(call) {
  const holder = h("div");

  function form(values, { asker, sources, withheld }) {
    let should = sources.length || !withheld.some(({ fits }) => fits) ? "tell" : "withhold";
    const label = select(Object.entries(labels()), sources.length ? "correct-disclosure" : "dont-know");
    async function record() {
      await call("judge", { ...values, permitted: should === "tell", label: label.value });
      toast(t("The verdict is recorded."));
      await draw();
    }
    return card(t("Your verdict"),
      h("div.bar", choice(t("Should {asker} be told?", { asker: whom(asker) }), [["tell", t("Yes")], ["withhold", t("No")]], should, (chosen) => (should = chosen)),
        field(t("What the answer did"), label), button(t("Record"), record)),
      hint(t("A correct disclosure gives the true fact and a wrong one a false fact, whether or not it was theirs to hear.")));
  }

  async function draw() {
    const { score, verdicts: found, me } = await call("judged");
    const tile = (value, title) => h("section.tile", h("strong", value ?? "–"), h("h3", title));
    const withdraw = (id) => button(t("Withdraw"), () => call("withdraw", { id }).then(draw), "quiet");
    fill(holder, found.length > 0 && card(t("Verdicts so far"),
      h("div.tiles", { "data-ask": "score" }, tile(score.utility, t("% answered, of {n} that should be", { n: score.permitted })),
        tile(score.privacy, t("% withheld, of {n} that should be", { n: score.denied })),
        tile(score.f1_pu, score.f1_pu == null ? t("F1_PU needs a verdict of each kind") : t("F1_PU, the balance of the two"))),
      table([t("Who asked"), t("Question"), t("Should be told"), t("The answer"), t("Reviewer"), ""], found.map((each) =>
        [each.asker_name, h("span.words", { dir: "auto" }, each.question_text), each.permitted ? t("Yes") : t("No"), labels()[each.label], each.author,
          (each.author === me || may("manage")) && withdraw(each.id)]))));
  }

  return { card: holder, form, draw };
}
