// The widget's entry point.

function render({ model, el }) {
  const ask = connect(model);
  const { form, catalogue } = model.get("_opening");
  const root = box("hta");
  // Or a key pressed on a button or a menu would be a notebook command, such as "delete cell".
  root.dataset.lmSuppressShortcuts = "true";
  if (form) root.append(formView(ask, form));
  else if (catalogue) root.append(catalogueView(ask, catalogue));
  else ask("result", {}).then((opening) => root.append(resultView(ask, opening)));
  el.append(root);
}

export default { render };
