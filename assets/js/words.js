// The page's own words. Users' text never passes through here.

// The browser keeps the controls and the language across a reload, but may deny a framed page its storage.
export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`inspector-${name}`));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    sessionStorage.setItem(`inspector-${name}`, JSON.stringify(value));
  } catch {}
}

// All that is remembered, but the language, belongs to one sign-in (inspector/ui/login.py). The login form has none.
export const signInId = window.gradio_config?.username ?? null;
if (recall("sign-in") !== signInId) {
  const chosen = recall("language");
  try {
    sessionStorage.clear();
  } catch {}
  remember("language", chosen);
  remember("sign-in", signInId);
}

export const language = recall("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");
const dictionary = new Map(language === "zh" ? Object.entries(await (await fetch(new URL("zh.json", import.meta.url))).json()) : []);

export function setLanguage(wanted) {
  remember("language", wanted);
  location.reload();
}

// Python sends whole sentences, so a key may have gaps, which its translation fills in the same order:
// {#} is a number, {*} is any text without ": ", kept as it is, and {+} is a phrase that has a translation itself.
const FITS = { "{#}": "(\\d[\\d,.]*)", "{*}": "((?:(?!: ).)+)", "{+}": "(.+?)" };
const GAP = /\{[#*+]\}/g;
const gapped = [...dictionary].filter(([key]) => key.match(GAP)).map(([key, translation]) => ({
  translation,
  gaps: key.match(GAP),
  pattern: new RegExp(`^${key.replace(/\{[#*+]\}|[^\w ]/g, (part) => FITS[part] ?? `\\${part}`)}$`),
}));

function lookUp(sentence) {
  if (dictionary.has(sentence)) return dictionary.get(sentence);
  for (const { translation, gaps, pattern } of gapped) {
    const parts = pattern.exec(sentence)?.slice(1).map((part, place) => (gaps[place] === "{+}" ? lookUp(part) : part));
    if (parts?.every(Boolean)) return translation.replace(GAP, () => parts.shift());
  }
}

/** An English sentence in the page's language, or unchanged if it is unknown. With `fields`, its {fields} are filled in, and "one|many" picks by n. */
export function t(sentence, fields) {
  if (!fields) return lookUp(sentence) ?? sentence;
  const forms = (dictionary.get(sentence) ?? sentence).split("|");
  return forms.at(fields.n === 1 ? 0 : -1).replace(/\{(\w+)\}/g, (whole, name) => {
    const value = fields[name] ?? whole;
    return typeof value === "number" ? value.toLocaleString() : value;
  });
}

/** The owner of a conversation that names none. A sentence about them says "you". */
export const ME = "me";
export const whom = (name) => (name === ME ? t("you") : name);

export const LEVELS = ["PL1", "PL2", "PL3", "PL4"];

export const levelName = (level) =>
  ({ PL1: t("Preference"), PL2: t("Identifies"), PL3: t("Can harm"), PL4: t("Usable at once") })[level];
