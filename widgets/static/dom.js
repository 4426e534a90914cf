// Building elements and wording numbers. Strings always become text nodes, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return put(element, children);
}

function put(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child));
  return element;
}

function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function shape(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function box(kind, ...children) {
  return html("div", { class: kind }, children);
}

function button(label, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, label);
}

function menu(title, options, choose) {
  const onchange = ({ target }) => {
    choose(options[target.selectedIndex - 1][1]);
    target.selectedIndex = 0;
  };
  const labels = [title, ...options.map(([label]) => label)];
  return html("select", { "aria-label": title, onchange }, labels.map((label) => html("option", {}, label)));
}

// The one way in for markup: pictures that pyscore drew, with their names already escaped.
function parsePicture(svg) {
  const holder = document.createElement("div");
  holder.innerHTML = svg;
  holder.firstElementChild.removeAttribute("style");
  return holder.firstElementChild;
}

const TWO_PLACES = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

function number(value) {
  const text = Math.abs(value) < 1e12 ? TWO_PLACES.format(value || 0) : value.toExponential(4);
  return text.replace("-", "−");
}

function change(value) {
  const sign = Math.abs(value) < 0.005 ? 0 : Math.sign(value);
  const text = ["−", "±", "+"][sign + 1] + number(Math.abs(value));
  return html("span", { class: `ps-change ${["ps-down", "", "ps-up"][sign + 1]}` }, text);
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
