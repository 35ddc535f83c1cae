// The Review tab: the queue, agreement and adjudication, one at a time.
import { adjudication } from "./adjudication.js";
import { agreement } from "./agreement.js";
import { choice, empty, fill, h } from "./dom.js";
import { blindSwitch } from "./blind.js";
import { reviewQueue } from "./review-queue.js";
import { on, view } from "./state.js";
import { t } from "./words.js";

export default function review({ root, call, shown, keepDrawn, onErrand }) {
  const parts = {
    queue: reviewQueue(call),
    agreement: agreement(call, (filter) => show("adjudication", filter)),
    adjudication: adjudication(call),
  };
  const names = [["queue", t("Queue")], ["agreement", t("Agreement")], ["adjudication", t("Adjudication")]];
  const switcher = choice(t("Show"), names, "queue", show);
  const body = h("div");
  let part = "queue";

  function show(name, filter) {
    part = name;
    switcher.querySelector(`[value=${name}]`).checked = true;
    parts.adjudication.restrict(filter);
    return draw();
  }

  function draw() {
    if (view.blind && part !== "queue") return fill(body, empty(t("This view shows other people's labels. Switch off Blind to see it.")));
    if (!parts[part].element.isConnected) fill(body, fill(parts[part].element, empty(t("Reading the labels…"))));
    return parts[part].draw();
  }

  fill(root, h("div.stack", h("div.bar", switcher, h("span.grow"), blindSwitch()), body));
  on("view", (changes) => "blind" in changes && fill(body));
  keepDrawn("view data labels ranking", draw);
  onErrand(({ message }) => message && show("adjudication", { message }));

  addEventListener("keydown", (event) => shown() && parts.adjudication.element.isConnected && parts.adjudication.press(event));
}
