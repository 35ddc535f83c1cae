// What the tabs share. Events: "view" (a control changed), "labels" (an edit was saved), "data" (messages came or went,
// or the server answers again after "unanswered"), "forgotten" (on this page or another; "data" follows), "erased" (the
// visitor's workspace is gone), "arrived" (a program has brought messages; a view takes them in when it is next shown).

/** The toolbar's controls. They go to the server with every call. */
export const view = { conversation: 0, level: null, mode: "typed", name: "", blind: false, undo_after: 0 };

/** What the server allows and offers, and the list of conversations. Filled in before any tab starts. */
export const site = { rights: [], types: {}, conversations: [], status: {} };

const events = new EventTarget();
export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
export const on = (names, listener) =>
  names.split(" ").forEach((name) => events.addEventListener(name, (event) => listener(event.detail, name)));

export const ready = new Promise((resolve) => on("ready", resolve));
export const may = (right) => site.rights.includes(right);

export function setView(changes) {
  if (Object.entries(changes).every(([name, value]) => view[name] === value)) return;
  Object.assign(view, changes);
  emit("view", changes);
}

const errands = {};

/** Show a tab, and hand it an errand such as { message: 12 }. Gradio builds a tab only when it is first shown. */
export function open(tab, errand) {
  errands[tab] = errand;
  document.querySelector(`#tabs [role=tab][data-tab-id="${tab}"]`)?.click();
  emit(`errand:${tab}`);
}

export function takeErrand(tab) {
  const errand = errands[tab];
  delete errands[tab];
  return errand;
}
