// What each tab under the picture shows.

const TABS = {
  path: ["Path", pathPanel],
  ask: ["Ask", askPanel],
  columns: ["Columns", columnsPanel],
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

// What stands in for a study that has no result.
function pending({ waiting, message, offer, failed, about }, start) {
  if (waiting) return box("ps-empty ps-waiting", `${waiting}…`);
  if (message) return box("ps-empty", message);
  const words = html("span", { class: failed && "ps-down" }, failed ?? about);
  return offer && box("ps-empty", words, button(offer, start, { class: "ps-primary" }));
}

function panelBody(panel, actions) {
  if (!panel.tab) return [];
  return (
    pending(panel, () => actions.send("run", panel.tab)) ?? [
      TABS[panel.tab][1](panel, actions),
      panel.notes?.map((note) => box("ps-hint", note)),
    ]
  );
}

function comparePanel({ cards }, { send }) {
  const card = ({ name, error, total, edges, distance, svg }, place) => {
    // Totals that print alike, to two places, share a rank.
    const rank = 1 + cards.filter((other) => other.total - total >= 0.005).length;
    const title = box(
      "ps-title",
      !error && html("span", { class: "ps-rank" }, String(rank)),
      html("b", { title: name }, name ?? "on screen"),
      name !== null && closer(() => send("unpin", name), `Unpin ${name}`),
    );
    const body = error ? [error, button("Open", () => send("open", name))] : [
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

function bootstrapPanel({ rows, about }, { send }) {
  const row = ({ edge: [tail, head], joined, direction, drawn }) =>
    button(
      [
        html("span", {}, `${tail} ${drawn === "undirected" ? "—" : "→"} ${head}`),
        html("i", { class: "ps-bar", style: `--share: ${percent(joined)}` }),
        html("span", {}, percent(joined)),
        html("span", { class: "ps-hint" }, direction !== null && `→ ${percent(direction)}`),
      ],
      () => (drawn ? send("select", tail, head) : send("edit", "add", tail, head)),
      { class: drawn ? "ps-strength" : "ps-strength ps-absent", title: !drawn && "Not in the graph: click to add." },
    );
  const key =
    "First the share that join the pair, then the share of those that point left to right (undirected counts half).";
  return [box("ps-strengths", rows.map(row)), box("ps-hint", `${about} ${key} Grey edges are not in the graph.`)];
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
