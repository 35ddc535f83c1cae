// The round trip to a language model: the request, the reply as it is written, and the reply restored.
import { card, checkbox, errorNotice, field, fill, h, hint } from "./dom.js";
import { pieces } from "./marks.js";
import { Refusal } from "./panel.js";
import { emit, may } from "./state.js";
import { t } from "./words.js";

const PAUSE = 120;

export function roundTrip(call) {
  const url = h("input", { type: "url", size: 32, placeholder: "http://127.0.0.1:8000/v1" });
  const name = h("input", { placeholder: t("Its only model") });
  let remote = false;
  let turn = 0;
  const holder = h("div");
  const settings = may("configure") && h("details", h("summary", t("Let a language model answer")),
    h("div.bar", field(t("OpenAI-compatible endpoint"), url), field(t("Model"), name), checkbox(t("It may be on another machine"), false, (ticked) => (remote = ticked))),
    hint(t("It gets the masked question and the masked quotations, and nothing else. What the detector misses leaves in clear. A key is read from INSPECTOR_API_KEY.")));

  const clear = () => (++turn, fill(holder));

  async function start(values, configured) {
    if (!configured && !url.value) return;
    const mine = ++turn;
    const [sent, cloud, restored, problem] = [h("div.stack"), h("p.words", { dir: "auto" }), h("p.words", { dir: "auto" }), h("div")];
    const part = (kind, title, body) => h("div.stack", { "data-trip": kind }, h("h4", title), body);
    fill(holder, card(t("The round trip"), problem, h("div.trip", part("request", t("1. The request"), sent),
      part("cloud", t("2. The reply, as the model wrote it"), cloud), part("restored", t("3. Restored on this machine"), restored))));
    try {
      const { host, request } = await call("send", { ...values, model: { url: url.value, name: name.value, remote } });
      emit("poll");
      fill(sent, h("pre.words", request.messages.at(-1).content),
        h("details", h("summary", t("Exactly as sent to {host}", { host })), h("pre.words", JSON.stringify(request, null, 1))));
      for (let reply = { running: true }; reply.running; await new Promise((resume) => setTimeout(resume, PAUSE))) {
        reply = await call("received");
        if (mine !== turn) continue;
        fill(cloud, reply.cloud);
        fill(restored, pieces(reply.restored));
        if (reply.error) throw new Refusal(t(reply.error));
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fill(problem, errorNotice(error.message));
    }
  }

  return { settings, card: holder, start, clear };
}
