// Puts the parts together, and redraws each when the kernel changes a trait that it shows.

const DISCONNECTED =
  "Disconnected: this explorer's kernel is gone. Save still gives your work. Run the cell again, and Restore it.";

class Explorer {
  constructor(model) {
    this.model = model;
    this.connected = true;
    this.asker = Math.random().toString(36); // Of several views of one explorer, only one should download.
    const send = (command, ...values) => this.connected && model.send({ command, values });
    this.canvas = new Canvas();
    new Gestures(this.canvas, send).listen();
    this.actions = {
      send,
      goTo: (name) => {
        send("select", name);
        this.canvas.goTo(name);
      },
      showNeighbours: (name) => {
        send("neighbours", name);
        this.canvas.goTo(name ?? this.canvas.chosen[0]);
      },
      asking: { kind: "given", choose: (kind) => this.askAs(kind) },
    };
    const kinds = ["headline", "inspector", "error", "offline", "running", "legend", "remarks", "tabs", "panel"];
    this.parts = Object.fromEntries(kinds.map((kind) => [kind, box(`ps-${kind}`)]));
    this.root = this.build();
  }

  build() {
    const { canvas, model, parts } = this;
    const { send, goTo, showNeighbours } = this.actions;
    parts.error.role = parts.offline.role = "alert";
    parts.tabs.role = "tablist";
    this.undo = button("Undo", () => send("undo"), { "data-repeats": true });
    this.whole = button("Whole graph", () => showNeighbours(null));
    const chooser = fileChooser(send);
    const save = () =>
      this.connected ? send("export", ".json", this.asker) : download("explorer.json", model.get("work"));
    const tools = box(
      "ps-actions",
      this.undo,
      button("Save", save, { class: "ps-save", title: "Download the graph, rules, pins and settings" }),
      button("Restore", () => chooser.click(), { title: "Return to work that was saved" }),
      menu("Export", EXPORTS, (ending) => send("export", ending, this.asker)),
      chooser,
    );
    const zooms = html(
      "div",
      { class: "ps-zooms", "data-repeats": true },
      button("+", () => canvas.zoom(1.4), { title: "Zoom in" }),
      button("−", () => canvas.zoom(1 / 1.4), { title: "Zoom out" }),
      button("Fit", () => canvas.showAll(), { title: "Show all that is drawn" }),
      button("Tidy", () => send("tidy"), { title: "Lay the graph out afresh" }),
      this.whole,
    );
    const bar = box("ps-toolbar", finder(() => model.get("picture").columns, goTo), zooms);
    this.stage = box("ps-stage", box("ps-frame", bar, box("ps-sheet", canvas.element, parts.running)), parts.inspector);
    const onkeydown = ({ key }) => key === "Escape" && send("select");
    return html(
      "div",
      // Without the last, the notebook would take Enter, Escape and letters for its own shortcuts.
      { class: "ps-view", tabindex: -1, onkeydown, "data-lm-suppress-shortcuts": true },
      [parts.offline, box("ps-top", parts.headline, tools), parts.error, this.stage, parts.remarks],
      [box("ps-bottom", parts.tabs, parts.legend), parts.panel],
    );
  }

  askAs(kind) {
    this.actions.asking.kind = kind;
    this.paintPanel();
  }

  paintPicture() {
    const picture = this.model.get("picture");
    this.canvas.draw(picture);
    this.whole.hidden = picture.centre === null;
    const tiers = picture.tiers.some(Boolean) ? " · Circles: tiers" : "";
    put(this.parts.legend, `Width: ${picture.widths}${tiers} · Drag between nodes to join them`);
    decorate(this.canvas, picture, this.model.get("panel"));
    this.paintCard();
  }

  paintCard() {
    const [selection, picture, panel] = ["selection", "picture", "panel"].map((trait) => this.model.get(trait));
    const [card, before] = [this.parts.inspector, JSON.stringify(this.canvas.chosen)];
    this.canvas.select(selection);
    repaint(card, inspector(selection, picture, panel, this.actions));
    if (JSON.stringify(this.canvas.chosen) !== before) card.scrollTop = 0;
  }

  paintSummary() {
    const summary = this.model.get("summary");
    put(this.parts.headline, headline(summary));
    repaint(this.parts.remarks, remarks(summary, this.actions.send));
    this.undo.disabled = !summary.undo;
  }

  paintPanel() {
    const [panel, body] = [this.model.get("panel"), this.parts.panel];
    const sameTab = body.dataset.tab === panel.tab;
    if (!sameTab) repaint(this.parts.tabs, tabBar(panel, this.actions.send));
    repaint(body, panelBody(panel, this.actions));
    body.dataset.tab = panel.tab;
    if (!sameTab) body.scrollTop = 0;
    if (sameTab && panel.tab !== "ask") return;
    decorate(this.canvas, this.model.get("picture"), panel);
    this.paintCard();
  }

  paintRunning() {
    const running = this.model.get("running");
    showRunning(this.parts.running, running, this.actions.send);
    this.parts.panel.classList.toggle("ps-updating", "ask" in running);
  }

  paintError() {
    const text = this.model.get("error");
    repaint(this.parts.error, text && [html("span", {}, text), closer(() => this.actions.send("dismiss"))]);
    if (text) keepInSight(this.parts.error, this.stage);
  }

  // anywidget does not tell whether the kernel is there, but the model that it wraps does.
  async checkConnection() {
    const wrapped = await this.model.widget_manager?.get_model(this.model.get("identity")).catch(() => null);
    this.connected = wrapped !== null && wrapped?.comm_live !== false;
    put(this.parts.offline, !this.connected && DISCONNECTED);
    const whole = this.root.closest(".ps-explorer");
    whole?.classList.toggle("ps-disconnected", !this.connected);
    whole?.querySelector(".ps-controls")?.toggleAttribute("inert", !this.connected);
  }
}

function render({ model, el }) {
  const explorer = new Explorer(model);
  const { root, canvas, actions } = explorer;
  const still = `.${model.get("still_class")}`;
  el.classList.add("ps-host");
  el.append(root, html("style", {}, `${still}, .jp-OutputArea-child:has(${still}) { display: none !important; }`));

  const lifetime = new AbortController();
  const whenFree = betweenClicks(root, lifetime.signal);
  ignoreSecondClicks(root);
  const painters = {
    picture: () => explorer.paintPicture(),
    summary: () => explorer.paintSummary(),
    selection: () => explorer.paintCard(),
    panel: () => explorer.paintPanel(),
    error: () => explorer.paintError(),
    running: () => explorer.paintRunning(),
    busy: () => root.setAttribute("aria-busy", model.get("busy")),
  };
  for (const [trait, paint] of Object.entries(painters)) {
    model.on(`change:${trait}`, () => whenFree(paint));
    paint();
  }
  explorer.stage.style.setProperty("--height", `${canvas.idealHeight()}px`);
  model.on("msg:custom", (file) => file.asker === explorer.asker && download(file.name, file.text));
  model.on("comm_live_update", () => explorer.checkConnection());
  explorer.checkConnection();
  actions.send("seen");
  return () => {
    canvas.resizes.disconnect();
    lifetime.abort();
  };
}

export default { render };
