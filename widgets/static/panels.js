// What each tab under the picture shows.

const TABS = {
  path: ["Path", pathPanel],
  compare: ["Compare", comparePanel],
  bootstrap: ["Bootstrap", bootstrapPanel],
  bnlearn: ["bnlearn", bnlearnPanel],
  code: ["Code", codePanel],
};

function tabBar({ tab, tabs }, send) {
  return tabs.map((name) =>
    button(TABS[name][0], () => send("tab", name === tab ? null : name), {
      role: "tab",
      "aria-selected": String(name === tab),
    }),
  );
}

function panelBody(panel, send) {
  if (panel.waiting) return box("ps-empty ps-waiting", panel.waiting);
  if (panel.message) return box("ps-empty", panel.message);
  if (panel.offer) {
    const start = button(panel.offer, () => send("run", panel.tab), { class: "ps-primary" });
    return box("ps-empty", html("span", { class: panel.failed && "ps-down" }, panel.failed ?? panel.about), start);
  }
  return panel.tab && [TABS[panel.tab][1](panel, send), panel.notes?.map((note) => box("ps-hint", note))];
}

function comparePanel({ cards }, send) {
  const card = ({ name, error, total, edges, distance, svg }, place) => {
    // Totals that print alike, to two places, share a rank.
    const rank = 1 + cards.filter((other) => other.total - total >= 0.005).length;
    const title = box(
      "ps-title",
      !error && html("span", { class: "ps-rank" }, String(rank)),
      html("b", { title: name }, name ?? "on screen"),
      name !== null && closer(() => send("unpin", name), "Unpin"),
    );
    const body = error ?? [
      button(parsePicture(svg), () => send("open", name), {
        class: "ps-thumbnail",
        disabled: name === null,
        "aria-label": `Open ${name ?? "this graph"}`,
      }),
      fact(number(total), place > 0 && change(total - cards[0].total)),
      fact(counted(edges, "edge"), distance !== null && `SHD ${distance}`, "ps-hint"),
    ];
    return box(name === null ? "ps-card ps-live" : "ps-card", title, body);
  };
  return box("ps-cards", cards.map(card), button("+ Pin this graph", () => send("pin"), { class: "ps-card ps-pin" }));
}

function bootstrapPanel({ rows, about }, send) {
  const percent = (share) => `${Math.round(100 * share)}%`;
  const row = ([tail, head, strength, direction, drawn]) =>
    button(
      [
        html("span", {}, `${tail} ${direction > 0.5 ? "→" : "—"} ${head}`),
        html("i", { class: "ps-bar", style: `--share: ${percent(strength)}` }),
        html("span", {}, percent(strength)),
      ],
      () => (drawn ? send("select", tail, head) : send("edit", "add", tail, head)),
      {
        class: drawn ? "ps-strength" : "ps-strength ps-absent",
        title: `This way round in ${percent(direction)} of them.${drawn ? "" : " Not in the graph: click to add."}`,
      },
    );
  return [box("ps-strengths", rows.map(row)), box("ps-line ps-hint", `${about} Grey edges are not in the graph.`)];
}

function bnlearnPanel({ agrees, text }) {
  const verdict = agrees ? "✓ bnlearn agrees" : "✗ bnlearn disagrees";
  return [html("b", { class: agrees ? "ps-up" : "ps-down" }, verdict), html("pre", {}, text)];
}

function codePanel({ python, r }) {
  const listing = (language, text) => {
    const lines = html("pre", { "data-language": language }, text);
    const copy = () => {
      getSelection().selectAllChildren(lines); // There is no clipboard on a page without https.
      navigator.clipboard?.writeText(text);
    };
    return box("ps-listing", box("ps-title", box("ps-heading", language), button("Copy", copy)), lines);
  };
  return box("ps-plots", listing("Python", python), listing("R", r));
}
