// The map: its colours in each period, its tip, and choosing a place by pointer, finger or keyboard.

const TIP_GAP = 14; // pixels from the pointer
const SIDEWAYS_COST = 2.5; // an arrow key prefers a place that lies straight ahead to a nearer one at the side
const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};

class PlaceMap {
  constructor() {
    this.svg = byId("map-view");
    this.tip = byId("tip");
    this.paths = [...byId("shapes").children];
    this.shapeOfPath = new Map(this.paths.map((path, shape) => [path, shape]));
    this.boxes = once(() => this.paths.map(path => path.getBBox()));
    this.tipShape = null;
    this.lastPointer = "mouse";
    this.zoom = new Zoom(this.svg, () => this.followZoom());
    this.colour();
    this.followZoom();

    this.svg.setAttribute("tabindex", 0);
    this.svg.setAttribute("role", "application");
    this.svg.addEventListener("pointerdown", event => (this.lastPointer = event.pointerType));
    this.svg.addEventListener("pointermove", event => this.hover(event));
    this.svg.addEventListener("pointerleave", event => event.pointerType !== "touch" && this.point(null));
    this.svg.addEventListener("click", event => this.click(event));
    this.svg.addEventListener("keydown", event => this.pressKey(event));
    this.svg.addEventListener("blur", () => this.lastPointer !== "touch" && this.point(null));
    byId("zoom-in").addEventListener("click", () => this.zoom.zoomBy(ZOOM_STEP, this.focusPoint()));
    byId("zoom-out").addEventListener("click", () => this.zoom.zoomBy(1 / ZOOM_STEP));
    byId("zoom-reset").addEventListener("click", () => this.zoom.show(1));
    addEventListener("resize", () => this.followZoom());

    watch(["period"], () => this.colour());
    watch(["period", "query"], () => this.dimOthers());
    watch(["period", "pointed", "chosen"], () => this.outline());
  }

  colour() {
    const {shapes, levels, rows} = data.map.periods[state.period] ?? {shapes: [], levels: [], rows: []};
    this.levels = this.paths.map(() => 0);
    this.rowOfShape = new Map();
    this.shapeOfRegion = new Map();
    shapes.forEach((shape, entry) => {
      this.levels[shape] = levels[entry];
      if (rows[entry] < 0) return; // the page does not hold this row
      this.rowOfShape.set(shape, rows[entry]);
      this.shapeOfRegion.set(regionOf(rows[entry]), shape);
    });
    this.paths.forEach((path, shape) => path.setAttribute("class", `level-${this.levels[shape]}`));
    this.hideTip();
  }

  shapeOf(row) {
    return row === null ? null : (this.shapeOfRegion.get(regionOf(row)) ?? null);
  }

  // While there is a search, the places that it doesn't find are faint.
  dimOthers() {
    const isSearching = Boolean(state.query.trim());
    const matching = new Set(isSearching ? listed.map(row => this.shapeOf(row)) : []);
    byId("shapes").classList.toggle("searching", isSearching);
    this.paths.forEach((path, shape) => path.classList.toggle("matching", matching.has(shape)));
  }

  // Outlines are copies on top, since a shape's own border is half hidden by its neighbours.
  outline() {
    const outlines = [];
    for (const kind of ["chosen", "pointed"]) {
      const shape = this.shapeOf(state[kind]);
      if (shape === null) continue;
      const d = this.paths[shape].getAttribute("d");
      const strokes = ["halo", "line"].map(name => svgElement("path", {class: name, d}));
      outlines.push(svgElement("g", {class: kind}, strokes));
    }
    byId("outlines").replaceChildren(...outlines);
  }

  followZoom() {
    this.hideTip();
    // The hatching keeps its size on the screen.
    byId("no-data").setAttribute("patternTransform", `rotate(45) scale(${this.zoom.unitsPerPixel})`);
    byId("zoom-in").setAttribute("aria-disabled", this.zoom.scale >= MOST_ZOOM);
    for (const id of ["zoom-out", "zoom-reset"]) byId(id).setAttribute("aria-disabled", this.zoom.scale <= 1);
  }

  // Where zooming in leads: to the place in hand, if there is one.
  focusPoint() {
    const shape = this.shapeOf(state.pointed ?? state.chosen);
    return shape === null ? this.zoom.centre : centreOf(this.boxes()[shape]);
  }

