// The controls in which values are entered. Each has:
//   node         its element
//   read(files)  its entry, or nothing if it is empty; it adds its chosen files to the list
//   toJson()     what it shows as JSON text, or "" if it is empty
//   show(value)  to show as much as it can of a parsed value

const NUMERAL = /^\s*(?:\+|(-))?(?=\.?\d)0*(\d*)(?:\.(\d*))?(e[-+]?\d+)?\s*$/i;

// Returns undefined for bad JSON. Numbers keep their spelling, so a 20-digit ID stays whole.
function parseJson(text) {
  const keep = (_, value, context) =>
    typeof value === "number" && context ? JSON.rawJSON(context.source) : value;
  try {
    return JSON.parse(text, keep);
  } catch {
    return undefined;
  }
}

// Writes ".5", "5.", "+5" and "05" as JSON does. Any other text stays as it is.
function spellNumber(text) {
  const write = (_, sign = "", whole, fraction, exponent = "") =>
    `${sign}${whole || 0}${fraction ? `.${fraction}` : ""}${exponent}`;
  return text.replace(NUMERAL, write);
}

function textBox(tag, { initial = "", example = "" }) {
  const node = element(tag, { placeholder: example, spellcheck: false });
  node.oninput = () => (node.rows = Math.min(node.value.split("\n").length, 12));
  function write(text) {
    node.value = text;
    node.oninput();
  }
  write(initial);
  return { node, write };
}

function jsonControl(spec) {
  const { node, write } = textBox("textarea", spec);
  node.className = "hta-mono";
  const toJson = () => node.value.trim();
  return {
    node,
    write,
    toJson,
    read: () => (toJson() ? { json: node.value } : undefined),
    show: (value) => write(JSON.stringify(value) ?? ""),
  };
}

function textControl(spec, tag = "textarea") {
  const { node, write } = textBox(tag, spec);
  node.classList.toggle("hta-mono", spec.isCode === true);
  const allows = (...names) => names.some((name) => spec.types.includes(name));
  const wantsNumber = allows("number", "integer") && !allows("string");
  const text = () => (wantsNumber ? spellNumber(node.value) : node.value);

  function toJson() {
    if (text() === "") return "";
    if (node.value === spec.initial) return spec.initialJson;
    const isStructure = allows("object", "array") && /^\s*[[{]/.test(text());
    const isJson = (isStructure || !allows("string")) && parseJson(text()) !== undefined;
    return isJson ? text() : JSON.stringify(text());
  }

  return {
    node,
    toJson,
    read: () => (text() === "" ? undefined : { text: text() }),
    show: (value) => write(typeof (value ??= "") === "string" ? value : JSON.stringify(value)),
  };
}

function choiceControl({ choices, initial = "" }) {
  const node = menu("", [["", ""], ...choices]);
  node.value = initial;
  return {
    node,
    toJson: () => node.value,
    read: () => (node.value ? { json: node.value } : undefined),
    show: (value) => (node.value = JSON.stringify(value)),
  };
}

function fileControl(label, multiple) {
  const input = element("input", { type: "file", multiple, ariaLabel: label });
  const remove = button("Remove", () => {
    input.value = "";
    input.focus();
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
  remove.ariaLabel = `Remove ${label}`;
  input.onchange = () => void (remove.hidden = input.files.length === 0);
  input.onchange();

  function read(files) {
    const chosen = [...input.files].map((file) => ({
      name: file.name,
      changed: file.lastModified,
      index: files.push(file) - 1,
    }));
    return chosen.length ? { files: chosen } : undefined;
  }

  return { node: box("hta-file", input, remove), input, read, toJson: () => "", show() {} };
}

// Text that is already Base64, or a file to encode.
function base64Control(spec, place) {
  const text = textControl(spec);
  const file = fileControl(`${place} from a file`, false);
  text.node.ariaLabel = `${place} as text`;
  file.node.onchange = () => void (text.node.hidden = file.input.files.length > 0);
  return {
    ...text,
    node: box("hta-control", text.node, file.node),
    input: text.node,
    read: (files) => file.read(files) ?? text.read(),
  };
}

function groupControl(spec, place) {
  const list = fieldList(spec.members, `${place}.`);
  const summary = element("summary", {}, spec.members.map(({ name }) => name).join(", "));
  const open = spec.required || spec.members.length <= 4;
  function read(files) {
    const members = list.read(files);
    return Object.keys(members).length ? { members } : undefined;
  }
  return { ...list, node: element("details", { open, ariaLabel: place }, summary, list.node), read };
}

// Each makes the control for a kind of field. `place` is the field's dotted name.
const CONTROLS = {
  text: (spec, place) => named(textControl(spec), place),
  number: (spec, place) => named(textControl(spec, "input"), place),
  json: (spec, place) => named(jsonControl(spec), place),
  choice: (spec, place) => named(choiceControl(spec), place),
  file: (_, place) => fileControl(place, false),
  files: (_, place) => fileControl(place, true),
  base64: base64Control,
  group: groupControl,
};

function named(control, place) {
  control.node.ariaLabel = place;
  return control;
}
