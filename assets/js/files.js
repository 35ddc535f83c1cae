// The samples and the exports.
import { button, card, fill, h, hint, save } from "./dom.js";
import { may, open, setView, site } from "./state.js";
import { t } from "./words.js";

export default async function files({ root, call, keepDrawn }) {
  const formats = await call("formats");
  const show = (conversation) => {
    setView({ conversation });
    open("inspect");
  };
  keepDrawn("data labels", () =>
    fill(root, h("div.columns",
      card(t("Samples"), hint(t("Invented and model-labelled. A sample joins your exports only once you edit it.")),
        h("div.bar", site.conversations.filter(({ sample }) => sample).map(({ id, title }) => button(title, () => show(id))))),
      may("manage") && card(t("Export"), hint(t("All your conversations. Only the cloud's view is masked, by the level and masking chosen above; the others hold the real text and every annotator's labels.")),
        h("div.bar", Object.entries(formats).map(([format, title]) => button(t(title), async () => save(await call("export", { format })))))))));
}
