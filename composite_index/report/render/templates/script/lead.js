// The period pickers, and the lists of the top and the bottom that follow them.

function shortlistEntry({position, rank, name, context, figure}) {
  return element(
    "li",
    {"data-row": position},
    element(
      "a",
      {href: linkTo(position)},
      element("span", {class: "rank"}, rank),
      element("span", {class: "who"}, element("bdi", {}, name), " ", element("small", {}, context)),
      element("span", {class: "figure"}, figure),
    ),
  );
}

function drawShortlists() {
  const lists = data.shortlists[state.period].map(({heading, entries, note}) =>
    element(
      "div",
      {class: "shortlist"},
      element("h2", {}, heading),
      element("ol", {}, entries.map(shortlistEntry)),
      note ? element("p", {class: "aside"}, note) : null,
    ),
  );
  byId("shortlists").replaceChildren(...lists);
}

function startLead() {
  const pickers = [...document.querySelectorAll(".period-picker")];
  for (const picker of pickers) picker.addEventListener("change", () => showPeriod(Number(picker.value)));
  watch(["period"], () => {
    for (const picker of pickers) picker.value = state.period;
    byId("period-name")?.replaceChildren(data.periodNames[state.period]);
    drawShortlists();
  });
  drawShortlists();
  linkPlaces(byId("shortlists"));
}