  tipContent(shape, withButton) {
    const row = this.rowOfShape.get(shape);
    const level = this.levels[shape];
    const swatch = level > 0 && element("div", {}, element("i", {class: `level-${level}`}), data.map.legend[level - 1]);
    if (row === undefined) return [element("b", {}, level ? "Not listed in this file" : "No data"), swatch];
    const index = rankOf(row) === null ? "" : `, index ${textAt(indexColumn, row)}`;
    return [
      element("b", {}, nameOf(row)),
      element("div", {}, whereAndWhen(row)),
      element("span", {}, rankInWords(row), index),
      swatch,
      withButton && button("Open its profile", () => openCard(row)),
    ];
  }

  hideTip() {
    this.tip.hidden = true;
    this.tipShape = null;
  }

  // Names a shape beside a point of the screen, or nothing if the shape is null.
  point(shape, onScreen, withButton = false) {
    update({pointed: this.rowOfShape.get(shape) ?? null});
    if (shape === null) return this.hideTip();
    this.tip.hidden = false;
    if (shape !== this.tipShape) this.tip.replaceChildren(...this.tipContent(shape, withButton).filter(Boolean));
    this.tipShape = shape;
    const frame = byId("map-frame").getBoundingClientRect();
    const {offsetWidth: width, offsetHeight: height} = this.tip;
    const fitsAbove = onScreen.y - TIP_GAP - height > 0;
    this.tip.style.left = `${clamp(onScreen.x - frame.left - width / 2, 0, frame.width - width)}px`;
    this.tip.style.top = `${onScreen.y - frame.top + (fitsAbove ? -TIP_GAP - height : TIP_GAP)}px`;
  }

  hover(event) {
    if (event.pointerType === "touch" || event.buttons) return;
    this.point(this.shapeOfPath.get(event.target) ?? null, {x: event.clientX, y: event.clientY});
  }

  // A finger can't hover, so its first tap names a place and its second opens the card.
  click(event) {
    if (this.zoom.wasDragged) return;
    const shape = this.shapeOfPath.get(event.target) ?? null;
    if (this.lastPointer === "touch" && shape !== this.tipShape) {
      this.point(shape, {x: event.clientX, y: event.clientY}, true);
    } else if (this.rowOfShape.has(shape)) {
      openCard(this.rowOfShape.get(shape));
    }
  }

  // The nearest shape with a row in the direction of an arrow key, or the same shape if there is none.
  neighbour(shape, [stepX, stepY]) {
    const from = centreOf(this.boxes()[shape]);
    let nearest = shape;
    let leastCost = Infinity;
    for (const other of this.rowOfShape.keys()) {
      const to = centreOf(this.boxes()[other]);
      const ahead = (to.x - from.x) * stepX + (to.y - from.y) * stepY;
      const aside = Math.abs((to.x - from.x) * stepY + (to.y - from.y) * stepX);
      const cost = ahead + SIDEWAYS_COST * aside;
      if (ahead > 0 && cost < leastCost) [nearest, leastCost] = [other, cost];
    }
    return nearest;
  }

  pointAtCentre(shape) {
    if (shape === null) return;
    const centre = centreOf(this.boxes()[shape]);
    this.zoom.keepInView(centre);
    this.point(shape, this.zoom.pointOnScreen(centre));
  }

  pressKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const shape = this.tipShape;
    const zoomFactors = {"+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: 1 / MOST_ZOOM};
    if (event.key in ARROWS && shape === null) {
      const firstMapped = listed.find(row => this.shapeOf(row) !== null) ?? null;
      this.pointAtCentre(this.shapeOf(state.chosen) ?? this.shapeOf(firstMapped));
    } else if (event.key in ARROWS) {
      this.pointAtCentre(this.neighbour(shape, ARROWS[event.key]));
    } else if (event.key in zoomFactors) {
      this.zoom.zoomBy(zoomFactors[event.key], this.focusPoint());
      this.pointAtCentre(shape);
    } else if (["Enter", " "].includes(event.key) && this.rowOfShape.has(shape)) {
      openCard(this.rowOfShape.get(shape));
    } else if (event.key === "Escape") {
      this.point(null);
    } else {
      return;
    }
    event.preventDefault();
  }

  // Brings a place into view, large enough to see.
  goTo(row) {
    const shape = this.shapeOf(row);
    byId("map").scrollIntoView({block: "center"});
    this.svg.focus({preventScroll: true});
    this.zoom.showBox(this.boxes()[shape]);
    this.pointAtCentre(shape);
  }
}

let placeMap = null; // if the report has one

function startMap() {
  if (data.map) placeMap = new PlaceMap();
}
