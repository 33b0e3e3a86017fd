// A line chart over time, in SVG. The legend gives the values under the pointer, else the latest.
import { element, shape } from "./dom.js";
import { number } from "./format.js";

const HEIGHT = 170;
const MARGIN = { top: 8, right: 6, bottom: 22, left: 46 };
const COLOURS = 9;

const clock = (time) => new Date(time * 1000).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });

/** The least of 1, 2, 4, 6, 8, 10, 20… that is not below `value`; half of each is a round number too. */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 4, 6, 8, 10].find((step) => step * power >= value);
}

function axes(x, y, start, end, top) {
  const levels = [0, top / 2, top].map((value) => [
    shape("line", { class: "grid", x1: x(start), x2: x(end), y1: y(value), y2: y(value) }),
    shape("text", { x: MARGIN.left - 8, y: y(value) + 4, "text-anchor": "end" }, number(value)),
  ]);
  const times = Object.entries({ start, middle: (start + end) / 2, end }).map(([anchor, time]) =>
    shape("text", { x: x(time), y: HEIGHT - 4, "text-anchor": anchor }, clock(time)),
  );
  return [levels, times];
}

/** A value of null breaks the line, and a value that stands alone is a dot. */
function lineOf(line, times, x, y) {
  const { values } = line;
  const points = values.map((value, at) => value != null && { cx: x(times[at]), cy: y(value) });
  const steps = points.map((point, at) => (point ? `${points[at - 1] ? "L" : "M"}${point.cx} ${point.cy}` : ""));
  const dots = points.filter((point, at) => point && !points[at - 1] && !points[at + 1]);
  const path = shape("path", { class: "line", d: steps.join("") });
  return shape("g", { class: line.class }, path, dots.map((point) => shape("circle", { ...point, r: 2.5 })));
}

/** `series` maps a name to its values, one for each of `times`. */
export function drawChart(figure, { start, end, times }, series) {
  const holder = figure.querySelector(".chart") ?? figure.appendChild(element("div", { class: "chart" }));
  const width = holder.clientWidth;
  const lines = Object.entries(series).map(([name, values], position) => ({ name, values, class: `series-${position % COLOURS}` }));
  const peak = Math.max(0, ...lines.flatMap(({ values }) => values));
  const top = roundUp(Math.max(peak, 2));
  const x = (time) => MARGIN.left + ((time - start) / (end - start)) * (width - MARGIN.left - MARGIN.right);
  const y = (value) => MARGIN.top + (1 - value / top) * (HEIGHT - MARGIN.top - MARGIN.bottom);

  const legend = element("ul", { class: "legend quiet" });
  const cursor = shape("line", { class: "cursor", y1: y(0), y2: y(top), visibility: "hidden" });
  const showValues = (pick) => {
    const entry = (line, value) => element("li", { class: line.class }, line.name, " ", element("b", {}, value == null ? "–" : number(value)));
    legend.replaceChildren(...lines.map((line) => entry(line, pick(line.values))));
  };
  const pointerleave = () => {
    cursor.setAttribute("visibility", "hidden");
    showValues((values) => values.findLast((value) => value != null));
  };
  const pointermove = ({ offsetX }) => {
    if (!times.length) return;
    const distances = times.map((time) => Math.abs(x(time) - offsetX));
    const nearest = distances.indexOf(Math.min(...distances));
    for (const side of ["x1", "x2"]) cursor.setAttribute(side, x(times[nearest]));
    cursor.setAttribute("visibility", "visible");
    showValues((values) => values[nearest]);
  };

  const paths = lines.map((line) => lineOf(line, times, x, y));
  const label = `From ${clock(start)} to ${clock(end)}; the highest value is ${number(peak)}`;
  const attributes = { height: HEIGHT, role: "img", "aria-label": label, pointermove, pointerleave };
  holder.replaceChildren(shape("svg", attributes, axes(x, y, start, end, top), cursor, paths.reverse()), legend);
  pointerleave();
}
