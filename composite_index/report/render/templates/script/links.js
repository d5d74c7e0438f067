// Keeps the address and the open card in step, so that a card can be linked to and the Back button closes it.

function followAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const place = parts.get("place");
  if (place === null) return closeCard();
  const rows = everyRow.filter(row => linkTextOf(row) === place);
  if (rows.length) {
    const inPeriod = rows.find(row => periodNameOf(row) === parts.get("period"));
    return openCard(inPeriod ?? rows.find(row => rankOf(row) !== null) ?? rows[0]);
  }
  // The link is from another edition. A search shows what there is, where a guess might open the wrong place.
  byId("find").value = place;
  update({isOpen: false, query: place, sort: null});
  byId("ranking").scrollIntoView();
}

function writeAddress() {
  const namesPlace = new URLSearchParams(location.hash.slice(1)).has("place");
  if (state.isOpen && namesPlace) history.replaceState(null, "", linkTo(state.chosen));
  else if (state.isOpen) history.pushState(null, "", linkTo(state.chosen));
  else if (namesPlace) history.replaceState(null, "", location.pathname + location.search);
}

function startLinks() {
  if (hasAddress) {
    watch(["chosen", "isOpen"], writeAddress);
    addEventListener("hashchange", followAddress);
    followAddress();
  }
  if (data.openingRow !== null && !state.isOpen && !state.query) openCard(data.openingRow);
}
