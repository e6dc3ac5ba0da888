// Small helpers for building the page. Strings always become text nodes, never markup.

function el(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  if (classes.length) node.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("aria-") || key === "role") node.setAttribute(key, value);
    else node[key] = value;
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children);
  return node;
}

function button(label, onclick, properties = {}) {
  return el("button", { type: "button", onclick, ...properties }, label);
}

function icon(path) {
  return svg("svg", { viewBox: "0 0 24 24", class: "icon", "aria-hidden": true }, svg("path", { d: path }));
}

function openDialog(parent, title, ...content) {
  const close = button("Close", () => dialog.close());
  const dialog = el("dialog", { "aria-label": title, onclose: () => dialog.remove() }, el("header", {}, el("h2", {}, title), close), ...content);
  parent.append(dialog);
  dialog.showModal();
  return dialog;
}

function unpackedBytes(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}

function prefersStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

// Layers come in the light palette.
function inTheme(value, dark) {
  if (!dark || value === null || ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return value;
  if (typeof value === "string") return value.replace(/#[0-9a-f]{6}/g, (color) => DARK_COLORS[color] ?? color);
  if (Array.isArray(value)) return value.map((item) => inTheme(item, dark));
  if (typeof value !== "object") return value;
  const untouched = ["text", "x", "y", "source"];
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, untouched.includes(key) ? item : inTheme(item, dark)]));
}
