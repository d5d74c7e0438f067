// Makes what is printed: the open card on one page, or else the report with every listed row.

const MOST_PRINTED_ROWS = 6000; // about 100 pages
const LINE_CHARACTERS = 104; // of the ranking, across a page
const COLUMN_GAP = 2; // characters
const WIDEST_PRINTED_TEXT = 18; // characters; longer text folds
const MOST_RANKS_PRINTED = 28; // of a card that is short of room; its chart still has every period
const PIXELS_PER_MM = 96 / 25.4;
const CARD_HEIGHT = 243 * PIXELS_PER_MM; // fits both A4 and US Letter, with a little to spare

const paperCard = byId("paper-card");

// The columns in blocks that each fit the page, and that each start with the rank and the name.
function printedBlocks() {
  const width = column => {
    const longest = Math.max(...longestTexts(column).map(text => text.length));
    const cells = column.texts ? Math.min(longest, WIDEST_PRINTED_TEXT) : longest;
    const words = [column.heading, ...longestTexts(column)].flatMap(text => text.split(" "));
    return Math.max(cells, ...words.map(word => word.length)) + COLUMN_GAP;
  };
  const leading = [rankColumn, nameColumn];
  const blocks = [[...leading]];
  for (const column of data.columns.filter(column => !leading.includes(column))) {
    const block = blocks.at(-1);
    const needed = [...block, column].reduce((sum, one) => sum + width(one), 0);
    if (needed > LINE_CHARACTERS && block.length > leading.length) blocks.push([...leading, column]);
    else block.push(column);
  }
  return blocks;
}

// Says which rows these are, so that a part never looks like the whole.
function viewInWords() {
  let words = countInWords();
  if (state.query.trim()) words = `Only those that match “${state.query.trim()}”: ${words}`;
  if (state.sort) words += `, sorted by ${state.sort.column.heading}`;
  if (listed.length > MOST_PRINTED_ROWS) words += `. Only the first ${counted(MOST_PRINTED_ROWS)} are printed`;
  return `${words}.`;
}

function printedTable(columns) {
  const attributes = column => ({class: Boolean(column.texts) && "text"});
  // In the heading, the description is repeated on every page.
  const description = element("tr", {}, element("th", {class: "text", colspan: columns.length}, viewInWords()));
  const headings = element("tr", {}, columns.map(column => element("th", attributes(column), column.heading)));
  const lines = listed.slice(0, MOST_PRINTED_ROWS).map(row =>
    element("tr", {}, columns.map(column => element("td", attributes(column), textAt(column, row)))),
  );
  return element("table", {class: "grid"}, element("thead", {}, description, headings), element("tbody", {}, lines));
}

const cardFits = () => paperCard.offsetHeight <= CARD_HEIGHT;

// Leaves off the lines with the smallest effects until the card fits, and says so.
function dropSmallestEffects() {
  const lines = [...paperCard.querySelectorAll("tr[data-effect]")];
  const importance = line => (line.classList.contains("composite") ? 1 : 0);
  lines.sort((first, second) => importance(second) - importance(first) || second.dataset.effect - first.dataset.effect);
  const note = element("p", {class: "aside"});
  paperCard.querySelector(".scroll").after(note);
  const keep = count => {
    lines.forEach((line, position) => (line.hidden = position >= count));
    note.textContent = `To fit one page, ${counted(lines.length - count)} lines with the smallest effects are left off.`;
  };
  // The most lines that fit, by halving.
  let [fitting, tooMany] = [0, lines.length];
  while (tooMany - fitting > 1) {
    const middle = Math.floor((fitting + tooMany) / 2);
    keep(middle);
    if (cardFits()) fitting = middle;
    else tooMany = middle;
  }
  keep(fitting);
}

function layOutCard() {
  paperCard.className = "";
  paperCard.replaceChildren(card(state.chosen, paperCard.offsetWidth));
  if (cardFits()) return;
  paperCard.className = "tight";
  if (cardFits()) return;
  const ranks = [...paperCard.querySelectorAll(".history button")];
  for (const earlier of ranks.slice(0, -MOST_RANKS_PRINTED)) earlier.remove();
  if (!cardFits() && paperCard.querySelector("tr[data-effect]")) dropSmallestEffects();
}

function beforePrinting() {
  if (state.isOpen) layOutCard();
  else byId("plain-ranking").replaceChildren(...printedBlocks().map(printedTable));
  document.body.classList.toggle("printing-card", state.isOpen);
}

function afterPrinting() {
  document.body.classList.remove("printing-card");
  paperCard.replaceChildren();
  byId("plain-ranking").replaceChildren();
}

function startPaper() {
  addEventListener("beforeprint", beforePrinting);
  addEventListener("afterprint", afterPrinting);
}
