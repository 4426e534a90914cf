// The pointer on the picture: pan, zoom, select, and drag from node to node to add an edge.

const DOUBLE_CLICK = 400; // Milliseconds.

class Gestures {
  constructor(canvas, send) {
    this.canvas = canvas;
    this.send = send;
  }

  listen() {
    const { element } = this.canvas;
    element.addEventListener("pointerdown", (event) => this.press(event));
    element.addEventListener("pointermove", (event) => this.move(event));
    element.addEventListener("pointerup", (event) => this.release(event));
    element.addEventListener("pointercancel", () => this.endDrag());
    element.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  wheel(event) {
    // Until the picture is clicked, the wheel scrolls the notebook.
    if (!event.ctrlKey && !event.metaKey && !this.canvas.element.matches(":focus")) return;
    event.preventDefault();
    this.canvas.zoom(Math.exp(-Math.max(-100, Math.min(100, event.deltaY)) / 400), this.point(event));
  }

  point({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.canvas.svg.getScreenCTM().inverse());
  }

  press(event) {
    if (event.button !== 0) return;
    this.canvas.element.setPointerCapture(event.pointerId);
    const names = this.canvas.namesOf(event.target);
    this.drag = { from: event, names, start: this.point(event), camera: this.canvas.camera };
  }

  move(event) {
    this.canvas.widen();
    if (!this.drag) return;
    const { from, names, start, camera } = this.drag;
    const [dx, dy] = [event.clientX - from.clientX, event.clientY - from.clientY];
    this.drag.moved ||= Math.hypot(dx, dy) > 4; // A hand moves a few pixels in a click.
    if (!this.drag.moved) return;
    if (names.length === 1) {
      const end = this.point(event);
      this.drag.band?.remove();
      this.drag.band = shape("path", { class: "ps-band", d: `M${start.x} ${start.y}L${end.x} ${end.y}` });
      this.canvas.svg.append(this.drag.band);
    } else {
      this.canvas.panTo({ ...camera, x: camera.x - dx / camera.zoom, y: camera.y - dy / camera.zoom });
    }
  }

  release(event) {
    if (!this.drag) return;
    const { names, moved } = this.drag;
    this.endDrag();
    const under = this.canvas.element.getRootNode().elementFromPoint(event.clientX, event.clientY);
    const target = this.canvas.element.contains(under) ? this.canvas.namesOf(under) : [];
    if (!moved) this.click(event, names);
    else if (names.length === 1 && target.length === 1 && target[0] !== names[0]) {
      this.send("edit", "add", names[0], target[0]);
    }
  }

  // The first click of two may move the picture, and the second would then hit something else.
  click(event, names) {
    const last = this.lastClick;
    this.lastClick = event;
    const close = last && Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) <= 4;
    if (close && event.timeStamp - last.timeStamp < DOUBLE_CLICK) return;
    this.canvas.followed = null;
    this.send("select", ...names);
  }

  endDrag() {
    this.drag?.band?.remove();
    this.drag = null;
  }
}
