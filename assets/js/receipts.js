// The receipts of forgetting requests, and the audit.
import { button, card, empty, fill, h, hint, save, toast } from "./dom.js";
import { pendingSteps } from "./pending-steps.js";
import { fateTag, kindName } from "./plan.js";
import { emit, may, open } from "./state.js";
import { t } from "./words.js";

const checkList = (checks) =>
  h("ul.checks", checks.map(({ what, passed, detail }) => {
    const [look, sign, said] = passed ? ["passed", "✓", t("Passed")] : passed === null ? ["unknown", "?", t("Not verified")] : ["failed", "✕", t("Failed")];
    return h("li", { "data-check": look }, h("b", { title: said, "aria-label": said }, sign), h("span", t(what), detail && h("span.hint", ` ${t(detail)}`)));
  }));

export default function receipts({ root, call, keepDrawn }) {
  const [list, verdict] = [h("div.stack"), h("div.stack", { "aria-live": "polite" })];
  const steps = pendingSteps(call, draw);
  const asked = (kind, n) => ({
    values: t("{n} value|{n} values", { n }), messages: t("{n} message|{n} messages", { n }), nodes: t("{n} node|{n} nodes", { n }),
    conversations: t("{n} conversation|{n} conversations", { n }), people: t("{n} person|{n} people", { n }),
  })[kind];

  function receipt(each) {
    const nodes = (fate) => h("div.bar", fateTag(fate), Object.entries(each.nodes[fate]).map(([kind, n]) => `${kindName(kind)} ×${n}`).join(", ") || t("nothing"));
    return card(t("Request {number}: {what}", { number: each.request, what: Object.entries(each.asked).map(([kind, n]) => asked(kind, n)).join(", ") }),
      hint([new Date(each.time).toLocaleString(), each.author, each.one_owner && t("in one owner's memory")].filter(Boolean).join(" · ")),
      each.pending && h("div.notice.warning", `${t("Still running.")} ${t(each.pending)}`),
      each.waiting.length > 0 && h("div.notice.warning", t("Still pending in: {names}.", { names: each.waiting.join(", ") })),
      nodes("deleted"), nodes("rebuilt"), checkList(each.checks),
      each.chain_head && hint(t("Head of the log:"), " ", h("code.words", each.chain_head)),
      button(t("Download the receipt"), async () => save(await call("receipt_file", { request: each.request }))));
  }

  async function draw() {
    const [all, audited] = await Promise.all([call("receipts"), call("audit_result")]);
    fill(list, all.length ? all.map(receipt) : card(null, empty(t("Nothing has been forgotten yet. Each request leaves a receipt here."), " ",
      button(t("Forget something"), () => open("memory"), "primary"))));
    await steps.draw(all.some((each) => each.waiting.length));
    const failed = audited?.checks.some(({ passed }) => passed === false);
    fill(verdict, audited && (audited.error ? h("div.notice.warning", t(audited.error))
      : [h(`div.notice.${failed ? "error" : audited.stale ? "warning" : "info"}`, failed ? t("The log and the store do not agree.") : t("The log and the store agree."),
        audited.stale && [" ", t("But the workspace has changed since; run the audit again.")]),
      audited.time && hint(t("Audited on {time}.", { time: new Date(audited.time).toLocaleString() })), checkList(audited.checks)]));
  }

  async function audit() {
    await call("start_audit");
    emit("poll");
    await draw();
  }

  const blocked = h("input.grow", { "aria-label": t("The forgotten value"), placeholder: t("The forgotten value"), required: true });
  async function onsubmit(event) {
    event.preventDefault();
    await call("lift_block", { value: blocked.value });
    blocked.value = "";
    toast(t("The block is lifted, and the log notes it."));
    await draw();
  }

  fill(root, h("div.beside", h("div.stack", steps.element, list), h("div.stack",
    card(t("Audit"), hint(t("Checks the log's chain, rebuilds the memory to compare it, and searches all stored text for what is blocked.")), button(t("Run the audit"), audit, "primary"), verdict),
    may("manage") && card(t("Lift a block"), hint(t("Lets a forgotten value in again from now on, for every owner. Nothing that was cut comes back.")),
      h("form.bar", { onsubmit }, blocked, h("button.button", t("Lift")))),
    card(t("Out of reach"), hint(t("Backups, earlier exports, the imported files themselves, what a cloud was already sent, and copies that the disk or the file system keeps of a replaced file."))))));
  keepDrawn("data labels status", draw);
}
