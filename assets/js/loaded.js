// What came of an upload or a paste.
import { button, fill, h, hint, toast } from "./dom.js";
import { emit, open } from "./state.js";
import { t } from "./words.js";

export default function loaded({ root, onValue }) {
  const help = () => hint(t("MemPrivacy-Bench JSONL, OpenAI-style messages and “Name: text” transcripts are recognised by their content."));
  fill(root, help());
  onValue(({ result, error }) => {
    if (error) return fill(root, h("div.notice.error", { role: "alert" }, `${error} ${t("Nothing was stored.")}`), help());
    const { ids, said, notes } = result;
    const plain = said.length === 1 && !notes.length;
    fill(root, h(`div.notice.${plain ? "info" : "warning"}`, { role: "status" },
      h("div", [...said, ...notes].map((sentence) => h("p", sentence))), ids.length > 0 && button(t("Inspect"), () => open("inspect"), "primary")), help());
    emit("relist", ids[0]);
    if (!ids.length) return;
    toast([...said, ...notes].join(" "));
    open("inspect");
  });
}
