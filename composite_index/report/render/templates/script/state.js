// What the reader has chosen. The table, the map and the card change it here, and each follows the changes.

const state = {
  period: data.firstPeriod,
  allPeriods: false, // whether the table lists every period
  query: "",
  sort: null, // a column, and a sign that is 1 for ascending; null is by rank, after the best matches
  pointed: null, // the row under the pointer or the keyboard
  chosen: null, // the row whose card was opened last
  isOpen: false, // whether that card is showing
};

const watchers = [];

// Calls `follow` after any change to one of these keys.
function watch(keys, follow) {
  watchers.push({keys, follow});
}

function update(changes) {
  const changed = Object.keys(changes).filter(key => changes[key] !== state[key]);
  Object.assign(state, changes);
  for (const {keys, follow} of watchers) {
    if (keys.some(key => changed.includes(key))) follow();
  }
}

function openCard(row) {
  update({period: periodOf(row), chosen: row, isOpen: true});
}

function showPeriod(period) {
  const chosen = state.chosen === null ? null : sameRegionIn(state.chosen, period);
  update({period, chosen, pointed: null});
}

// Makes the links to places inside `container` open their cards. Each has its row in `data-row`.
function linkPlaces(container) {
  const rowAt = event => {
    const holder = event.target.closest("[data-row]");
    return holder ? Number(holder.dataset.row) : null;
  };
  container.addEventListener("click", event => {
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (rowAt(event) === null || opensElsewhere) return;
    event.preventDefault();
    openCard(rowAt(event));
  });
  for (const type of ["pointerover", "focusin"]) {
    container.addEventListener(type, event => update({pointed: rowAt(event)}));
  }
  container.addEventListener("pointerleave", () => update({pointed: null}));
}
