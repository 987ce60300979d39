// Builds elements. A string only ever becomes a text node or an attribute's value, so nothing in
// the data can turn into markup.

// Keys that begin with "on" are listeners. Styles are set one by one, as the page's policy asks.
function fill(element, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "style")
      for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    else element.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Numbers read the same whatever the browser's language.
const GROUPING = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const grouped = (number) => GROUPING.format(number);
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (part, whole) => `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
const greatest = (items, of) => items.reduce((most, item) => Math.max(most, of(item)), 0);

// The manifest sets bit 0 for Thumb code.
const plainAddress = (text) => `0x${(Number(text) - (Number(text) % 2)).toString(16)}`;

const hue = (index) => `var(--hue${index % 7})`;
const soft = (...children) => html("span", { class: "soft" }, children);
const code = (...children) => html("span", { class: "code" }, children);
const note = (...children) => html("p", { class: "soft" }, children);
const swatch = (colour) => html("span", { class: "swatch", style: { "--colour": colour } });
const place = ({ address, name }) => code(name ?? address);

// A heading that starts with ">" aligns its column to the right.
function table(headings, rows) {
  const kinds = headings.map((heading) => (heading.startsWith(">") ? "number" : undefined));
  const row = (tag, cells) =>
    html(
      "tr",
      {},
      cells.map((cell, i) => html(tag, { class: kinds[i] }, cell)),
    );
  const head = html(
    "thead",
    {},
    row(
      "th",
      headings.map((heading) => heading.replace(/^>/, "")),
    ),
  );
  return html(
    "div",
    { class: "scrolls" },
    html(
      "table",
      {},
      head,
      html(
        "tbody",
        {},
        rows.map((cells) => row("td", cells)),
      ),
    ),
  );
}

function share(part, whole) {
  const filled = html("span", { style: { width: percent(Math.min(part, whole), whole) } });
  return [percent(part, whole), html("span", { class: "meter" }, filled)];
}

// Parts are {amount, text, colour}. The bar is full when they add up to `whole`.
function bar(parts, whole) {
  const total = sum(parts, (part) => part.amount);
  return html(
    "div",
    { class: "bar", style: { width: percent(total, whole) } },
    parts.map(({ amount, text, colour }) =>
      html("span", {
        title: `${text}: ${grouped(amount)}`,
        style: { flex: `${amount} 0 0`, "--colour": colour },
      }),
    ),
  );
}

function legend(parts, describe) {
  return html(
    "div",
    { class: "legend" },
    parts.map((part) =>
      html("span", {}, swatch(part.colour), part.text, " ", soft(describe(part))),
    ),
  );
}
