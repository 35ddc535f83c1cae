// Drawing the figures of inspector/ui/figures.py with the copy of Plotly that the server has.
import { h } from "./dom.js";
import { Refusal } from "./panel.js";
import { t, typeName } from "./words.js";

let library;
export const load = () =>
  (library ??= new Promise((onload, onerror) =>
    document.head.append(h("script", { src: "inspector/plotly/plotly.min.js", onload, onerror }))).catch(() => {
    library = null; // The next plot tries again.
    throw new Refusal(t("The plot could not be loaded; check that the server is running."));
  }));

const figures = new WeakMap();

// Gradio switches theme by a class on the body.
new MutationObserver(() => {
  for (const element of document.querySelectorAll(".mpi .plot")) if (figures.has(element)) plot(element, ...figures.get(element));
}).observe(document.body, { attributeFilter: ["class"] });

/** Trace names, axis titles and headings are the page's own words. Ticks, and annotations with a name, can be users' text. */
function translate(data, layout) {
  for (const trace of data) trace.name &&= t(trace.name);
  for (const [key, axis] of Object.entries(layout)) if (/^[xy]axis/.test(key) && axis.title?.text) axis.title.text = t(axis.title.text);
  for (const heading of layout.annotations ?? []) {
    if (!("name" in heading)) heading.text = heading.text.replace(/(?<=^|>)[^<>]+/g, (words) => t(words));
  }
}

/** A figure whose y axis lists types, with their names in the page's language. */
export function withTypeNames({ data, layout }) {
  const tickvals = [...new Set(data.flatMap((trace) => trace.y))];
  return { data, layout: { ...layout, yaxis: { ...layout.yaxis, tickmode: "array", tickvals, ticktext: tickvals.map(typeName) } } };
}

/** Draw into an element. `clicked` gets a point's `customdata`, or an annotation's `name`. */
export async function plot(element, figure, clicked) {
  figures.set(element, [figure, clicked]);
  element.classList.add("plot");
  element.style.minHeight = `${figure.layout.height ?? 320}px`;
  await load();
  const style = getComputedStyle(element);
  const paint = (name) => style.getPropertyValue(name).trim();
  const painted = (key, value) =>
    !/text$|^(name|[xy])$/.test(key) && typeof value === "string" ? value.replace(/^var\((--[\w-]+)\)$/, (whole, name) => paint(name) || whole) : value;
  const { data, layout } = JSON.parse(JSON.stringify(figures.get(element)[0]), painted);
  translate(data, layout);
  const axis = { gridcolor: paint("--line"), zerolinecolor: paint("--line"), automargin: true, title: { standoff: 8 } };
  layout.template = {
    layout: {
      font: { family: style.fontFamily, size: 12, color: paint("--ink") },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      colorway: ["--accent", "--pl3", "--pl1", "--pl4", "--pl2", "--muted"].map(paint),
      hoverlabel: { bgcolor: paint("--paper"), bordercolor: paint("--edge"), font: { color: paint("--ink") }, align: "left" },
      legend: { orientation: "h", y: 1.02, yanchor: "bottom", traceorder: "normal" },
      margin: { l: 10, r: 10, t: 30, b: 10 },
      height: 320,
      xaxis: { ...axis, showgrid: false },
      yaxis: axis,
    },
  };
  await Plotly.react(element, data, layout, { displayModeBar: false, responsive: true });
  for (const name of ["plotly_click", "plotly_clickannotation"]) element.removeAllListeners(name);
  if (!clicked) return;
  element.on("plotly_click", (event) => clicked(event.points[0].customdata, event.points[0]));
  element.on("plotly_clickannotation", (event) => clicked(event.annotation.name));
}
