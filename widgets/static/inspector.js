// The card about the selected node or edge.

function inspector(selection, picture, panel, actions) {
  if (selection.node === undefined && !selection.edge) return [];
  const [title, body] = selection.edge ? aboutEdge(selection, actions) : aboutNode(selection, picture, panel, actions);
  return [box("ps-title", html("b", {}, title), closer(() => actions.send("select"))), body];
}

function link(name, goTo) {
  return button(name, () => goTo(name), { class: "ps-link" });
}

function aboutNode(selection, { columns, centre }, panel, actions) {
  const { node, tier, parents, children, linked } = selection;
  const { send, goTo, showNeighbours } = actions;
  const relatives = (heading, names) =>
    box(
      `ps-relatives ps-${heading.toLowerCase()}`,
      box("ps-heading", `${heading} (${names.length})`),
      names.map((name) => link(name, goTo)),
    );
  const asked = panel.tab === "ask" && panel.nodes?.find(({ name }) => name === node);
  const body = [
    tier && box("ps-hint", `Tier ${tier}`),
    box(
      "ps-actions",
      button("Neighbours", () => showNeighbours(centre === node ? null : node), {
        "aria-pressed": String(centre === node),
        title: "Draw only this node and its edges",
      }),
      panel.tab !== "ask" && button("Distribution", () => send("tab", "ask")),
    ),
    relatives("Parents", parents),
    relatives("Children", children),
    linked.length > 0 && relatives("Undirected", linked),
    asked &&
      box(
        "ps-asked",
        box("ps-heading", "Distribution"),
        panel.refusal && box("ps-down ps-refusal", panel.refusal),
        distribution(asked, panel, actions),
      ),
    nodeScore(selection),
    parentEdits(selection, columns, send),
  ];
  return [node, body];
}

function nodeScore({ likelihood, scale, penalty, prior, score, linked }) {
  return box(
    "ps-terms",
    box("ps-heading", "Score"),
    fact("Log-likelihood", number(likelihood)),
    fact("Penalty", number(penalty)),
    fact("Prior", number(prior)),
    fact("Score", number(score), "ps-sum"),
    box("ps-hint", `= ${scale === 1 ? "" : `${scale} × `}log-likelihood − penalty + prior`),
    linked.length > 0 && box("ps-hint", "With its undirected edges directed as in one of the equivalent DAGs."),
  );
}

function parentEdits({ node, additions, removals }, names, send) {
  const offer = (action) => ([parent, gain]) =>
    button([html("span", {}, parent), change(gain)], () => send("edit", action, parent, node), {
      class: `ps-fact ps-${action}`,
      title: `${action} ${parent} → ${node}`,
    });
  const offers = (heading, action, rows) =>
    rows.length > 0 && box("ps-offers", box("ps-heading", heading), rows.map(offer(action)));
  const others = names.filter((name) => name !== node).map((name) => [name, name]);
  const chooser = (title, action) => menu(title, others, (parent) => send("edit", action, parent, node));
  return [
    offers("Best parents to add", "add", additions),
    offers("Best parents to remove", "remove", removals),
    box(
      "ps-offers",
      box("ps-heading", "Any parent"),
      box("ps-actions", chooser("Add", "add"), chooser("Require", "require"), chooser("Forbid", "forbid")),
    ),
  ];
}

function aboutEdge({ edge, gain, directed, required, effect }, { send, goTo }) {
  const [tail, head] = edge;
  const edit = (label, action, ends = edge) => button(label, () => send("edit", action, ...ends));
  const eachWay = (action, verb) =>
    [edge, [head, tail]].map((ends) => edit(`${verb} ${ends.join(" → ")}`, action, ends));
  const edits = required
    ? edit("Free", "free")
    : [
        edit("Remove", "remove"),
        directed && [edit("Reverse", "reverse"), edit("Require", "require")],
        edit("Forbid", "forbid"),
        !directed && [eachWay("add", "Direct"), eachWay("require", "Require")],
      ];
  const body = [
    fact("Score gain", change(gain)),
    box("ps-actions", edits),
    box(
      "ps-effect",
      box("ps-heading", `Total effect of ${tail} on ${head}`),
      pending(effect, () => send("run", "effect")) ?? effectRows(effect),
    ),
  ];
  return [[link(tail, goTo), directed ? " → " : " — ", link(head, goTo)], body];
}

// Under a line for each way to direct the graph, and each change of the tail.
function effectRows({ estimates, notes }) {
  const way = ({ assumed, adjusted_for: adjusted }) =>
    `${assumed ? `If ${assumed}, adjusted` : "Adjusted"} for ${adjusted.join(", ") || "nothing"}`;
  const rows = estimates.map((one, at) => {
    const newWay = at === 0 || way(estimates[at - 1]) !== way(one);
    const newChange = newWay || estimates[at - 1].change !== one.change;
    return [
      newWay && box("ps-hint ps-way", way(one)),
      newChange && box("ps-step", one.change === "+1" ? "Per unit" : one.change),
      fact(one.level === null ? "mean" : `P(${one.level})`, [
        html("b", { "data-estimate": one.estimate }, (one.estimate > 0 ? "+" : "") + figure(one.estimate, 3)),
        html("span", { class: "ps-hint" }, ` ${figure(one.low, 3)} to ${figure(one.high, 3)}`),
      ]),
    ];
  });
  return [rows, notes.map((note) => box("ps-hint ps-way", note))];
}
