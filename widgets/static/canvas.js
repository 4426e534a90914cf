// The picture, the part of it that is in sight, and the selection.

const LARGEST_FIT = 1.25; // A small graph that filled the view would dwarf the text around it.
const LEGIBLE = 0.65; // The least zoom at which names can be read.
const PADDING = 14; // Pixels, so that a selected node's outline is not cut off.
const USUAL_WIDTH = 840; // Pixels of a notebook's output, which has no width yet when the height is chosen.

// A picture's lines, by their markup without the tooltip.
function linesByLook(svg) {
  const lines = [...svg.querySelectorAll(":scope > g:not(.node)")];
  return new Map(lines.map((line) => [line.outerHTML.replace(/<title>[^<]*/, ""), line]));
}

class Canvas {
  constructor() {
    this.element = html("div", { class: "ps-canvas", tabindex: 0 });
    this.size = { width: 0, height: 0 };
    this.resizes = new ResizeObserver(([{ contentRect }]) => this.resize(contentRect));
    this.resizes.observe(this.element);
  }

  draw({ svg, names, centre }) {
    this.isNeighbourhood = centre !== null;
    if (svg === this.markup) return;
    this.markup = svg;
    const same = names.length === this.names?.length && names.every((name, at) => name === this.names[at]);
    this.names = names;
    // The nodes come last. Setting their text is slow, so they stay if none has moved.
    const cut = svg.indexOf('<g class="node"');
    const steady = svg.slice(cut) === this.nodeMarkup;
    const fresh = parsePicture(steady ? svg.slice(0, cut) : svg);
    const { x, y, width, height } = fresh.viewBox.baseVal;
    this.frame = { x, y, width, height };
    this.nodeMarkup = svg.slice(cut);
    this.widened = false;
    fresh.firstElementChild.remove(); // Its title would be a tooltip on all of the background.
    const lines = linesByLook(fresh);
    if (steady) this.renewLines(lines);
    else {
      [this.svg, this.lines] = [fresh, lines];
      put(this.element, fresh);
    }
    if (same && (this.steered || this.stillFits())) this.look(this.camera);
    else this.fit();
    this.follow();
  }

  // A slider changes every line's tooltip and few lines' looks. The others stay, and need no new layout.
  renewLines(lines) {
    for (const [look, line] of this.lines) {
      if (lines.has(look)) line.firstChild.textContent = lines.get(look).firstChild.textContent;
      else {
        line.remove();
        this.lines.delete(look);
      }
    }
    const added = [...lines].filter(([look]) => !this.lines.has(look));
    for (const [look, line] of added) this.lines.set(look, line);
    this.svg.prepend(...added.map(([, line]) => line));
  }

  // As tall as the graph would like. It is asked once, since a page that shifts under a slider is hard to use.
  idealHeight() {
    const { width, height } = this.frame;
    const least = this.names.length > 30 ? 560 : 420;
    return Math.round(Math.min(680, Math.max(least, height * Math.min(1, USUAL_WIDTH / width) + 2 * PADDING)));
  }

  fitting() {
    const { x, y, width, height } = this.frame;
    const available = (side) => Math.max(1, this.size[side] - 2 * PADDING);
    const zoom = Math.min(LARGEST_FIT, available("width") / width, available("height") / height);
    return { x: x + width / 2, y: y + height / 2, zoom };
  }

  // The camera holds still for as long as the whole graph stays in sight and fills the view.
  stillFits() {
    const { x, y, zoom } = this.fitting();
    const sees = (offset, side) => (2 * Math.abs(offset) + this.frame[side]) * this.camera.zoom <= this.size[side];
    return zoom < 1.3 * this.camera.zoom && sees(x - this.camera.x, "width") && sees(y - this.camera.y, "height");
  }

