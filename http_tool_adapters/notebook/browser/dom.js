// Making elements. A string child is always text; only `markup`, from the kernel, is HTML.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function box(className, ...children) {
  return element("div", { className }, ...children);
}

function markup(html) {
  return element("div", { innerHTML: html });
}

// Shows a reply of the kernel: its HTML, or its error.
function replyView({ html, error }) {
  return error ? box("hta-error", error) : markup(html);
}

// To disable it, set `ariaDisabled`: `disabled` would take the focus away from it.
function button(text, act) {
  const node = element("button", { type: "button" }, text);
  node.onclick = (event) => void (node.ariaDisabled === "true" || act(event));
  return node;
}

// `choices` are pairs of a value and its label.
function menu(ariaLabel, choices) {
  const options = choices.map(([value, label]) => element("option", { value }, label));
  return element("select", { ariaLabel }, ...options);
}

function uniqueId() {
  return `hta-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
}
