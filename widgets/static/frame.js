// What stands around the picture: the headline, rules and notes, running work, errors and files.

const EXPORTS = [
  ["SVG picture", ".svg"],
  ["Tetrad graph", ".txt"],
  ["DOT", ".dot"],
  ["Edge list", ".csv"],
  ["bnlearn model string", ".bn"],
];
const LARGEST_UPLOAD = 8e6; // Bytes. A Jupyter server drops the connection at a message of 10 MB.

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

function remarks({ required, forbidden, notices, notes }, send) {
  const rule = (kind) => (edge) =>
    box(
      `ps-rule ps-${kind}`,
      `${kind} ${edge.join(" → ")}`,
      closer(() => send("edit", "free", ...edge), `Free ${edge.join(" → ")}`),
    );
  return [
    notices.map((notice) => box("ps-note ps-down", notice)),
    required.map(rule("required")),
    forbidden.map(rule("forbidden")),
    notes.map((note) => box("ps-note", note)),
  ];
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function fileChooser(send) {
  const onchange = async ({ target }) => {
    const [file] = target.files;
    if (file) send("restore", file.name, file.size > LARGEST_UPLOAD ? null : await file.text());
    target.value = ""; // So that the same file can be chosen again.
  };
  return html("input", { type: "file", accept: ".json", hidden: true, onchange });
}

// Rows are kept from one report to the next, so that each fades in only once.
function showRunning(holder, running, send) {
  for (const row of [...holder.children]) if (!(row.dataset.work in running)) row.remove();
  for (const [name, { label, steps }] of Object.entries(running)) {
    let row = holder.querySelector(`[data-work="${name}"]`);
    if (!row) {
      const stop = button("Stop", () => send("stop", name));
      holder.append((row = html("div", { "data-work": name }, html("span", {}), html("progress", {}), stop)));
    }
    const [[done, total], [words, bar]] = [steps, row.children];
    put(words, total ? `${label}: ${done} of ${total}` : done ? `${label}: step ${done.toLocaleString("en")}` : label);
    if (total) bar.value = done / total;
    else bar.removeAttribute("value");
  }
}

// Over the picture or, if the notebook has scrolled that away, in whatever part of the explorer is in sight.
function keepInSight(banner, stage) {
  const whole = banner.closest(".ps-explorer");
  if (!whole) return;
  const observer = new IntersectionObserver(([{ intersectionRect: seen, boundingClientRect: all }]) => {
    observer.disconnect();
    const wanted = stage.getBoundingClientRect().top + 46;
    const top = seen.height ? Math.max(seen.top + 8, Math.min(wanted, seen.bottom - banner.offsetHeight - 8)) : wanted;
    banner.style.top = `${top - all.top}px`;
  });
  observer.observe(whole);
}
