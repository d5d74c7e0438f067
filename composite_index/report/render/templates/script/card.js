// Lays out a place's card from the embedded figures.

const HISTORY_HEIGHT = 150; // pixels

const detailedPositions = once(() => new Map(cardData().detailed.map((row, position) => [row, position])));

// Where a row stands in the indicators' columns, or undefined if the file doesn't hold its indicators.
const detailOf = row => (cardData().detailed ? detailedPositions().get(row) : row);
const groupNameOf = row => (cardData().group ? textAt(cardData().group.names, row) : "");
const groupSetOf = row => cardData().group.sets[row];
const isIndicator = measure => !measure.standing;
const levelOf = (measure, detail) => measure.levels?.[numberAt(measure.values, detail) - 1];

function fact(heading, value, small = "") {
  return element("div", {}, element("dt", {}, heading), element("dd", {}, value, small ? element("small", {}, small) : null));
}

function standingFacts(row) {
  const facts = [];
  if (rankOf(row) !== null) facts.push(fact("Rank", counted(rankOf(row)), ` of ${counted(rankedWith(row))}`));
  if (rankOf(row) !== null && groupNameOf(row)) {
    const {ranks, sizes} = cardData().group;
    facts.push(fact(`In ${groupNameOf(row)}`, counted(ranks[row]), ` of ${counted(sizes[groupSetOf(row)])}`));
  }
  for (const column of data.columns) {
    const isListed = ["index", "class", "interval", "other"].includes(column.role);
    if (isListed && textAt(column, row)) facts.push(fact(column.heading, textAt(column, row)));
  }
  return element("dl", {class: "facts"}, facts);
}

// A line from rank 1 to the last, with the place as a dot on its likely ranks.
function rankStrip(row) {
  const percent = rank => clamp((100 * (rank - 1)) / Math.max(1, rankedWith(row) - 1), 0, 100);
  const interval = columnWithRole("interval");
  const [best, worst] = interval ? textAt(interval, row).split(" to ").map(Number).map(percent) : [];
  return element(
    "div",
    {class: "strip", "aria-hidden": true},
    worst !== undefined && element("i", {class: "band", style: `left: ${best}%; width: ${worst - best}%`}),
    element("i", {class: "dot", style: `left: ${percent(rankOf(row))}%`}),
  );
}

// "High" or "low", but only if the average on the card bears it out. Logs and weights can set the two apart.
function sideOf(measure, row, detail) {
  const difference = numberAt(measure.values, detail) - numberAt(measure.overall, periodOf(row));
  const agrees = difference * measure.direction * numberAt(measure.effects, detail) > 0;
  return agrees && measure.sides[difference > 0 ? 0 : 1];
}

// An indicator's title, with what the place has of it.
function causeName(measure, row, detail, key) {
  const withRemark = remark => [measure.title, remark && element("small", {}, ` (${remark})`)];
  if (numberAt(measure.values, detail) === null) return withRemark("no data");
  if (measure.shares) return [`${measure.title}: ${levelOf(measure, detail)}`];
  return withRemark(levelOf(measure, detail) ?? (key === "effects" && sideOf(measure, row, detail)));
}

// The indicators with the largest effects each way. `key` names the effects: on the index, or on its change.
function causes(row, detail, key, headings) {
  const effectOf = measure => numberAt(measure[key], detail);
  const indicators = cardData().measures.filter(measure => isIndicator(measure) && effectOf(measure) !== null);
  if (!indicators.length) return null;
  const sides = [1, -1].map((sign, side) => {
    const strongest = indicators
      .filter(measure => sign * effectOf(measure) > 0)
      .sort((first, second) => sign * (effectOf(second) - effectOf(first)))
      .slice(0, cardData().mostCauses);
    const items = strongest.map(measure => {
      const effect = element("b", {class: sign > 0 ? "up" : "down"}, textAt(measure[key], detail));
      return element("li", {}, element("span", {}, ...causeName(measure, row, detail, key)), effect);
    });
    const list = element("ul", {}, items.length ? items : element("li", {}, "Nothing"));
    const verdict = cardData().notes.sides?.[side];
    return element("div", {}, element("h3", {}, headings[side], verdict && ` (${verdict})`), list);
  });
  return element("div", {class: "causes"}, sides);
}

function effectCell(effects, detail, largestEffect) {
  const effect = effects ? numberAt(effects, detail) : null;
  if (effect === null) return element("td");
  const width = (50 * Math.abs(effect)) / (largestEffect || 1);
  const bar = element("i", {style: `width: ${width}%; left: ${effect < 0 ? 50 - width : 50}%`});
  const figure = element("span", {}, textAt(effects, detail));
  return element("td", {class: effect < 0 ? "down" : "up"}, element("span", {class: "bar"}, bar), figure);
}

// `averages` has the columns `group` and `overall`, and is undefined if there is nothing to compare with.
function comparisonRow(measure, averages, row, ownText, small, effectCells) {
  const hasGroup = Boolean(groupNameOf(row));
  return element(
    "tr",
    {class: isIndicator(measure) ? "indicator" : "composite", style: `--depth: ${measure.depth}`},
    element("th", {scope: "row", class: "text"}, measure.title, small ? element("small", {}, ` ${small}`) : null),
    element("td", {class: "own"}, ownText || "no data"),
    hasGroup && element("td", {class: "average"}, averages ? textAt(averages.group, groupSetOf(row)) : ""),
    element("td", {class: "average"}, averages ? textAt(averages.overall, periodOf(row)) : ""),
    effectCells,
  );
}

