// "Your stores": connect the store that an assistant really uses, choose a user, and see what it holds.
import { button, card, checkbox, confirmed, empty, field, fill, h, hint, select } from "./dom.js";
import { graphCard } from "./dump.js";
import { emit, may, on, open } from "./state.js";
import { connectForm } from "./store-connect.js";
import { lists, summary } from "./store-findings.js";
import { t } from "./words.js";

const PAGE = 50;

/**
 * @typedef {{ name: string, title: string, allows_changes: boolean, chosen: number, pending: number }} Store
 * @typedef {{ key: string, name: string, owner: number | null }} User
 */

/** @param {{ root: HTMLElement, call: (name: string, values?: object) => Promise<any>, keepDrawn: (events: string, draw: () => unknown) => void }} panel */
export default function stores({ root, call, keepDrawn }) {
  const [form, controls, findings] = [h("div"), h("div"), h("div.stack")];
  const at = { store: "", user: "" };
  const graph = graphCard(t("Its graph"), t("Search the graph"), (/** @type {object} */ part) => call("graph", { ...at, ...part }));
  const page = h("div.stack", controls, form, findings, graph.element);
  /** @type {{ stores: Store[], systems: import("./store-connect.js").System[], owners: [number, string][] }} */
  let known;
  /** @type {User[]} */
  let users = [];
  let [adding, problem, turn, timer] = [false, "", 0, 0];

  async function draw() {
    if (!may("manage")) return fill(root, empty(t("Only an admin can look into connected stores.")));
    if (!page.isConnected) fill(root, page);
    const mine = ++turn;
    known = await call("overview");
    if (!known.stores.some((each) => each.name === at.store)) Object.assign(at, { store: known.stores[0]?.name ?? "", user: "" });
    drawForm();
    const answer = at.store ? await call("users", { store: at.store }).catch((error) => error) : [];
    if (mine !== turn) return;
    [users, problem] = Array.isArray(answer) ? [answer, ""] : [[], answer.message];
    if (!users.some((each) => each.key === at.user)) at.user = (users.find((each) => each.owner !== null) ?? (users.length === 1 ? users[0] : null))?.key ?? "";
    drawControls();
    await drawFindings();
  }

  function drawForm() {
    const wanted = adding || !known.stores.length;
    if (!wanted) return fill(form);
    if (!may("configure")) return fill(form, empty(t("A public server connects no stores; run the inspector on your own machine for that.")));
    if (form.hasChildNodes()) return; // What is typed in it stays.
    fill(form, connectForm(known.systems, async (values) => {
      Object.assign(at, { store: await call("connect", values), user: "" });
      adding = false;
      emit("stores");
    }, adding && button(t("Cancel"), () => ((adding = false), drawForm()))));
  }

  function drawControls() {
    const [store, user] = [known.stores.find((each) => each.name === at.store), users.find((each) => each.key === at.user)];
    if (!store) return fill(controls);
    const choose = (/** @type {number | null} */ owner) => call("choose", { ...at, owner }).finally(() => emit("stores"));
    const named = (/** @type {User} */ each) => [each.key, `${each.name === "(no user)" ? t("(no user)") : each.name}${each.owner === null ? "" : " ✓"}`];
    fill(controls, card(null,
      h("div.bar",
        field(t("Store"), select(known.stores.map((each) => [each.name, each.title]), at.store, (/** @type {string} */ name) => (Object.assign(at, { store: name, user: "" }), draw()))),
        users.length > 0 && field(t("User"), select([["", t("Choose a user…")], ...users.map(named)], at.user, (/** @type {string} */ key) => ((at.user = key), drawControls(), drawFindings()))),
        (user || problem !== "") && button(t("Read it again"), () => (problem ? draw() : inspect())),
        user && user.name !== "(no user)" && button(t("Forget this user…"), () => forget({ people: [user.name] })),
        h("span.grow"),
        may("configure") && [button(t("Connect another"), () => ((adding = true), drawForm())), button(t("Disconnect…"), () => disconnect(store))]),
      problem !== "" && h("div.notice.warning", problem),
      store.pending > 0 && h("div.notice.warning", t("{n} request still waits for this store; see Receipts and audit.|{n} requests still wait for this store; see Receipts and audit.", { n: store.pending })),
      user && h("div.bar",
        checkbox(t("Cover this user in the report and in forgetting"), user.owner !== null, (/** @type {boolean} */ wanted) => choose(wanted ? 0 : null)),
        user.owner !== null && select([[0, t("Tied to no owner")], ...known.owners.map(([id, name]) => [id, t("It is {name}'s memory", { name })])], user.owner,
          (/** @type {string} */ owner) => choose(Number(owner)), { "aria-label": t("Whose memory") })),
      may("configure") && checkbox(t("Allow changes, so that forgetting can erase there"), store.allows_changes,
        (/** @type {boolean} */ allowed) => call("allow", { store: at.store, allowed }).finally(() => emit("stores"))),
      hint(store.allows_changes ? t("Forgetting removes only what its preview lists. Inspecting never changes the store.") : t("It is connected read-only: nothing in it is changed."),
        " ", t("{n} user is covered.|{n} users are covered.", { n: store.chosen }))));
  }

  /** A request reaches only the users who are covered. */
  async function forget(/** @type {object} */ request) {
    if (users.some((each) => each.key === at.user && each.owner === null)) await call("choose", { ...at, owner: 0 });
    emit("stores");
    open("memory", { request, everywhere: true });
  }

  async function inspect() {
    await call("inspect", at);
    emit("poll");
    await drawFindings(PAGE, false);
  }

  /** @param {boolean} start Whether to read the store if the server has not done so. */
  async function drawFindings(most = PAGE, start = true) {
    const asked = { ...at };
    const { running, forgetting, error, found } = at.user ? await call("inspected", { ...at, most }) : {};
    if (asked.user !== at.user || asked.store !== at.store) return;
    clearTimeout(timer);
    if (running) timer = window.setTimeout(() => drawFindings(most, start && forgetting), 600);
    if (at.user && !found && !running && start) return inspect();
    fill(findings, found ? [summary(found), lists(found, () => drawFindings(most + PAGE), forget)]
      : running ? empty(t("Reading the store…"))
      : error && at.user ? h("div.notice.warning", t(error))
      : at.store !== "" && problem === "" && empty(users.length ? t("Choose a user to see what the store holds of them.") : t("The store holds nothing under this configuration. If it should, check its namespace, collection or paths.")));
    graph.element.hidden = !found;
    if (found) await graph.draw();
  }

  /** @param {Store} store */
  async function disconnect({ name, title, pending }) {
    const body = [h("p", t("The inspector drops the connection. Nothing in the store is touched.")),
      pending > 0 && h("div.notice.warning", t("Its pending steps are given up, and their receipts will show them as failed."))];
    if (!(await confirmed(t("Disconnect {title}?", { title }), body, t("Disconnect")))) return;
    await call("disconnect", { store: name });
    emit("stores");
  }

  on("forgotten", () => (fill(findings), (graph.element.hidden = true)));
  keepDrawn("view data stores", draw);
}
