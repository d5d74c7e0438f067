// Sorts rows by a column's true values. Periods stay apart, gaps stay last, and ties stay in order of rank.

const collator = new Intl.Collator(undefined, {numeric: true});

// Each distinct text's place in the alphabet, or its value if the column holds only numbers.
function textKeys(texts) {
  if (texts.every(text => !Number.isNaN(Number(text)))) return texts.map(text => (text ? Number(text) : NaN));
  // The collator is slow, and needs far fewer comparisons once a plain sort has put the texts nearly in order.
  const inOrder = texts.map((_, code) => code).sort((first, second) => (texts[first] < texts[second] ? -1 : 1));
  inOrder.sort((first, second) => collator.compare(texts[first], texts[second]) || first - second);
  const keys = new Array(texts.length);
  inOrder.forEach((code, place) => (keys[code] = texts[code] ? place : NaN));
  return keys;
}

// A number for each row to sort it by, and NaN for a gap.
function sortKeys(column) {
  if (column.keys) return column.keys;
  let keyOf = row => column.digits[row] ?? NaN;
  if (column.order) {
    keyOf = row => column.order[row] || NaN;
  } else if (column.texts) {
    const keys = textKeys(column.texts);
    keyOf = row => keys[codeAt(column, row)];
  }
  column.keys = Float64Array.from(everyRow.map(keyOf));
  return column.keys;
}

// `rows` are in their held order, so each period's are together.
function sortedRows(rows, {column, sign}) {
  const keys = sortKeys(column);
  const byValue = (first, second) => sign * (keys[first] - keys[second]);
  if (column.role === "period") return [...rows].sort(byValue);
  // A rank or an index means something only beside the others of its period.
  const parts = [];
  let [period, present, gaps] = [null, [], []];
  for (const row of rows) {
    if (periodOf(row) !== period) {
      [period, present, gaps] = [periodOf(row), [], []];
      parts.push({present, gaps});
    }
    (Number.isNaN(keys[row]) ? gaps : present).push(row);
  }
  const sorted = [];
  for (const part of parts) {
    for (const row of part.present.sort(byValue)) sorted.push(row);
    for (const row of part.gaps) sorted.push(row);
  }
  return sorted;
}
