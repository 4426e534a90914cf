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

// Like `put`, but the focus passes to the new twin of the control that had it, with what was being typed.
function repaint(element, ...children) {
  const old = element.getRootNode().activeElement;
  const hadFocus = element.contains(old);
  put(element, children);
  if (!hadFocus) return;
  const identity = (control) => control.dataset.key ?? control.getAttribute("aria-label") ?? control.textContent;
  const twin = [...element.querySelectorAll(old.tagName)].find((one) => identity(one) === identity(old));
  if (twin && old.dataset.typing) Object.assign(twin, { value: old.value }).dataset.typing = true;
  (twin ?? element.closest(".ps-view")).focus({ preventScroll: true });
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

function closer(onclick, title = "Close") {
  return button("×", onclick, { class: "ps-close", title, "aria-label": title });
}

function fact(label, value, kind = "") {
  return box(`ps-fact ${kind}`, html("span", {}, label), html("span", {}, value));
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

// For values of any size.
function figure(value, digits = 4) {
  return String(Number(value.toPrecision(digits))).replace("-", "−");
}

function percent(share) {
  return `${Math.round(100 * share)}%`;
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
