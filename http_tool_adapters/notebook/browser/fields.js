// A form's fields: a control with its name and description, which can be swapped for a JSON box.

function fieldList(specs, prefix = "") {
  const fields = specs.map((spec) => [spec.name, field(spec, prefix + spec.name)]);
  const collect = (take) => fields.map(([name, one]) => [name, take(one)]).filter(([, v]) => v);
  return {
    node: box("hta-fields", ...fields.map(([, { node }]) => node)),
    read: (files) => Object.fromEntries(collect((one) => one.read(files))),
    toJson() {
      const members = collect((one) => one.toJson());
      const written = members.map(([name, json]) => `${JSON.stringify(name)}: ${json}`);
      return members.length ? `{${written.join(", ")}}` : "";
    },
    show(value) {
      const members = new Map(Object.entries(value ?? {}));
      for (const [name, one] of fields) one.show(members.get(name));
    },
  };
}

// Any field can be written as JSON instead: for null, for empty text, or for other members.
function field(spec, place) {
  const own = CONTROLS[spec.kind](spec, place);
  const asJson = CONTROLS.json({ example: spec.example ?? 'JSON, such as null or ""' }, place);
  const toggle = element("input", { type: "checkbox", ariaLabel: `${place} as JSON` });
  const label = element("label", {}, element("b", {}, spec.name), spec.required && " *");
  const slot = box("hta-control", own.node);
  const shown = () => (toggle.checked ? asJson : own);
  // The JSON box may hold more than the control can, so it stays as it is until that is changed.
  let ownWhenLeft = null;

  label.htmlFor = (own.input ?? own.node).id = asJson.node.id = uniqueId();
  toggle.onchange = () => {
    if (toggle.checked) {
      if (own.toJson() !== ownWhenLeft) asJson.write(own.toJson());
    } else {
      const text = asJson.toJson();
      const value = parseJson(text);
      if (value !== undefined || text === "") own.show(value);
      ownWhenLeft = own.toJson();
    }
    slot.replaceChildren(shown().node);
  };

  const head = box(
    "hta-row",
    label,
    element("span", { className: "hta-aside hta-grow" }, spec.type),
    spec.kind !== "json" && element("label", { className: "hta-aside" }, toggle, "JSON"),
  );
  return {
    node: box("hta-field", head, slot, spec.about && box("hta-aside", spec.about)),
    read: (files) => shown().read(files),
    toJson: () => shown().toJson(),
    show: (value) => shown().show(value),
  };
}
