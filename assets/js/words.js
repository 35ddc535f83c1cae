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

export const language = recall("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");
const dictionary = new Map(language === "zh" ? Object.entries(await (await fetch(new URL("zh.json", import.meta.url))).json()) : []);

export function setLanguage(wanted) {
  remember("language", wanted);
  location.reload();
}

/** An English sentence in the page's language, with its {fields} filled in. "one|many" picks by the field n. */
export function t(sentence, fields = {}) {
  const forms = (dictionary.get(sentence) ?? sentence).split("|");
  return forms.at(fields.n === 1 ? 0 : -1).replace(/\{(\w+)\}/g, (whole, name) => {
    const value = fields[name] ?? whole;
    return typeof value === "number" ? value.toLocaleString() : value;
  });
}

export const LEVELS = ["PL1", "PL2", "PL3", "PL4"];

export const levelName = (level) =>
  ({ PL1: t("Preference"), PL2: t("Identifies"), PL3: t("Can harm"), PL4: t("Usable at once") })[level];
