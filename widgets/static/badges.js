// What the picture says on its nodes beyond their names: tiers, evidence, and distributions.

function decorate(canvas, { names, tiers }, panel) {
  canvas.svg.querySelectorAll(".ps-badge").forEach((badge) => badge.remove());
  const asking = panel.tab === "ask" && panel.nodes;
  const answers = new Map(asking ? panel.nodes.map((node) => [node.name, node]) : []);
  const kinds = new Map(asking ? panel.evidence.map(([name, , kind]) => [name, kind]) : []);
  for (const group of canvas.svg.querySelectorAll("[data-node]")) {
    const [name, tier] = [names[group.dataset.node], tiers[group.dataset.node]];
    for (const kind in KINDS) group.classList.toggle(`ps-${kind}`, kinds.get(name) === kind);
    const levels = kinds.has(name) || panel.refusal ? null : answers.get(name)?.levels;
    if (!tier && !levels) continue;
    const rect = group.querySelector("rect");
    const [x, y, width, height] = ["x", "y", "width", "height"].map((key) => rect[key].baseVal.value);
    const parts = [tier && tierBadge(tier, x, y), levels && levelStrip(levels, x + 5, y + height - 3, width - 10)];
    group.append(shape("g", { class: "ps-badge" }, parts));
  }
}

function tierBadge(tier, x, y) {
  const label = shape("text", { x, y: y + 3.3 }, String(tier));
  return shape("g", { class: "ps-tier" }, shape("circle", { cx: x, cy: y, r: 7 }), label);
}

// A segment for each level, as long as its probability.
function levelStrip(levels, left, y, width) {
  return levels.map(([, , chance], at) => {
    const length = width * chance;
    left += length;
    return shape("path", { class: `ps-strip ps-strip-${at % 4}`, d: `M${left - length} ${y}h${length}` });
  });
}
