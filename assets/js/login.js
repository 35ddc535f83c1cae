// A team's login form (inspector/ui/login.py). It takes its language and colour scheme as the page does.
import { field, fill, h } from "./dom.js";
import { language, setLanguage, t } from "./words.js";

const name = h("input", { type: "text", name: "username", autocomplete: "username", autocapitalize: "none", spellcheck: "false", required: true });
const password = h("input", { type: "password", name: "password", autocomplete: "current-password", required: true });
const submit = h("button.button.primary", t("Login"));
const problem = h("p.notice.error", { role: "alert", hidden: true });
const [otherLanguage, itsName] = language === "zh" ? ["en", "English"] : ["zh", "中文"];
const translate = h("button.button.quiet", { type: "button", lang: otherLanguage, onclick: () => setLanguage(otherLanguage) }, itsName);

/**
 * Signs in, or says why that failed.
 * @returns {Promise<string | undefined>}
 */
async function signIn() {
  const answer = await fetch("login", { method: "POST", body: new URLSearchParams({ username: name.value, password: password.value }) });
  if (answer.status === 400) return t("The name or the password is wrong; try again, or ask whoever runs this server.");
  if (!answer.ok) return t("The server could not check your login; try again, or ask whoever runs it.");
  const check = await fetch("gradio_api/login_check");
  if (!check.ok) return t("Your browser did not keep the login's cookie; allow cookies, or open this page in its own tab.");
}

/** @param {SubmitEvent} event */
async function onsubmit(event) {
  event.preventDefault();
  submit.disabled = problem.hidden = true;
  const failure = await signIn().catch(() => t("The server did not answer; check your connection, and that it is running."));
  if (!failure) return location.reload();
  fill(problem, failure);
  submit.disabled = problem.hidden = false;
  password.select();
}

const theme = new URLSearchParams(location.search).get("__theme"); // Gradio's way to choose one.
const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
document.documentElement.classList.toggle("dark", theme === "dark" || (theme !== "light" && prefersDark));
document.documentElement.lang = language;
fill(document.body, h("main", h("form.card", { onsubmit },
  h("h1", h("img", { src: "favicon.ico", alt: "" }), document.title),
  field(t("Username"), name), field(t("Password"), password), problem, submit, translate)));
name.focus();
