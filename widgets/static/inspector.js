// The card about the selected node or edge.

function inspector(selection, names, send) {
  if (selection.node === undefined && !selection.edge) return [];
  const [title, body] = selection.edge ? aboutEdge(selection, send) : aboutNode(selection, names, send);
  return [box("ps-title", html("b", { title }, title), closer(() => send("select"))), body];
}

function closer(onclick, title = "Close") {
  return button("×", onclick, { class: "ps-close", title, "aria-label": title });
}

function fact(label, value, kind = "") {
  return box(`ps-fact ${kind}`, html("span", {}, label), html("span", {}, value));
}

function aboutNode({ node, likelihood, scale, penalty, prior, score, additions, removals, linked }, names, send) {
  const offers = (heading, action, rows) =>
    rows.length > 0 && [
      box("ps-heading", heading),
      rows.map(([parent, gain]) =>
        button([html("span", {}, parent), change(gain)], () => send("edit", action, parent, node), {
          class: `ps-fact ps-${action}`,
          title: `${action} ${parent} → ${node}`,
        }),
      ),
    ];
  const others = names.filter((name) => name !== node).map((name) => [name, name]);
  const chooser = (title, action) => menu(title, others, (parent) => send("edit", action, parent, node));
  const body = [
    fact("Log-likelihood", number(likelihood)),
    fact("Penalty", number(penalty)),
    fact("Prior", number(prior)),
    fact("Score", number(score), "ps-sum"),
    box("ps-hint", `= ${scale === 1 ? "" : `${scale} × `}log-likelihood − penalty + prior`),
    linked && box("ps-hint", "With its undirected edges directed as in one of the equivalent DAGs."),
    offers("Best parents to add", "add", additions),
    offers("Best parents to remove", "remove", removals),
    box("ps-heading", "Any parent"),
    box("ps-actions", chooser("Add", "add"), chooser("Require", "require"), chooser("Forbid", "forbid")),
  ];
  return [node, body];
}

function aboutEdge({ edge, gain, directed, required }, send) {
  const [tail, head] = edge;
  const edit = (label, action, ends = edge) => button(label, () => send("edit", action, ...ends));
  const eachWay = (action, verb) =>
    [edge, [head, tail]].map((ends) => edit(`${verb} ${ends.join(" → ")}`, action, ends));
  const actions = required
    ? edit("Free", "free")
    : [
        edit("Remove", "remove"),
        directed && [edit("Reverse", "reverse"), edit("Require", "require")],
        edit("Forbid", "forbid"),
        !directed && [eachWay("add", "Direct"), eachWay("require", "Require")],
      ];
  return [`${tail} ${directed ? "→" : "—"} ${head}`, [fact("Score gain", change(gain)), box("ps-actions", actions)]];
}
