// Zooms and pans an SVG by its buttons, by dragging, by pinching, and by the wheel with Ctrl.

const MOST_ZOOM = 64;
const ZOOM_STEP = 2;
const WHEEL_PIXELS_PER_DOUBLING = 150;
const DRAG_PIXELS = 5; // a pointer that moves less has clicked
const ROOM_AROUND_PLACE = 7; // times its size, when the map goes to a place

class Zoom {
  // `onMove` is called after each change of the view.
  constructor(svg, onMove) {
    this.svg = svg;
    this.onMove = onMove;
    this.width = svg.viewBox.baseVal.width;
    this.height = svg.viewBox.baseVal.height;
    this.scale = 1;
    this.centre = {x: this.width / 2, y: this.height / 2};
    this.pointers = new Map(); // those that are down, and where each was last
    this.travelled = 0; // pixels, since the first of them went down

    svg.addEventListener("pointerdown", event => this.press(event));
    addEventListener("pointermove", event => this.drag(event));
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, event => this.pointers.delete(event.pointerId));
    svg.addEventListener("wheel", event => this.turnWheel(event), {passive: false});
  }

  get wasDragged() {
    return this.travelled > DRAG_PIXELS;
  }

  get unitsPerPixel() {
    return 1 / this.svg.getScreenCTM().a;
  }

  show(scale, centre = this.centre) {
    this.scale = clamp(scale, 1, MOST_ZOOM);
    const width = this.width / this.scale;
    const height = this.height / this.scale;
    this.centre = {
      x: clamp(centre.x, width / 2, this.width - width / 2),
      y: clamp(centre.y, height / 2, this.height - height / 2),
    };
    this.svg.setAttribute("viewBox", `${this.centre.x - width / 2} ${this.centre.y - height / 2} ${width} ${height}`);
    this.svg.classList.toggle("zoomed", this.scale > 1);
    this.onMove();
  }

  // Zooms by a factor, and keeps the map's point `fixed` where it is on the screen.
  zoomBy(factor, fixed = this.centre) {
    const shrink = this.scale / clamp(this.scale * factor, 1, MOST_ZOOM);
    const towards = axis => fixed[axis] + (this.centre[axis] - fixed[axis]) * shrink;
    this.show(this.scale * factor, {x: towards("x"), y: towards("y")});
  }

  showBox(box) {
    const scale = Math.min(this.width / box.width, this.height / box.height) / ROOM_AROUND_PLACE;
    this.show(scale, centreOf(box));
  }

  keepInView(point) {
    const isOutside = (axis, size) => Math.abs(point[axis] - this.centre[axis]) > size / this.scale / 2;
    if (isOutside("x", this.width) || isOutside("y", this.height)) this.show(this.scale, point);
  }

  pointOnMap(x, y) {
    return new DOMPoint(x, y).matrixTransform(this.svg.getScreenCTM().inverse());
  }

  pointOnScreen({x, y}) {
    return new DOMPoint(x, y).matrixTransform(this.svg.getScreenCTM());
  }

  press(event) {
    if (event.button !== 0) return;
    if (!this.pointers.size) this.travelled = 0;
    this.pointers.set(event.pointerId, {x: event.clientX, y: event.clientY});
  }

  drag(event) {
    const before = this.pointers.get(event.pointerId);
    if (!before) return;
    const now = {x: event.clientX, y: event.clientY};
    const other = [...this.pointers.values()].find(pointer => pointer !== before);
    this.pointers.set(event.pointerId, now);
    this.travelled += distance(before, now);
    if (other) {
      this.zoomBy(distance(now, other) / distance(before, other) || 1, this.pointOnMap(other.x, other.y));
    } else if (this.wasDragged && this.scale > 1) {
      const moved = axis => this.centre[axis] - (now[axis] - before[axis]) * this.unitsPerPixel;
      this.show(this.scale, {x: moved("x"), y: moved("y")});
    }
  }

  // The wheel alone scrolls the page. A pinch on a trackpad arrives as the wheel with Ctrl.
  turnWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoomBy(2 ** (-event.deltaY / WHEEL_PIXELS_PER_DOUBLING), this.pointOnMap(event.clientX, event.clientY));
  }
}

const distance = (first, second) => Math.hypot(first.x - second.x, first.y - second.y);
const centreOf = box => ({x: box.x + box.width / 2, y: box.y + box.height / 2});
