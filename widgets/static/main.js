// Puts the parts together, and redraws each when the kernel changes its trait.

const EXPORTS = [
  ["SVG picture", ".svg"],
  ["Tetrad graph", ".txt"],
  ["DOT", ".dot"],
  ["Edge list", ".csv"],
  ["bnlearn model string", ".bn"],
];

function headline({ total, earlier, score, nodes, edges, undirected, marks }) {
  const size = `${counted(nodes, "node")} · ${counted(edges, "edge")}`;
  return [
    box(
      "ps-line",
      html("span", { class: "ps-total", "data-total": total, "data-score": score, title: score }, number(total)),
      earlier !== null && change(total - earlier),
    ),
    box(
      "ps-line ps-hint",
      html("span", {}, size),
      undirected > 0 && html("span", { class: "ps-key ps-undirected" }, `${undirected} undirected`),
      Object.entries(marks).map(([mark, count]) => html("span", { class: `ps-key ps-${mark}` }, `${count} ${mark}`)),
    ),
  ];
}

function remarks({ required, forbidden, notes }, send) {
  const rule = (kind) => (edge) =>
    box(`ps-rule ps-${kind}`, `${kind} ${edge.join(" → ")}`, closer(() => send("edit", "free", ...edge), "Free"));
  return [required.map(rule("required")), forbidden.map(rule("forbidden")), notes.map((note) => box("ps-note", note))];
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function render({ model, el }) {
  const send = (command, ...values) => model.send({ command, values });
  const asker = Math.random().toString(36); // Of several views of one explorer, only one should download.
  const canvas = new Canvas(send);
  const [head, card, alert, legend, footer, tabs, body] = [
    "ps-headline", "ps-inspector", "ps-error", "ps-legend ps-hint", "ps-remarks", "ps-tabs", "ps-panel",
  ].map((kind) => box(kind));
  alert.role = "alert";
  tabs.role = "tablist";
  const undo = button("Undo", () => send("undo"));
  const tools = box(
    "ps-actions",
    undo,
    button("Tidy", () => send("tidy"), { title: "Lay the graph out afresh" }),
    menu("Export", EXPORTS, (ending) => send("export", ending, asker)),
  );
  const zooms = box(
    "ps-zooms",
    button("+", () => canvas.zoom(1.4), { title: "Zoom in" }),
    button("−", () => canvas.zoom(1 / 1.4), { title: "Zoom out" }),
    button("Fit", () => canvas.fit(), { title: "Show the whole graph" }),
  );
  const stage = box("ps-stage", box("ps-frame", canvas.element, zooms), card);
  const root = box("ps-view", box("ps-top", head, tools), alert, stage, footer, box("ps-bottom", tabs, legend), body);
  el.classList.add("ps-host");
  const still = `.${model.get("still_class")}`;
  el.append(root, html("style", {}, `${still}, .jp-OutputArea-child:has(${still}) { display: none !important; }`));

  const painters = {
    picture(picture) {
      canvas.draw(picture);
      canvas.select(model.get("selection"));
      put(legend, `Width: ${picture.widths} · Click to inspect · Drag between nodes to join them`);
    },
    summary(summary) {
      put(head, headline(summary));
      put(footer, remarks(summary, send));
      undo.disabled = !summary.undo;
    },
    selection(selection) {
      canvas.select(selection);
      put(card, inspector(selection, model.get("picture").names, send));
    },
    panel(panel) {
      put(tabs, tabBar(panel, send));
      put(body, panelBody(panel, send));
    },
    error: (text) => put(alert, text && [html("span", {}, text), closer(() => send("dismiss"))]),
    busy: (busy) => root.setAttribute("aria-busy", busy),
  };
  for (const [trait, paint] of Object.entries(painters)) {
    model.on(`change:${trait}`, () => paint(model.get(trait)));
    paint(model.get(trait));
  }
  stage.style.setProperty("--height", `${canvas.idealHeight()}px`);
  model.on("msg:custom", (file) => file.asker === asker && download(file.name, file.text));
  send("seen");
  return () => canvas.resizes.disconnect();
}

export default { render };
