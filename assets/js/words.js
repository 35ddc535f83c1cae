// The page's own words. Users' text never passes through here.

/** An English sentence with its {fields} filled in. "one|many" picks by the field n. */
export function t(sentence, fields = {}) {
  const forms = sentence.split("|");
  return forms.at(fields.n === 1 ? 0 : -1).replace(/\{(\w+)\}/g, (whole, name) => {
    const value = fields[name] ?? whole;
    return typeof value === "number" ? value.toLocaleString() : value;
  });
}

export const LEVELS = ["PL1", "PL2", "PL3", "PL4"];

export const levelName = (level) =>
  ({ PL1: t("Preference"), PL2: t("Identifies"), PL3: t("Can harm"), PL4: t("Usable at once") })[level];
