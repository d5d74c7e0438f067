// Finds places by any of their labels, however the reader types the accents and the punctuation.

// Letters that Unicode does not take apart into a plain letter and an accent.
const PLAIN_LETTERS = {
  ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ŧ: "t", ı: "i", ŋ: "n", ə: "a", ɛ: "e", ɔ: "o", ɓ: "b", ɗ: "d", ƙ: "k",
  ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ", ى: "ي", ة: "ه", ی: "ي", ک: "ك",
};
const SPECIAL_LETTERS = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");
// Latin accents, and the optional vowel marks of Hebrew and Arabic. Other scripts' marks are part of the spelling.
const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f]/g;
const APOSTROPHES = /['`´‘’ʻʼʾʿ′\p{Cf}]/gu;
const SEPARATORS = /[^\p{L}\p{M}\p{N}]+/gu;
const PLAIN_ASCII = /^[A-Za-z0-9 ]*$/;

// How well a row matches, best first.
const WHOLE_NAME = 0;
const START_OF_NAME = 1;
const WORD_IN_NAME = 2;
const PART_OF_NAME = 3;
const OTHER_LABELS = 4;

// Text in small plain letters, with single spaces between its words.
function folded(text) {
  if (PLAIN_ASCII.test(text) && !text.includes("  ")) return text.toLowerCase().trim();
  return text
    .replace(APOSTROPHES, "")
    .normalize("NFKD")
    .toLowerCase()
    .replace(ACCENTS, "")
    .replace(SPECIAL_LETTERS, letter => PLAIN_LETTERS[letter])
    .replace(SEPARATORS, " ")
    .trim();
}

const withoutSpaces = text => text.replaceAll(" ", "");
const searchedColumns = data.columns.filter(column => ["name", "area", "label", "period", "class"].includes(column.role));

// Spaces are dropped, so that "danang" finds "Da Nang" and "da nang" finds "Danang".
function prepareSearch(column) {
  column.folded ??= column.texts.map(folded);
  column.joined ??= column.folded.map(withoutSpaces);
}

function closeness(row, query, joinedQuery, words) {
  const code = codeAt(nameColumn, row);
  const joinedName = nameColumn.joined[code];
  if (joinedName === joinedQuery) return WHOLE_NAME;
  if (joinedName.startsWith(joinedQuery)) return START_OF_NAME;
  if (nameColumn.folded[code].includes(` ${query}`)) return WORD_IN_NAME;
  if (words.every(word => joinedName.includes(word))) return PART_OF_NAME;
  return OTHER_LABELS;
}

// The rows whose labels have every word that was typed, in lists by how well their names match.
function matchesByCloseness(rows, typed) {
  if (!typed.trim()) return [rows];
  const query = folded(typed);
  if (!query) return [rows.filter(row => nameOf(row).includes(typed.trim()))]; // only punctuation was typed
  searchedColumns.forEach(prepareSearch);
  const words = query.split(" ");
  const joinedQuery = withoutSpaces(query);
  const hasWord = (row, word) => searchedColumns.some(column => column.joined[codeAt(column, row)].includes(word));
  const lists = Array.from({length: OTHER_LABELS + 1}, () => []);
  for (const row of rows) {
    if (words.every(word => hasWord(row, word))) lists[closeness(row, query, joinedQuery, words)].push(row);
  }
  return lists;
}

const bestMatchesFirst = (rows, typed) => [].concat(...matchesByCloseness(rows, typed));
