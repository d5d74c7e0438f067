// Starts the parts. The table comes before the map, which shows what the table's search has found.

document.documentElement.classList.add("started");
startTable();
startLead();
startMap();
startProfile();
startTrends();
startPaper();
startLinks();

// The slow part of a first search or sort is done now, a column at a time, while the reader takes in the lead.
const preparations = [
  ...searchedColumns.map(column => () => prepareSearch(column)),
  ...data.columns.filter(column => column.texts).map(column => () => sortKeys(column)),
];

function prepareNext() {
  preparations.shift()?.();
  if (preparations.length) setTimeout(prepareNext);
  else document.documentElement.classList.add("ready");
}

setTimeout(prepareNext);
