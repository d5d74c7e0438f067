{# Sorts and searches the ranking. page.html includes it, and reads well without it. #}
const body = document.querySelector("#ranking tbody");
const rows = [...body.rows];
const headers = [...document.querySelectorAll("#ranking thead th")];
const find = document.querySelector("#find");
const plain = text => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const labels = rows.map(row => plain([...row.cells].filter((_, at) => !("number" in headers[at].dataset)).map(cell => cell.textContent).join(" ") || row.cells[1].textContent));

function search() {
  const words = plain(find.firstElementChild.value).split(/\s+/);
  rows.forEach((row, at) => { row.hidden = !words.every(word => labels[at].includes(word)); });
  const count = number => number.toLocaleString("en");
  find.lastElementChild.textContent = `${count(rows.filter(row => !row.hidden).length)} of ${count(rows.length)} rows`;
}

function sort(header, column) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  headers.forEach(other => other.removeAttribute("aria-sort"));
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const compare = "number" in header.dataset ? (a, b) => parseFloat(a) - parseFloat(b) : new Intl.Collator(undefined, {numeric: true}).compare;
  const keyed = rows.map(row => [row.cells[column].textContent, row]);
  keyed.sort(([a], [b]) => a && b ? sign * compare(a, b) : !a - !b);  // empty cells stay last
  body.replaceChildren();
  body.append(...keyed.map(([, row]) => row));
}

headers.forEach((header, column) => header.addEventListener("click", () => sort(header, column)));
find.addEventListener("input", search);
find.hidden = false;
search();
