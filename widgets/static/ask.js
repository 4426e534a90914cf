// The Ask tab: each node's distribution, in which a click or a typed value sets evidence.

const KINDS = { given: "observed", do: "set" };
const NO_ANSWER = "–";

function askPanel(panel, actions) {
  const { nodes, evidence, refusal } = panel;
  const { send, goTo, asking } = actions;
  const mode = (kind, label, title) =>
    button(label, () => asking.choose(kind), { "aria-pressed": String(asking.kind === kind), title });
  const chip = ([name, value, kind]) =>
    box(
      `ps-rule ps-${kind}`,
      `${KINDS[kind]} ${name} = ${value}`,
      closer(() => send("evidence", name, null, kind), `Lift ${name}`),
    );
  const tile = (node) => box("ps-tile", link(node.name, goTo), distribution(node, panel, actions));
  return [
    box(
      "ps-actions ps-evidence",
      mode("given", "Observe", "A value that was seen, which also tells of its causes"),
      mode("do", "Intervene", "A value set from outside, which cuts the edges into the node"),
      evidence.map(chip),
      evidence.length > 0
        ? button("Clear", () => send("no evidence"))
        : html("span", { class: "ps-hint" }, "Click a level, or type a value and press Enter."),
      refusal && box("ps-down ps-refusal", refusal),
    ),
    box("ps-tiles", nodes.map(tile)),
  ];
}

// Evidence that was refused has no answers, and the usual figures must not pass for them.
function distribution(node, { evidence, refusal }, { send, asking }) {
  const [, held, kind] = evidence.find(([other]) => other === node.name) ?? [];
  const set = (value) => send("evidence", node.name, value, asking.kind);
  const worded = (answer) => (refusal ? NO_ANSWER : `${node.sampled ? "≈ " : ""}${answer}`);
  if (!node.levels) return spreadRows(node, { held, kind, set, worded, refusal, asked: evidence.length > 0 });
  const toggle = (level) => set(level === held && kind === asking.kind ? null : level);
  return [
    node.levels.map((level) => levelRow(node.name, level, { held, kind, toggle, worded, refusal })),
    node.more > 0 && valueBox(node.name, held, `one of ${node.more} more levels`, set),
  ];
}

function levelRow(name, [level, before, chance], { held, kind, toggle, worded, refusal }) {
  const share = chance ?? Number(level === held);
  const moved = !kind && !refusal && Math.abs(share - before) >= 0.005;
  return button(
    [
      html("span", {}, level),
      html("i", { class: "ps-bar", style: `--share: ${100 * share}%; --usual: ${100 * before}%` }),
      html("span", { class: moved && "ps-moved" }, worded(`${(100 * share).toFixed(1)}%`)),
    ],
    () => toggle(level),
    {
      class: `ps-level ${level === held ? `ps-${kind}` : ""}`,
      title: `${(100 * before).toFixed(1)}% with no evidence`,
      "data-key": JSON.stringify([name, level]),
      "data-chance": chance,
    },
  );
}

function spreadRows({ name, usual, now }, { held, kind, set, worded, refusal, asked }) {
  const [mean, sd] = now ?? [Number(held), 0];
  const spread = (middle, width) => `${figure(middle)} ± ${figure(width)}`;
  // The track spans three usual deviations each way, and the band one deviation.
  const place = (value) => `${Math.max(1, Math.min(99, 50 + (100 * (value - usual[0])) / (6 * usual[1] || 1)))}%`;
  const band = !refusal && `--from: ${place(mean - sd)}; --to: ${place(mean + sd)}`;
  // What is not a number goes as it was typed, and the kernel says what is wrong with it.
  const typed = (text) => set(text !== null && Number.isFinite(Number(text)) ? Number(text) : text);
  return [
    fact("mean ± sd", worded(spread(mean, sd)), "ps-mean"),
    html("i", { class: `ps-bar ps-spread-bar ${kind ? `ps-${kind}` : ""}`, style: band }),
    asked && fact("with no evidence", spread(...usual), "ps-hint"),
    valueBox(name, held, "a value", typed),
  ];
}

function valueBox(name, value, placeholder, set) {
  const oninput = ({ target }) => (target.dataset.typing = true);
  const onkeydown = ({ key, target }) => {
    if (key !== "Enter") return;
    delete target.dataset.typing;
    set(target.value.trim().replace("−", "-") || null);
  };
  return html("input", { type: "text", value, placeholder, oninput, onkeydown, "aria-label": `Value of ${name}` });
}
