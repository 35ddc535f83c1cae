// Starts the script of a Panel (inspector/ui/panel.py) and connects it to the server.
import { h, toast } from "./dom.js";
import { on, ready, site, takeErrand, view } from "./state.js";
import { language, t } from "./words.js";

/** The server said no. Unless it is caught, its sentence is shown. */
export class Refusal extends Error {}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message, "error");
});

function unwrap(answer) {
  if (answer && "result" in answer) return answer.result;
  const sentence = answer?.error ? t(answer.error) : t("The server did not answer, so nothing was saved; check that it is running.");
  throw Object.assign(new Refusal(sentence), { kind: answer?.kind });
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

export async function start(script, { element, server }) {
  const root = h("div.mpi");
  element.append(root);
  const shown = () => root.offsetParent !== null;
  const onShown = (work) => new ResizeObserver(() => shown() && work()).observe(root);
  const module = await import(`./${script}.js`);
  await (script === "toolbar" ? translateTabs() : ready);
  module.default({
    root,
    shown,

    /** Call one of the panel's handlers. It gets any `files` as its argument of that name. */
    async call(name, values = {}, files = null) {
      const request = { name, view, arguments: values };
      if (files?.reduce((sum, file) => sum + file.size, 0) > site.most_file_bytes) {
        throw new Refusal(t("That is over this server's limit of {n} MB; split it into smaller files.", { n: site.most_file_bytes >> 20 }));
      }
      const sent = files ? { binary: true, data: { call: JSON.stringify(request), ...files } } : request;
      return unwrap(await server.call(sent).catch(() => null));
    },

    /** Draw now and after each of these events, but only once the panel is in view. */
    keepDrawn(events, draw) {
      let stale = true;
      const catchUp = () => {
        if (!stale || !shown()) return;
        stale = false;
        draw();
      };
      on(events, () => {
        stale = true;
        catchUp();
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
  });
}