  // A view that the user chose keeps its top left corner, so that it holds still when the inspector opens.
  resize(size) {
    const { x, y, zoom } = this.camera;
    const shift = (side) => (size[side] - this.size[side]) / (2 * zoom);
    const kept = { x: x + shift("width"), y: y + shift("height"), zoom };
    this.size = size;
    if (this.steered) this.look(kept);
    else this.fit();
    this.follow();
  }

  // Brings a node to the middle at a legible size, and keeps it there until the user looks elsewhere.
  goTo(name) {
    this.followed = name;
    this.follow();
  }

  follow() {
    const middle = this.middleOf([this.followed]);
    if (!middle || (!this.steered && this.fitting().zoom >= LEGIBLE && this.isNeighbourhood)) return;
    this.steered = true;
    this.look({ ...middle, zoom: Math.max(this.camera.zoom, 1) });
  }

  middleOf(names) {
    const boxes = names.map((name) => this.nodeOf(name)?.querySelector("rect"));
    if (!boxes.length || !boxes.every(Boolean)) return null;
    const mean = (start, side) =>
      boxes.reduce((sum, rect) => sum + rect[start].baseVal.value + rect[side].baseVal.value / 2, 0) / boxes.length;
    return { x: mean("x", "width"), y: mean("y", "height") };
  }

  nodeOf(name) {
    return this.svg.querySelector(`[data-node="${this.names.indexOf(name)}"]`);
  }

  panTo(camera) {
    this.steered = true;
    this.followed = null;
    this.look(camera);
  }

  showAll() {
    this.followed = null;
    this.fit();
  }

  fit() {
    this.steered = false;
    this.look(this.fitting());
  }

  look(camera) {
    this.camera = camera;
    this.svg.classList.toggle("ps-far", camera.zoom < 1);
    const [width, height] = [this.size.width / camera.zoom, this.size.height / camera.zoom];
    const view = `${camera.x - width / 2} ${camera.y - height / 2} ${width} ${height}`;
    if (view !== this.svg.getAttribute("viewBox")) this.svg.setAttribute("viewBox", view);
  }

  zoom(factor, about = this.middleOf(this.chosen) ?? this.camera) {
    this.followed = null;
    const { x, y, zoom } = this.camera;
    const wanted = Math.min(4, Math.max(this.fitting().zoom / 2, zoom * factor));
    const kept = zoom / wanted;
    this.steered = true;
    this.look({ x: about.x + (x - about.x) * kept, y: about.y + (y - about.y) * kept, zoom: wanted });
  }

  // The names of the node or the edge's ends that an element is part of.
  namesOf(element) {
    const { node, ends } = element?.closest("[data-node], [data-ends]")?.dataset ?? {};
    return (node ?? ends)?.split(" ").map((at) => this.names[at]) ?? [];
  }

  select({ node, edge }) {
    const chosen = (this.chosen = edge ?? (node === undefined ? [] : [node]));
    if (!chosen.length && !this.svg.classList.contains("ps-focused")) return;
    const near = new Set(chosen);
    for (const line of this.svg.querySelectorAll("[data-ends]")) {
      const ends = this.namesOf(line);
      const touches = chosen.length > 0 && chosen.every((name) => ends.includes(name));
      line.classList.toggle("ps-near", touches);
      if (touches) ends.forEach((name) => near.add(name));
    }
    for (const group of this.svg.querySelectorAll("[data-node]")) {
      const name = this.names[group.dataset.node];
      group.classList.toggle("ps-near", near.has(name));
      group.classList.toggle("ps-chosen", chosen.includes(name));
    }
    this.svg.classList.toggle("ps-focused", chosen.length > 0);
  }

  // Thin lines are hard to hit. Their wide twins wait for a pointer, to keep redrawing quick.
  widen() {
    if (this.widened) return;
    this.widened = true;
    for (const line of this.svg.querySelectorAll("[data-ends]:not(:has(.ps-reach)) > path:first-of-type")) {
      line.after(shape("path", { class: "ps-reach", d: line.getAttribute("d") }));
    }
  }
}
