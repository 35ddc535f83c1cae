// What the Live tab says about the proxy: where it sends, and how to connect a client.
import { h, hint } from "./dom.js";
import { site } from "./state.js";
import { t } from "./words.js";

/**
 * @typedef {object} Pulse What `pulse` in inspector/ui/live.py gives.
 * @property {{ openai?: string, anthropic?: string }} upstreams
 * @property {string} level
 * @property {string} problem
 * @property {{ record: boolean, keep_days: number }} policy
 */

const code = (/** @type {string[]} */ ...lines) => h("pre.code", { tabindex: 0 }, lines.join("\n"));
const isTeam = () => /** @type {{ kind?: string }} */ (site).kind === "team";

/** @param {Pulse} pulse */
export const summary = ({ upstreams, level, policy }) =>
  [
    Object.keys(upstreams).length ? t("Requests go to {hosts}. The policy hides {level} and above, whatever the controls at the top say.", { hosts: [...new Set(Object.values(upstreams))].join(", "), level }) : t("The proxy is off."),
    !policy.record && t("Only the vault and these counts are kept."),
    policy.keep_days > 0 && t("Traffic is forgotten after {n} day.|Traffic is forgotten after {n} days.", { n: policy.keep_days }),
  ].filter(Boolean).join(" ");

/** @param {Pulse} pulse */
export function instructions({ upstreams }) {
  const isPublic = /** @type {{ kind?: string }} */ (site).kind === "public";
  const here = isPublic ? "http://127.0.0.1:7860" : new URL(".", document.baseURI).href.replace(/\/$/, "");
  const token = isTeam() ? ', default_headers={"X-Inspector-Token": token}' : "";
  const isOff = !upstreams.openai && !upstreams.anthropic;
  return [
    h("p", t("Put this app between your assistant and its cloud. It masks each request, restores the reply, and lists both here.")),
    isPublic && h("div.notice", t("A public server has no proxy. Run the app yourself to try it.")),
    isOff && [h("p", t("Start the server with the address that your client uses today:")),
      code("inspector serve --upstream https://api.openai.com/v1", "inspector serve --anthropic-upstream https://api.anthropic.com")],
    h("p", t("Change one line in your client. It keeps its own key:")),
    code(...(isOff || upstreams.openai ? [`client = OpenAI(base_url="${here}/v1"${token})`] : []),
      ...(isOff || upstreams.anthropic ? [`client = Anthropic(base_url="${here}"${token})`] : [])),
    isTeam() && hint(t("Whoever runs this server makes a token with the command: inspector user token")),
    hint(t("Give each end user a vault of their own with the request's field “user”, or the header X-Inspector-Owner.")),
    hint(t("The cloud cannot reason about what it does not see: a hidden drug or allergy can make its advice wrong.")),
  ];
}
