// The widget's entry point.

function render(ask, { id, form, tools }, el) {
  // Without a kernel, the card that was displayed before the widget stays in its place.
  if (!ask) return;
  // In JupyterLab, style.css hides it by position: an open copy of the notebook has the same ID.
  const hideCard = `.hta-card-${id}:not(.jp-OutputArea-child *) { display: none; }`;
  const root = keepKeys(box("hta", element("style", {}, hideCard)));
  if (form) root.append(formView(ask, form));
  else if (tools) root.append(toolListView(ask, tools));
  else {
    const waiting = root.appendChild(box("hta-aside", WAITING));
    ask("result", {}).then((opening) => waiting.replaceWith(resultView(ask, opening)));
  }
  el.append(root);
}

export default function () {
  let connection;
  return {
    initialize: ({ model }) => void (connection = connect(model)),
    render: async ({ model, el }) => render(await connection, model.get("_opening"), el),
  };
}
