// Starts the script of a Panel (inspector/ui/panel.py) and connects it to the server.
import { button, empty, fill, h, toast } from "./dom.js";
import { Freshness } from "./freshness.js";
import { emit, on, ready, site, takeErrand, view } from "./state.js";
import { language, t } from "./words.js";

/** The server said no, or with the kind "Unanswered" nothing. Unless it is caught, its sentence is shown. */
export class Refusal extends Error {}

/** For a read that nobody waits for: the panel already says that it is out of date. */
export function unlessUnanswered(error) {
  if (error.kind !== "Unanswered") throw error;
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message, "error");
});

function unwrap(answer) {
  if (answer && "result" in answer) return answer.result;
  if (answer?.error) throw Object.assign(new Refusal(t(answer.error)), { kind: answer.kind });
  const sentence = t("No answer came from the server. If you were saving something, it may have been stored; the page will show that once the server answers again.");
  throw Object.assign(new Refusal(sentence), { kind: "Unanswered" });
}

/** The tabs are Gradio's own elements, and come and go with the window's width. */
function translateTabs() {
  if (language === "en") return;
  document.documentElement.lang = language;
  const translate = () => {
    for (const tab of document.querySelectorAll(".tab-wrapper button")) {
      for (const node of tab.childNodes) if (node.nodeType === Node.TEXT_NODE && t(node.data) !== node.data) node.data = t(node.data);
    }
  };
  new MutationObserver(translate).observe(document.body, { childList: true, subtree: true });
  translate();
}

/** A browser does not ask again for a script that failed to load, so the other tabs' are fetched while the server is there. */
function fetchScripts() {
  for (const { props } of window.gradio_config.components) {
    if (props.elem_id?.endsWith("-panel")) import(`./${props.elem_id.replace(/-panel$/, "")}.js`).catch(() => {});
  }
}
ready.then(() => setTimeout(fetchScripts, 500));

export async function start(script, { element, server }) {
  const root = h("div.mpi", empty(t("Loading…")));
  const freshness = new Freshness(root);
  element.append(freshness.element, root);
  if (script !== "toolbar") on("erased", () => [freshness.element, root].forEach((each) => fill(each).remove()));
  const shown = () => root.offsetParent !== null;
  const onShown = (work) => new ResizeObserver(() => shown() && work()).observe(root);
  const module = await import(`./${script}.js`).catch((error) => {
    fill(root, h("div.notice.error", { role: "alert" }, t("This part of the page could not be loaded."), button(t("Reload"), () => location.reload())));
    console.error(error);
  });
  if (!module) return;
  await (script === "toolbar" ? translateTabs() : ready);

  /** Draw, and say so if that fails. What went unanswered is drawn again when the toolbar next hears from the server. */
  async function attempt(draw) {
    try {
      await draw();
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.kind !== "Unanswered") freshness.fail(error.message);
      return false;
    }
  }

  const panel = {
    root,
    shown,

    /** Call one of the panel's handlers. It gets any `files` as its argument of that name. */
    async call(name, values = {}, files = null) {
      const request = { name, view, arguments: values };
      if (files?.reduce((sum, file) => sum + file.size, 0) > site.most_file_bytes) {
        throw new Refusal(t("That is over this server's limit of {n} MB; split it into smaller files.", { n: site.most_file_bytes >> 20 }));
      }
      if (new Blob([JSON.stringify(values)]).size > site.most_file_bytes) {
        throw new Refusal(t("That text is over this server's limit of {n} MB; send it in smaller parts.", { n: site.most_file_bytes >> 20 }));
      }
      const sent = files ? { binary: true, data: { call: JSON.stringify(request), ...files } } : request;
      const answer = await freshness.follow(server.call(sent).catch(() => null));
      if (!answer && name !== "status") emit("unanswered");
      if (!answer && script !== "toolbar") freshness.fail(t("The server did not answer; trying again…"));
      return unwrap(answer);
    },

    /**
     * Draw now and after each of these events, but only once the panel is in view. A draw for "data" covers the whole panel,
     * and after a forgetting it does not wait: a tab that is out of view holds text too.
     */
    keepDrawn(events, draw) {
      let stale = true;
      let [drawn, forgotten] = [false, false];
      const catchUp = (urgent) => {
        if (!stale || !(urgent || shown())) return;
        [stale, drawn] = [!shown(), true];
        if (events.includes("data")) freshness.begin();
        attempt(draw);
      };
      on("forgotten", () => (forgotten = drawn));
      if (events.includes("data")) on("arrived", () => (stale ||= !shown()));
      on(events, (_, event) => {
        stale = true;
        catchUp(forgotten && event === "data");
        if (event === "data") forgotten = false;
      });
      onShown(catchUp);
    },

    /** Do what another tab asks with `open`. */
    onErrand(work) {
      const check = () => {
        const errand = shown() && takeErrand(script);
        if (errand) work(errand);
      };
      on(`errand:${script}`, check);
      onShown(check);
    },
  };
  while (!(await attempt(() => module.default(panel)))) {
    await new Promise((resolve) => on("data", resolve));
    freshness.begin();
  }
}
