// The ranking. It lists any number of rows, and draws only those in view, between two empty rows that stand for the rest.

const SPARE_ROWS = 8; // drawn beyond each edge, so that quick scrolling shows no gap
const ROWS_IN_VIEW = 18; // as many as fit the table's greatest height
const LENGTH_MARGIN = 3; // characters; a text that is this much shorter than the longest may still be the widest
const TEXTS_TO_MEASURE = 100;
const WIDTH_ALLOWANCE = 1.05; // a table's digits are a little wider than those that are measured
const WIDEST_TEXT = 300; // pixels; longer text is cut short, and shows whole under the pointer
const WIDEST_HEADING = 100; // pixels; a longer one folds
const SURELY_WHOLE = 14; // characters; such a cell is never cut short

const scroller = byId("rows");
const tableBody = scroller.querySelector("tbody");
const drawnRows = new Map(); // the elements in the table, by their place in the list
let listed = []; // the rows of the period that match the search, in the order shown

const rowsInScope = () => (state.allPeriods ? everyRow : rowsByPeriod().get(state.period));
const pixelsPerRem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);
const rowHeight = () => parseFloat(getComputedStyle(scroller).getPropertyValue("--row-height")) * pixelsPerRem();
const cellClass = column => (column.texts ? `${column.role} text` : column.role);

// A column's longest texts, or its two extreme numbers.
function longestTexts(column) {
  if (column.texts) {
    const longest = column.texts.reduce((most, text) => Math.max(most, text.length), 0);
    return column.texts.filter(text => text.length >= longest - LENGTH_MARGIN).slice(0, TEXTS_TO_MEASURE);
  }
  const {digits} = column;
  const lowest = everyRow.reduce((best, row) => (digits[row] < digits[best] ? row : best));
  const highest = everyRow.reduce((best, row) => (digits[row] > digits[best] ? row : best));
  return [textAt(column, lowest), textAt(column, highest)];
}

const ruler = document.createElement("canvas").getContext("2d");

// The room for a column's cells and heading, in pixels. It is fixed, since most rows are not there to be measured.
function columnWidth(column) {
  const {fontSize, fontFamily} = getComputedStyle(tableBody);
  ruler.font = `600 ${fontSize} ${fontFamily}`;
  const widthOf = text => ruler.measureText(text.replace(/\d/g, "0")).width * WIDTH_ALLOWANCE;
  const cells = Math.max(...longestTexts(column).map(widthOf));
  const heading = Math.min(widthOf(`${column.heading} ↑`), WIDEST_HEADING);
  return Math.max(heading, column.texts ? Math.min(cells, WIDEST_TEXT) : cells);
}

function sortBy(column) {
  const current = state.sort ?? {column: rankColumn, sign: state.query.trim() ? -1 : 1};
  update({sort: {column, sign: current.column === column ? -current.sign : 1}});
}

function drawHeadings() {
  scroller.style.setProperty("--rank-text", `${columnWidth(rankColumn)}px`);
  const headings = data.columns.map(column => {
    const attributes = {scope: "col", class: cellClass(column), style: `--width: ${columnWidth(column)}px`};
    column.headingCell = element("th", attributes, button(column.heading, () => sortBy(column)));
    return column.headingCell;
  });
  const filler = element("th", {class: "filler", "aria-hidden": true});
  scroller.querySelector("thead").append(element("tr", {"aria-rowindex": 1}, headings, filler));
}

function cell(column, row) {
  const text = textAt(column, row);
  const title = text.length > SURELY_WHOLE && text;
  if (column !== nameColumn) return element("td", {class: cellClass(column), title}, element("bdi", {}, text));
  const link = element("a", {href: linkTo(row)}, element("bdi", {}, text));
  // The period comes first, since a long area may be cut short.
  const whenAndWhere = [periodNameOf(row), textAt(data.contexts, row)].filter(Boolean).join(" · ");
  return element("th", {scope: "row", class: cellClass(column), title}, link, element("small", {}, whenAndWhere));
}

function tableRow(place) {
  const row = listed[place];
  const cells = data.columns.map(column => cell(column, row));
  const attributes = {"data-row": row, "data-place": place, "aria-rowindex": place + 2};
  return element("tr", attributes, cells, element("td", {class: "filler", "aria-hidden": true}));
}

const spacer = () => element("tr", {class: "spacer", "aria-hidden": true}, element("td"));
const spaceAbove = spacer();
const spaceBelow = spacer();

