// The form that connects a store. It knows no system: each brings its own example of a configuration.
import { card, checkbox, errorNotice, field, fill, h, hint, select } from "./dom.js";
import { t } from "./words.js";

/**
 * @typedef {{ name: string, title: string, example: string, missing: string }} System
 *
 * @param {System[]} systems
 * @param {(values: { system: string, name: string, configuration: string, changes: boolean }) => Promise<unknown>} connect
 * @param {Node | false} cancel A button that closes the form, if it can be closed.
 */
export function connectForm(systems, connect, cancel) {
  const name = h("input", { maxlength: 40, autocomplete: "off" });
  const configuration = h("textarea.configuration", { rows: 6, required: true, spellcheck: "false", autocomplete: "off" });
  const [said, submit] = [h("div"), h("button.button.primary", t("Connect"))];
  let [system, changes] = [systems[0], false];

  function pick(/** @type {string} */ wanted) {
    const untouched = ["", system.example].includes(configuration.value);
    system = systems.find((each) => each.name === wanted) ?? system;
    if (untouched) configuration.value = system.example;
    name.placeholder = `my-${system.name}`;
    submit.disabled = system.missing !== "";
    fill(said, system.missing !== "" && h("div.notice.warning", t(system.missing)));
  }

  async function onsubmit(/** @type {Event} */ event) {
    event.preventDefault();
    submit.disabled = true;
    fill(said, hint(t("Opening the store…")));
    try {
      await connect({ system: system.name, name: name.value, configuration: configuration.value, changes });
    } catch (error) {
      fill(said, errorNotice(/** @type {Error} */ (error).message));
    } finally {
      submit.disabled = false;
    }
  }

  pick(system.name);
  return card(t("Connect the store that your assistant uses"),
    h("p", t("See what it holds of a user, put that in the review report, and let forgetting reach it. Nothing of it is copied into the workspace.")),
    h("form.stack", { onsubmit },
      h("div.bar", field(t("Memory system"), select(systems.map((each) => [each.name, each.title]), system.name, pick)), field(t("A name for it"), name)),
      field(t("Its configuration, in TOML or JSON"), configuration),
      hint(t("Paths are on the server's machine. Keys are never stored: write env:VARIABLE, and set that variable before the server starts.")),
      checkbox(t("Allow changes, so that forgetting can erase there"), false, (/** @type {boolean} */ wanted) => (changes = wanted)),
      said, h("div.bar", submit, cancel)));
}
