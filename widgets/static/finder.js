// The search box. Its list shows names in full, which a browser's own would cut short.

const MOST_FOUND = 50;

// The names that hold every word that was typed. The name itself comes first, and then the shortest.
function matching(names, text) {
  const typed = text.trim().toLowerCase();
  const words = typed.split(/\s+/);
  const found = names.filter((name) => words.every((word) => name.toLowerCase().includes(word)));
  const rank = (name) => (name === text ? -2 : name.toLowerCase() === typed ? -1 : name.length);
  return typed ? found.sort((a, b) => rank(a) - rank(b)) : found;
}

function finder(allNames, goTo) {
  let [found, active] = [[], 0];
  const list = html("div", { class: "ps-found", role: "listbox", onmousedown: (event) => event.preventDefault() });
  const close = () => {
    found = [];
    put(list);
  };
  const choose = (name) => {
    input.value = "";
    close();
    goTo(name);
  };
  const paint = () => {
    const option = (name, at) =>
      html("div", { role: "option", "aria-selected": String(at === active), onclick: () => choose(name) }, name);
    const rest = found.length - MOST_FOUND;
    put(
      list,
      found.slice(0, MOST_FOUND).map(option),
      rest > 0 && box("ps-hint", `${rest} more. Type more of the name, in any order.`),
      !found.length && box("ps-hint", "No node has such a name."),
    );
    list.children[active].scrollIntoView({ block: "nearest" });
  };
  const search = () => {
    [found, active] = [matching(allNames(), input.value), 0];
    paint();
  };
  const onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && found.length) {
      active = Math.max(0, Math.min(active + step, found.length - 1, MOST_FOUND - 1));
      paint();
    } else if (event.key === "Enter" && found.length) choose(found[active]);
    else if (event.key === "Escape" && list.hasChildNodes()) close();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  const label = "Find a node";
  const events = { oninput: search, onclick: search, onblur: close, onkeydown };
  const input = html("input", { type: "text", placeholder: label, "aria-label": label, ...events });
  return box("ps-finder", input, list);
}
