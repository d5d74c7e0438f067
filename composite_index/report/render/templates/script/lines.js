// A chart of lines over the periods. A series has a class, a name, and a value or null for each period.

const CHART_MARGINS = {left: 46, right: 22, top: 8, bottom: 24};
const AXIS_CHARACTER_WIDTH = 7.5; // pixels
const VALUE_TICKS = 5; // at most
const MOST_PERIODS_WITH_DOTS = 30;

// The held periods, earliest first.
const chartPeriods = once(() => [...rowsByPeriod().keys()].reverse());

// A value for each of those periods, from a function of a row, for the place of `row`.
function overPeriods(row, valueOf) {
  const values = new Map(historyOf(row).map(other => [periodOf(other), valueOf(other)]));
  return chartPeriods().map(period => values.get(period) ?? null);
}

// Round numbers from `low` to `high`, as text and value.
function valueTicks(low, high) {
  const roughStep = (high - low) / VALUE_TICKS;
  const power = 10 ** Math.floor(Math.log10(roughStep));
  const step = power * [1, 2, 5, 10].find(multiple => multiple * power >= roughStep);
  const decimals = clamp(-Math.floor(Math.log10(step)), 0, 20);
  const ticks = [];
  for (let count = Math.ceil(low / step); count * step <= high; count++) {
    ticks.push({value: count * step, text: (count * step).toFixed(decimals)});
  }
  return ticks;
}

function valueRange(series) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of series.flatMap(({values}) => values)) {
    if (value !== null) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  if (low > high) return [0, 1];
  const margin = (high - low) / 20 || 1;
  return [low - margin, high + margin];
}

// A line is broken where a period has no value. A value with no neighbour is a dot.
function linePath(values, x, y) {
  const pieces = values.map((value, position) => {
    if (value === null) return "";
    const point = `${x(position).toFixed(1)} ${y(value).toFixed(1)}`;
    return position > 0 && values[position - 1] !== null ? `L${point}` : `M${point}h0`;
  });
  return pieces.join("");
}

function seriesElement({kind, name, values, row}, x, y) {
  const d = linePath(values, x, y);
  const hasDots = kind.startsWith("pick") && values.length <= MOST_PERIODS_WITH_DOTS;
  const dot = (value, position) => value !== null && svgElement("circle", {cx: x(position), cy: y(value), r: 3});
  return svgElement(
    "g",
    {class: kind, "data-line": row},
    svgElement("title", {}, name),
    svgElement("path", {d}),
    kind === "crowd" && svgElement("path", {d, class: "reach"}),
    hasDots ? values.map(dot) : [],
  );
}

function lineChart(series, width, height, description) {
  const {left, right, top, bottom} = CHART_MARGINS;
  const names = chartPeriods().map(period => data.periodNames[period]);
  const [low, high] = valueRange(series);
  const x = position => left + ((width - left - right) * position) / Math.max(1, names.length - 1);
  const y = value => top + ((height - top - bottom) * (high - value)) / (high - low);

  const valueAxis = valueTicks(low, high).flatMap(({value, text}) => [
    svgElement("line", {class: "gridline", x1: left, x2: width - right, y1: y(value), y2: y(value)}),
    svgElement("text", {x: left - 8, y: y(value) + 4, "text-anchor": "end"}, text),
  ]);
  const nameWidth = (names.reduce((longest, name) => Math.max(longest, name.length), 0) + 2) * AXIS_CHARACTER_WIDTH;
  const step = Math.ceil((names.length * nameWidth) / (width - left - right));
  const periodAxis = names.map((name, position) => {
    const isNamed = (names.length - 1 - position) % step === 0; // counted from the latest, which is always named
    return isNamed && svgElement("text", {x: x(position), y: height - 5, "text-anchor": "middle"}, name);
  });
  const lines = series.map(one => seriesElement(one, x, y));
  const attributes = {class: "lines", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description};
  return svgElement("svg", attributes, valueAxis, periodAxis, lines);
}

function keyEntry({kind, name}, ...more) {
  return element("span", {class: kind}, element("i"), element("span", {}, name), more);
}
