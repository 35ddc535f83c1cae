// What came of an upload or a paste.
import { button, fill, h, hint, toast } from "./dom.js";
import { emit, open } from "./state.js";
import { t } from "./words.js";

export default function loaded({ root, onValue }) {
  const help = () => hint(t("Recognised by their content, zipped or not: ChatGPT, Claude, WhatsApp, Telegram, Slack and WeChat exports; OpenAI, ShareGPT, LoCoMo and MemPrivacy-Bench data; Label Studio, doccano and Presidio labels; Mem0 and Graphiti dumps; CSV and Parquet tables; “Name: text” transcripts."));
  fill(root, help());
  onValue(({ result, error }) => {
    if (error) return fill(root, h("div.notice.error", { role: "alert" }, `${error} ${t("Nothing was stored.")}`), help());
    const { ids, said, notes, unknown } = result;
    const plain = said.length === 1 && !notes.length;
    fill(root, h(`div.notice.${plain ? "info" : "warning"}`, { role: "status" },
      h("div", [...said, ...notes].map((sentence) => h("p", sentence)),
        unknown.length > 0 && h("p", h("b", t("To give an unknown label a type, write a line such as “{name} = Real Name” under Import options, and load the file again.", { name: unknown[0] })))),
      ids.length > 0 && button(t("Inspect"), () => open("inspect"), "primary")), help());
    emit("relist", ids[0]);
    if (!ids.length) return;
    toast([...said, ...(notes.length > 3 ? [t("The Files tab says what was skipped, repaired or renamed.")] : notes)].join(" "));
    open("inspect");
  });
}
