// Starts the script of a Panel (inspector/ui/panel.py) and connects it to the server.
import { h, toast } from "./dom.js";
import { on, ready, takeErrand, view } from "./state.js";
import { t } from "./words.js";

/** The server said no. Unless it is caught, its sentence is shown. */
export class Refusal extends Error {}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message, "error");
});

export function unwrap(answer) {
  if (answer && "result" in answer) return answer.result;
  const sentence = answer?.error ?? t("The server did not answer, so nothing was saved; check that it is running.");
  throw Object.assign(new Refusal(sentence), { kind: answer?.kind });
}

export async function start(script, { element, server, props, watch }) {
  const root = h("div.mpi");
  element.append(root);
  const shown = () => root.offsetParent !== null;
  const onShown = (work) => new ResizeObserver(() => shown() && work()).observe(root);
  const module = await import(`./${script}.js`);
  if (script !== "toolbar") await ready;
  module.default({
    root,
    shown,

    /** Call one of the panel's handlers. */
    call: async (name, values = {}) => unwrap(await server.call({ name, view, arguments: values }).catch(() => null)),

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

    /** Hear what a Gradio event sends to this panel. */
    onValue(work) {
      const hear = () => props.value && work(JSON.parse(props.value));
      watch("value", hear);
      hear();
    },
  });
}
