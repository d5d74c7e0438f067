// Replaces the picture of the trends with a chart in which places can be picked out.

const MOST_CROWD_LINES = 150; // more would merge into a grey band
const MOST_PICKS = 5; // one for each colour
const MOST_SUGGESTIONS = 6;
const TRENDS_HEIGHT = 340; // pixels

function startTrends() {
  const figure = document.querySelector("figure[data-chart=trends]");
  // A page that holds only some of the periods keeps the picture, which has them all.
  if (!figure || !data.trendMeans || chartPeriods().length < data.periodNames.length) return;

  const latestRows = [...rowsByRegion().values()].map(rows => rows[0]);
  const step = Math.ceil(latestRows.length / MOST_CROWD_LINES);
  const fullName = row => [nameOf(row), textAt(data.contexts, row)].filter(Boolean).join(", ");
  const seriesOf = (row, kind) => ({kind, row, name: fullName(row), values: overPeriods(row, other => numberAt(indexColumn, other))});
  const crowd = latestRows.filter((_, position) => position % step === 0).map(row => seriesOf(row, "crowd"));
  const mean = {kind: "overall", name: "Mean", values: chartPeriods().map(period => numberAt(data.trendMeans, period))};
  let picks = [];

  const find = element("input", {type: "search", placeholder: "Pick out a place", "aria-label": "Pick out a place"});
  const suggestions = element("span", {class: "controls"});
  const drawing = element("div");

  function draw() {
    const picked = picks.map((row, position) => seriesOf(row, `pick-${position}`));
    const removal = ({row, name}) => button("×", () => setPicks(picks.filter(other => other !== row)), {"aria-label": `Remove ${name}`});
    drawing.replaceChildren(
      element("div", {class: "key"}, picked.map(one => keyEntry(one, removal(one))), keyEntry(mean)),
      lineChart([...crowd, mean, ...picked], figure.clientWidth, TRENDS_HEIGHT, "The index of each place in each period"),
    );
  }

  function setPicks(rows) {
    picks = rows.slice(-MOST_PICKS);
    draw();
  }

  function pick(row) {
    const latestRow = rowsByRegion().get(regionOf(row))[0];
    if (!picks.includes(latestRow)) setPicks([...picks, latestRow]);
    find.value = "";
    suggestions.replaceChildren();
  }

  find.addEventListener("input", () => {
    const matches = find.value.trim() ? bestMatchesFirst(latestRows, find.value).slice(0, MOST_SUGGESTIONS) : [];
    suggestions.replaceChildren(...matches.map(row => button(fullName(row), () => pick(row))));
  });
  find.addEventListener("keydown", event => event.key === "Enter" && suggestions.firstElementChild?.click());
  drawing.addEventListener("click", event => {
    const line = event.target.closest("[data-line]");
    if (line) pick(Number(line.dataset.line));
  });
  watch(["chosen"], () => state.chosen !== null && pick(state.chosen));
  addEventListener("resize", () => figure.clientWidth && draw());

  const sampling = step > 1 ? ` ${counted(crowd.length)} of ${counted(latestRows.length)} are drawn, but any can be picked out.` : "";
  figure.querySelector("figcaption span").textContent = `Each grey line is a place's index.${sampling}`;
  figure.classList.add("trends");
  figure.querySelector("img").replaceWith(element("div", {class: "controls"}, find, suggestions), drawing);
  draw();
}
