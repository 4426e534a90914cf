// The Columns tab: how each column is read, why, and in which tier it is.

function columnsPanel({ columns, readings, default: isDefault }, { send, goTo }) {
  const tiered = columns.some(({ tier }) => tier);
  const row = ({ name, reading, why, tier }) => {
    const used = reading !== undefined;
    // A control keeps the kernel's value until the kernel has accepted the new one.
    const toggle = (event) => {
      event.preventDefault();
      send("use", name, !used);
    };
    const choose = ({ target }) => {
      send("read", name, target.value);
      target.value = reading;
    };
    const options = readings.map((how) => html("option", { selected: how === reading }, how));
    const cells = [
      html("input", { type: "checkbox", checked: used, onclick: toggle, "aria-label": `Use ${name}` }),
      used ? link(name, goTo) : name,
      used && html("select", { onchange: choose, "aria-label": `Read ${name} as` }, options),
      ...(tiered ? [String(tier ?? "")] : []),
      html("span", { class: "ps-hint" }, why),
    ];
    return html("tr", {}, cells.map((cell) => html("td", {}, cell)));
  };
  const headings = ["Use", "Column", "Read as", ...(tiered ? ["Tier"] : []), "Why"];
  const head = html("tr", {}, headings.map((heading) => html("th", { class: "ps-heading" }, heading)));
  return [
    !isDefault && box("ps-actions", button("Use the default score and readings", () => send("read by default"))),
    html("table", { class: "ps-columns" }, head, columns.map(row)),
  ];
}
