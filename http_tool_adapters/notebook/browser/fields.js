// A form's fields. Each is `{node, read}`; `read(files)` gives what it shows at that moment, or
// nothing if it is empty, and adds its chosen files to the list.

function fieldList(specs, prefix = "") {
  const fields = specs.map((spec) => [spec.name, field(spec, prefix + spec.name)]);
  return {
    node: box("hta-fields", ...fields.map(([, { node }]) => node)),
    read(files) {
      const entries = fields.map(([name, { read }]) => [name, read(files)]);
      return Object.fromEntries(entries.filter(([, entry]) => entry));
    },
  };
}

// Any field can be written as JSON instead: for null, for empty text, or for other members.
function field(spec, place) {
  const own = CONTROLS[spec.kind](spec, place);
  const asJson = textControl("json", { example: spec.example ?? 'JSON, such as null or ""' });
  const toggle = element("input", { type: "checkbox", ariaLabel: `${place} as JSON` });
  const label = element("label", {}, element("b", {}, spec.name), spec.required && " *");
  const slot = box("hta-control");
  const shown = () => (toggle.checked ? asJson : own);

  own.node.ariaLabel = asJson.node.ariaLabel = place;
  label.htmlFor = own.node.id = asJson.node.id = uniqueId();
  toggle.onchange = () => slot.replaceChildren(shown().node);
  toggle.onchange();

  const head = box(
    "hta-row",
    label,
    element("span", { className: "hta-aside hta-grow" }, spec.type),
    spec.kind !== "json" && element("label", { className: "hta-aside" }, toggle, "JSON"),
  );
  return {
    node: box("hta-field", head, slot, spec.about && box("hta-aside", spec.about)),
    read: (files) => shown().read(files),
  };
}

function textControl(key, { initial = "", example = "" }, tag = "textarea") {
  const node = element(tag, { value: initial, placeholder: example, spellcheck: false });
  if (tag === "textarea") {
    node.oninput = () => (node.rows = Math.min(node.value.split("\n").length, 12));
    node.oninput();
  }
  node.classList.toggle("hta-mono", key === "json");
  const isEmpty = () => (key === "json" ? node.value.trim() : node.value) === "";
  return { node, read: () => (isEmpty() ? undefined : { [key]: node.value }) };
}

function choiceControl({ choices, initial = "" }) {
  const node = menu("", [["", ""], ...choices]);
  node.value = initial;
  return { node, read: () => (node.value ? { json: node.value } : undefined) };
}

function fileControl(multiple) {
  const node = element("input", { type: "file", multiple });
  function read(files) {
    const chosen = [...node.files].map((file) => ({
      name: file.name,
      changed: file.lastModified,
      index: files.push(file) - 1,
    }));
    return chosen.length ? { files: chosen } : undefined;
  }
  return { node, read };
}

// Text that is already Base64, or a file to encode.
function base64Control(spec, place) {
  const text = textControl("text", spec);
  const file = fileControl(false);
  text.node.ariaLabel = `${place} as text`;
  file.node.ariaLabel = `${place} from a file`;
  file.node.onchange = () => (text.node.hidden = file.node.files.length > 0);
  return {
    node: box("hta-control", text.node, file.node),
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
  return { node: element("details", { open }, summary, list.node), read };
}

const CONTROLS = {
  text: (spec) => textControl("text", spec),
  number: (spec) => textControl("text", spec, "input"),
  json: (spec) => textControl("json", spec),
  choice: choiceControl,
  file: () => fileControl(false),
  files: () => fileControl(true),
  base64: base64Control,
  group: groupControl,
};