// Rows that stay in view keep their elements, and so keep the keyboard's focus.
function drawRowsInView() {
  const height = rowHeight();
  const firstInView = clamp(Math.floor(scroller.scrollTop / height), 0, Math.max(0, listed.length - 1));
  const start = Math.max(0, firstInView - SPARE_ROWS);
  const stop = Math.min(listed.length, firstInView + ROWS_IN_VIEW + SPARE_ROWS);
  for (const [place, node] of drawnRows) {
    if (place >= start && place < stop) continue;
    node.remove();
    drawnRows.delete(place);
  }
  let previous = spaceAbove;
  for (let place = start; place < stop; place++) {
    if (!drawnRows.has(place)) {
      drawnRows.set(place, tableRow(place));
      previous.after(drawnRows.get(place));
    }
    previous = drawnRows.get(place);
  }
  spaceAbove.style.height = `${start * height}px`;
  spaceBelow.style.height = `${(listed.length - stop) * height}px`;
  markRows();
}

function markRows() {
  for (const [place, node] of drawnRows) {
    node.classList.toggle("chosen", listed[place] === state.chosen);
    node.classList.toggle("pointed", listed[place] === state.pointed);
  }
}

function countInWords() {
  const total = rowsInScope().length;
  const noun = state.allPeriods ? "row" : "place";
  let words = `${counted(total)} ${noun}${total === 1 ? "" : "s"}`;
  if (state.query.trim()) words = `${counted(listed.length)} of ${words}`;
  if (data.periods) words += state.allPeriods ? " in all periods" : ` in ${data.periodNames[state.period]}`;
  if (!listed.length && total < data.count && bestMatchesFirst(everyRow, state.query).length) {
    words += "; other periods have a match";
  }
  return words;
}

function listRows() {
  listed = bestMatchesFirst(rowsInScope(), state.query);
  if (state.sort) listed = sortedRows(Int32Array.from(listed).sort(), state.sort);
  const sort = state.sort ?? (state.query.trim() ? {} : {column: rankColumn, sign: 1});
  for (const column of data.columns) column.headingCell.removeAttribute("aria-sort");
  sort.column?.headingCell.setAttribute("aria-sort", sort.sign > 0 ? "ascending" : "descending");
  byId("count").textContent = countInWords();
  scroller.firstElementChild.setAttribute("aria-rowcount", listed.length + 1);
  drawnRows.clear();
  tableBody.replaceChildren(spaceAbove, spaceBelow);
  scroller.scrollTop = 0;
  drawRowsInView();
}

// Scrolls the table, but never the page, until this place in the list is in view.
function reveal(place) {
  const height = rowHeight();
  const room = scroller.clientHeight - scroller.querySelector("thead").offsetHeight;
  const top = place * height;
  if (top < scroller.scrollTop || top + height > scroller.scrollTop + room) scroller.scrollTop = top - (room - height) / 2;
  drawRowsInView();
}

function revealChosen() {
  const place = listed.indexOf(state.chosen);
  if (place >= 0) reveal(place);
  markRows();
}

function focusPlace(place) {
  reveal(place);
  drawnRows.get(place).querySelector("a").focus();
}

function moveByKey(event) {
  const place = Number(event.target.closest("[data-place]").dataset.place);
  const page = Math.floor(scroller.clientHeight / rowHeight());
  const steps = {ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity};
  if (!(event.key in steps)) return;
  event.preventDefault();
  focusPlace(clamp(place + steps[event.key], 0, listed.length - 1));
}

function startTable() {
  drawHeadings();
  listRows();
  linkPlaces(tableBody);
  tableBody.addEventListener("keydown", moveByKey);
  scroller.addEventListener("scroll", drawRowsInView);
  addEventListener("resize", drawRowsInView);

  const find = byId("find");
  find.addEventListener("input", () => update({query: find.value, sort: null}));
  find.addEventListener("keydown", event => {
    if (!listed.length || event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter") openCard(listed[0]);
    else focusPlace(0);
  });
  byId("all-periods")?.addEventListener("change", event => update({allPeriods: event.target.checked}));

  watch(["query", "sort", "allPeriods"], listRows);
  watch(["period"], () => {
    if (!state.allPeriods) listRows();
  });
  watch(["chosen"], revealChosen);
  watch(["pointed"], markRows);
}
