// Erasing one end user from the Live tab: what would go, and then the request.
import { button, dialog, fill, h, hint, toast } from "./dom.js";
import { listingCard } from "./listings.js";
import { emit } from "./state.js";
import { t } from "./words.js";

/**
 * @typedef {object} Erasure What `erasure` in inspector/ui/live.py gives.
 * @property {string[]} people
 * @property {string} digest
 * @property {number} messages
 * @property {number} vault
 * @property {{ systems: import("./listings.js").Listing[], listed: string[], spared: string[] }} in_systems
 */

/**
 * @param {import("./live-exchange.js").Call} call
 * @param {number} owner_id
 */
export async function forgetOwner(call, owner_id) {
  const body = h("div.stack");
  /** @type {Erasure} */
  let plan;

  async function preview(/** @type {object} */ choices = {}) {
    plan = await call("erasure", { owner_id, ...choices });
    const { listed, spared, systems } = plan.in_systems;
    const tick = (/** @type {string[]} */ keys, /** @type {boolean} */ wanted) => {
      const [going, staying] = [listed, spared].map((each) => each.filter((key) => !keys.includes(key)));
      (wanted ? going : staying).push(...keys);
      return preview({ ...choices, listed: going, spared: staying });
    };
    fill(body, h("p.words", t("All that is held for {owner} goes, and this cannot be undone:", { owner: plan.people[0] })),
      h("ul.goes", plan.messages > 0 && h("li", t("{n} message, with all that the memory drew from it|{n} messages, with all that the memory drew from them", { n: plan.messages })),
        h("li", t("{n} value in their vault|{n} values in their vault", { n: plan.vault })), h("li", t("their requests on this tab"))),
      hint(t("Other owners' memories stay as they are. If this owner writes again, their id and their old private messages become [forgotten]; what is new is sent and kept as usual.")),
      systems.map((each) => listingCard(each, tick, (most) => preview({ ...choices, most }))));
  }

  async function apply() {
    const { people, digest, in_systems: { listed, spared } } = plan;
    try {
      const slow = await call("forget", { request: { people, owner_id, listed, spared }, digest });
      toast(`${t("Forgotten: {owner}.", { owner: people[0] })} ${slow ? t("Unlearning and erasure go on in the background.") : t("The receipt is on the Forget tab.")}`);
    } catch (error) {
      if (/** @type {{ kind?: string }} */ (error).kind === "StalePlanError") await preview({ listed, spared });
      throw error;
    }
    emit("forgotten");
    emit("relist");
  }

  await preview();
  const box = dialog(t("Forget for good?"), body, h("div.bar.end", button(t("Cancel"), () => box.close(), "", { autofocus: true }), button(t("Forget"), apply, "danger")));
}
