// Blind mode's switch. While it is on, inspect.css hides the tabs and the columns that show other people's labels.
import { checkbox } from "./dom.js";
import { on, setView, view } from "./state.js";
import { t } from "./words.js";

export function blindSwitch() {
  const label = checkbox(t("Blind"), view.blind, (blind) => setView({ blind }), { title: t("Hide the detector's and other people's labels") });
  const follow = () => (label.control.checked = document.body.toggleAttribute("data-blind", view.blind));
  on("view", follow);
  follow();
  return label;
}
