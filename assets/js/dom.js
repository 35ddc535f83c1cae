// Building elements. Strings become text nodes, so nothing that a user wrote is ever read as HTML.
import { t } from "./words.js";

/** h("button.primary", { onclick }, "Save"). Children may be nested lists; null and false are skipped. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  if (attributes?.constructor !== Object) [attributes, children] = [{}, [attributes, ...children]];
  fill(element, children);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on") || name === "value" || name === "checked") element[name] = value;
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return element;
}

export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child != null && child !== false) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

/** A button that cannot be pressed again while its work is running. */
export function button(label, work, kind = "", attributes = {}) {
  const element = h(`button.button${kind && "." + kind}`, { type: "button", ...attributes }, label);
  element.onclick = async (event) => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await work(event);
    } finally {
      element.ariaBusy = null;
    }
  };
  return element;
}

/** A drop-down of [value, label] pairs. */
export const select = (options, value, changed, attributes = {}) =>
  h("select", { ...attributes, value: value ?? options[0]?.[0], onchange: (event) => changed?.(event.target.value) },
    options.map(([each, label]) => h("option", { value: each }, label)));

export const field = (label, control) => h("label.field", h("span", label), control);

export const checkbox = (label, checked, changed, attributes = {}) =>
  h("label.check", attributes, h("input", { type: "checkbox", checked, onchange: (event) => changed(event.target.checked) }), label);

let groups = 0;

/** Radio buttons that look like one switch. An option is [value, label, hint]. */
export function choice(legend, options, value, changed) {
  const name = `choice-${++groups}`;
  return h("div.field", { role: "radiogroup", "aria-label": legend }, h("span", legend),
    h("div.switch", options.map(([each, label, title]) =>
      h("label", { title }, h("input", { type: "radio", name, value: each, checked: each === value, onchange: () => changed(each) }), h("span", label)))));
}

export const card = (title, ...children) => h("section.card", title && h("h3", title), children);
export const hint = (...children) => h("p.hint", children);
export const empty = (...children) => h("p.empty", children);

/** An error that comes into view by itself: on a phone, its place is often off the screen. */
export function errorNotice(...children) {
  const notice = h("div.notice.error", { role: "alert" }, children);
  requestAnimationFrame(() => notice.scrollIntoView({ block: "nearest" }));
  return notice;
}

/** Rows are lists of cells, or ready `tr` elements. */
export const table = (header, rows) =>
  h("div.scroll", h("table", h("thead", h("tr", header.map((name) => h("th", name)))),
    h("tbody", rows.map((row) => (Array.isArray(row) ? h("tr", row.map(cell)) : row)))));

export const cell = (value) => (typeof value === "number" ? h("td.number", value.toLocaleString()) : h("td", value));

/** A modal box that takes itself away when it closes. */
export function dialog(title, ...children) {
  const box = h("dialog.mpi", { "aria-label": title, onclose: () => box.remove() },
    h("header", h("h3", title), button("✕", () => box.close(), "quiet", { "aria-label": t("Close") })), children);
  (document.querySelector(".gradio-container") ?? document.body).append(box);
  box.showModal();
  return box;
}

/** Whether the user agrees to something that cannot be undone. */
export function confirmed(title, body, verb) {
  return new Promise((resolve) => {
    const box = dialog(title, body, h("div.bar.end",
      button(t("Cancel"), () => box.close(), "", { autofocus: true }), button(verb, () => box.close("yes"), "danger")));
    box.addEventListener("close", () => resolve(box.returnValue === "yes"));
  });
}

export function toast(sentence, kind = "info") {
  const note = h(`div.mpi.toast.${kind}`, { role: kind === "error" ? "alert" : "status", popover: "manual", onclick: () => note.remove() }, sentence);
  document.querySelector(".mpi.toast")?.remove();
  (document.querySelector(".gradio-container") ?? document.body).append(note);
  note.showPopover();
  setTimeout(() => note.remove(), kind === "error" ? 15000 : 5000);
}

/** Save what `download` in inspector/ui/panel.py sent. */
export function save({ name, data }) {
  const bytes = Uint8Array.from(atob(data), (char) => char.charCodeAt(0));
  const link = h("a", { href: URL.createObjectURL(new Blob([bytes])), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10000);
}

export function debounced(work, milliseconds) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds, ...values);
  };
}

/** Wraps a call so that an answer which a newer one has overtaken is never delivered. */
export function latest(work) {
  let newest = 0;
  return async (...values) => {
    const turn = ++newest;
    const result = await work(...values);
    return turn === newest ? result : new Promise(() => {});
  };
}
