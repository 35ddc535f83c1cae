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

/** A built-in type's name in the page's language. A team's own type has no key, whatever it is called. */
export const typeName = (type) => dictionary.get(`type:${type}`) ?? type;

/**
 * An English sentence in the page's language, or unchanged if it is unknown. With `fields`, its {fields} are filled in, and "one|many" picks by n.
 * Python sends the two together as { key, fields }, by the rules of inspector/core/words.py.
 */
export function t(sentence, fields) {
  if (sentence?.key !== undefined) return t(sentence.key, Object.keys(sentence.fields).length ? sentence.fields : undefined);
  const wording = dictionary.get(sentence) ?? sentence;
  if (!fields) return wording;
  return wording.split("|").at(fields.n === 1 ? 0 : -1).replace(/\{(\w+)\}/g, (whole, name) => {
    const value = fields[name] ?? whole;
    if (value.key !== undefined) return t(value);
    return name === "type" ? typeName(value) : typeof value === "number" ? value.toLocaleString() : value;
  });
}

/** The owner of a conversation that names none. A sentence about them says "you". */
export const ME = "me";
export const whom = (name) => (name === ME ? t("you") : name);

export const LEVELS = ["PL1", "PL2", "PL3", "PL4"];

export const levelName = (level) =>
  ({ PL1: t("Preference"), PL2: t("Identifies"), PL3: t("Can harm"), PL4: t("Usable at once") })[level];