function comparisonTable(row, detail) {
  const measures = detail === undefined ? [] : cardData().measures;
  const effectKeys = ["effects", "effectsOnChange"].filter(
    key => measures.length && measures[0][key] && numberAt(measures[0][key], detail) !== null,
  );
  const sizeOf = (measure, key) => Math.abs(numberAt(measure[key], detail));
  const largest = effectKeys.map(key => Math.max(...measures.map(measure => sizeOf(measure, key))));

  const lines = measures.map(measure => {
    const rank = measure.standing?.ranks[detail];
    const small = rank ? `rank ${counted(rank)} of ${counted(measure.standing.sizes[periodOf(row)])}` : measure.unit;
    const effectCells = effectKeys.map((key, column) => effectCell(measure[key], detail, largest[column]));
    const averages = measure.shares ? measure.shares[numberAt(measure.values, detail) - 1] : measure;
    const ownText = measure.shares ? levelOf(measure, detail) : textAt(measure.values, detail);
    const line = comparisonRow(measure, averages, row, ownText, small, effectCells);
    line.dataset.effect = effectKeys.length ? sizeOf(measure, effectKeys.at(-1)) : 0;
    return line;
  });
  const index = {...cardData().index, standing: true};
  const indexLine = comparisonRow(index, index, row, textAt(indexColumn, row), "", effectKeys.map(() => element("td")));
  const effectHeadings = {effects: "Effect on the index", effectsOnChange: "Effect on the change"};
  const headings = ["This place", groupNameOf(row), "All places", ...effectKeys.map(key => effectHeadings[key])];
  const headingCells = headings.filter(Boolean).map(text => element("th", {scope: "col"}, text));
  const head = element("thead", {}, element("tr", {}, element("th"), headingCells));
  const table = element("table", {class: effectKeys.length > 1 && "two-effects"}, head, element("tbody", {}, indexLine, lines));
  return element("div", {class: "scroll"}, table);
}

function historyPart(row, width) {
  const history = historyOf(row);
  if (history.length < 2) return [];
  const index = cardData().index;
  const series = [
    {kind: "overall", name: "All places", values: chartPeriods().map(period => numberAt(index.overall, period))},
    {kind: "pick-0", name: nameOf(row), values: overPeriods(row, other => numberAt(indexColumn, other))},
  ];
  if (groupNameOf(row)) {
    // A place that was in another group then says nothing of this one.
    const meanOf = other => (groupNameOf(other) === groupNameOf(row) ? numberAt(index.group, groupSetOf(other)) : null);
    series.splice(1, 0, {kind: "group", name: groupNameOf(row), values: overPeriods(row, meanOf)});
  }
  const ranks = history.map(other => {
    const rank = element("b", {}, rankOf(other) === null ? "–" : counted(rankOf(other)));
    const title = `${periodNameOf(other)}: ${rankInWords(other)}`;
    const parts = [periodNameOf(other), rank, `of ${counted(rankedWith(other))}`];
    return button(parts, () => openCard(other), {title, "aria-current": other === row});
  });
  return [
    element("h3", {}, "Its index and rank over time"),
    element("div", {class: "key"}, [...series].reverse().map(one => keyEntry(one))),
    lineChart(series, width, HISTORY_HEIGHT, `The index of ${nameOf(row)} in each period`),
    element("div", {class: "history"}, ranks),
  ];
}

function cardNotes(row, detail) {
  const {notes, measures} = cardData();
  const sentences = [notes.averages];
  if (rankOf(row) !== null && detail !== undefined) {
    const hasGap = measures.some(measure => isIndicator(measure) && numberAt(measure.values, detail) === null);
    sentences.push(notes.effects, hasGap && notes.gaps);
  }
  if (rankOf(row) !== null) sentences.push(notes.interval);
  return element("p", {class: "aside notes"}, sentences.filter(Boolean).join(" "));
}

// `width` is the card's own, in pixels, so that its chart's type has its true size.
function card(row, width) {
  const {notes, measures} = cardData();
  const detail = detailOf(row);
  const isScored = rankOf(row) !== null;
  const hasEffects = isScored && detail !== undefined && measures.length > 0;
  return element(
    "article",
    {class: "card"},
    element("p", {class: "aside source"}, document.querySelector("h1").textContent),
    element("h2", {}, element("bdi", {}, nameOf(row))),
    element("p", {class: "where"}, whereAndWhen(row)),
    standingFacts(row),
    isScored && rankStrip(row),
    element("p", {class: isScored && "aside"}, isScored ? notes.meaning : "It has no rank, since too much of its data is missing."),
    hasEffects && measures[0].effectsOnChange && causes(row, detail, "effectsOnChange", ["What moved it up", "What moved it down"]),
    hasEffects && causes(row, detail, "effects", ["What lifts its index", "What lowers its index"]),
    element("h3", {}, "Compared with the averages"),
    comparisonTable(row, detail),
    detail === undefined && element("p", {class: "aside"}, notes.details),
    historyPart(row, width),
    cardNotes(row, detail),
  );
}
