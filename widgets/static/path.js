// The path plot: edges and held-out loss across a parameter. A click goes to that value.

const PLOT = { width: 340, height: 150, left: 46, right: 14, top: 10, bottom: 24 };

function pathPanel({ parameter, value, logarithmic, trials, best, method, folds, partial, updating }, { send }) {
  const values = trials.map((trial) => trial.value);
  const warp = logarithmic && value > 0 && Math.min(...values) > 0 ? Math.log : (plain) => plain;
  const across = scale([...values, value].map(warp), PLOT.left + 8, PLOT.width - PLOT.right);
  const go = (target) => send("learn", parameter, target);
  const axis = { x: (plain) => across(warp(plain)), value, best, go };
  const words = parameter.replaceAll("_", " ");
  return [
    box(
      "ps-plots",
      plot("Edges", trials, (trial) => [trial.edges, 0], axis),
      plot("Held-out loss, ± one standard error", trials, (trial) => [trial.loss, trial.error], axis),
    ),
    box(
      "ps-line",
      html("span", { class: "ps-key ps-current" }, `${words} ${value}`),
      button(`recommended ${best}`, () => go(best), { class: "ps-key ps-best", "data-key": "best" }),
      partial && html("span", { class: "ps-hint" }, `${value} is not yet among the values tried.`),
      partial && !updating && button("Try it too", () => send("run", "path")),
      html("span", { class: "ps-hint" }, `Learned by ${method}, in ${folds} folds. Click a point to learn there.`),
    ),
  ];
}

function scale(values, from, to) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return (value) => from + (to - from) * (high > low ? (value - low) / (high - low) : 0.5);
}

function ticks(low, high, whole) {
  if (high === low) return [low];
  const rough = (high - low) / 3.5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(whole ? 1 : 0, unit * [1, 2, 5, 10].find((times) => times * unit >= rough));
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, at) => Number(((first + at) * step).toPrecision(12)));
}

function plot(title, trials, measure, { x, value, best, go }) {
  const floor = PLOT.height - PLOT.bottom;
  const points = trials
    .map((trial) => [trial.value, ...measure(trial)])
    .filter(([, height]) => height !== null)
    .sort(([a], [b]) => a - b);
  const heights = points.flatMap(([, height, error]) => [height - error, height + error]);
  const y = scale(heights, floor - 6, PLOT.top);
  const trace = (side) => points.map(([at, height, error]) => `${x(at)},${y(height + side * error)}`);
  const rule = (kind, at) => shape("path", { class: kind, d: `M${x(at)} ${PLOT.top - 6}V${floor}` });
  let labelled = -Infinity;
  const label = ([at]) => {
    if (x(at) - labelled < 12 + 4 * String(at).length) return null;
    labelled = x(at);
    return shape("text", { x: x(at), y: floor + 16, "text-anchor": "middle" }, String(at));
  };
  const target = ([at, height], place) => {
    const between = (other, end) => (other ? (x(at) + x(other[0])) / 2 : end);
    const [left, right] = [between(points[place - 1], PLOT.left), between(points[place + 1], PLOT.width)];
    return shape(
      "g",
      { class: at === best ? "ps-point ps-best" : "ps-point", "data-value": at, onclick: () => go(at) },
      shape("title", {}, `${at}: ${Number(height.toPrecision(6))}`),
      shape("rect", { x: left, width: right - left, height: PLOT.height }),
      shape("circle", { cx: x(at), cy: y(height), r: 3.2 }),
    );
  };
  const picture = shape(
    "svg",
    { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": title },
    ticks(Math.min(...heights), Math.max(...heights), heights.every(Number.isInteger)).map((tick) => [
      shape("path", { class: "ps-grid", d: `M${PLOT.left} ${y(tick)}H${PLOT.width}` }),
      shape("text", { x: PLOT.left - 6, y: y(tick) + 3.5, "text-anchor": "end" }, String(tick)),
    ]),
    points.map(label),
    shape("polygon", { class: "ps-spread", points: [...trace(1), ...trace(-1).reverse()].join(" ") }),
    rule("ps-current", value),
    rule("ps-best", best),
    shape("polyline", { class: "ps-trace", points: trace(0).join(" ") }),
    points.map(target),
  );
  return html("figure", {}, html("figcaption", { class: "ps-heading" }, title), picture);
}
