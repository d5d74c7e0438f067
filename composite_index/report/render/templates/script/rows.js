// Reads the embedded data. A row is its position among the held rows: the latest period first, and then by rank.
//
// A column of text has `texts` and, unless all differ, each row's `codes` among them. A column of numbers has
// `digits`: whole numbers of its last shown decimal, with null for a gap.

const data = JSON.parse(byId("table-data").textContent);
const cardData = once(() => JSON.parse(byId("card-data").textContent));

const columnWithRole = role => data.columns.find(column => column.role === role);
const rankColumn = columnWithRole("rank");
const nameColumn = columnWithRole("name");
const indexColumn = columnWithRole("index");
const everyRow = Array.from({length: data.count}, (_, row) => row);

const codeAt = (column, row) => (column.codes ? column.codes[row] : row);

function numberAt(column, row) {
  const digits = column.digits[row];
  return digits === null ? null : digits / 10 ** column.decimals;
}

function textAt(column, row) {
  if (column.texts) return column.texts[codeAt(column, row)];
  const number = numberAt(column, row);
  if (number === null) return "";
  column.formatter ??= new Intl.NumberFormat("en", {
    minimumFractionDigits: column.decimals,
    maximumFractionDigits: column.decimals,
    useGrouping: column.grouped,
    signDisplay: column.signed ? "always" : "auto",
  });
  return column.formatter.format(number) + (column.percent ? "%" : "");
}

const nameOf = row => textAt(nameColumn, row);
const rankOf = row => numberAt(rankColumn, row);
const periodOf = row => (data.periods ? data.periods[row] : 0);
const periodNameOf = row => data.periodNames[periodOf(row)];
const regionOf = row => (data.regions ? data.regions[row] : row);
const rankedWith = row => data.rankedInPeriod[periodOf(row)];

// The larger area and the period, which tell a row from others of the same name.
function whereAndWhen(row) {
  return [textAt(data.contexts, row), periodNameOf(row)].filter(Boolean).join(" · ");
}

function rankInWords(row) {
  return rankOf(row) === null ? "No data" : `Rank ${counted(rankOf(row))} of ${counted(rankedWith(row))}`;
}

const rowsByPeriod = once(() => groupedRows(periodOf));
const rowsByRegion = once(() => groupedRows(regionOf));

function groupedRows(keyOf) {
  const groups = new Map();
  for (const row of everyRow) {
    const key = keyOf(row);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(row);
  }
  return groups;
}

// The rows of the same place, earliest first.
const historyOf = row => (data.regions ? [...rowsByRegion().get(regionOf(row))].reverse() : [row]);
const sameRegionIn = (row, period) => historyOf(row).find(other => periodOf(other) === period) ?? null;

// A link names the place and its period, never a position, so it holds when the report is made again.
const linkTextOf = row => textAt(data.links ?? nameColumn, row);

function linkTo(row) {
  const parts = new URLSearchParams({place: linkTextOf(row)});
  if (data.periods) parts.set("period", periodNameOf(row));
  return `#${parts}`;
}
