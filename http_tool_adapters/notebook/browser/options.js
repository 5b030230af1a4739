// The options to paste for the place that is shown, with a tick box for each of its fields.

const FIELDS_WITHOUT_FILTER = 30;

function optionsPicker(ask) {
  const filter = element("input", { type: "search", ariaLabel: "Find a field" });
  const advice = box("hta-aside hta-grow");
  const ticks = box("hta-row hta-ticks hta-mono");
  const text = box("");
  const copy = button("Copy", () => {
    getSelection().selectAllChildren(text.querySelector("pre"));
    document.execCommand("copy"); // unlike navigator.clipboard, it needs no HTTPS
  });
  const title = box("hta-row", element("b", {}, "Options to paste"), advice, filter);
  const node = box("hta-options", title, ticks, box("hta-pasted", text, copy));
  // By kind of row, so that a slice or a filter of a list keeps the list's ticks.
  const tickedByKind = new Map();
  let path, fields, ticked;

  const picked = () => fields.filter((name) => ticked.has(name));
  const refresh = following(text, () => ask("options", { path, fields: picked() }), showText);

  function showText(reply) {
    text.replaceChildren(replyView(reply));
    copy.hidden = !text.querySelector("pre");
  }

  function tickBox(name) {
    const tick = element("input", { type: "checkbox", checked: ticked.has(name) });
    tick.onchange = () => {
      if (!ticked.delete(name)) ticked.add(name);
      refresh();
    };
    return element("label", {}, tick, name);
  }

  function showTicks() {
    const wanted = filter.hidden ? "" : filter.value.trim().toLowerCase();
    ticks.replaceChildren(...fields.filter((name) => name.toLowerCase().includes(wanted)).map(tickBox));
    groupFocus(ticks, "input");
  }

  function show(page) {
    node.hidden = !page.options && !page.fields?.length;
    if (node.hidden) return;
    const kind = JSON.stringify(page.kind);
    ticked = tickedByKind.get(kind) ?? new Set();
    tickedByKind.set(kind, ticked);
    path = page.path;
    fields = [...new Set([...page.fields, ...ticked])];
    advice.textContent = fields.length ? "Tick the fields that the model needs." : "";
    filter.hidden = fields.length <= FIELDS_WITHOUT_FILTER;
    showTicks();
    // A reply that is still on its way is for the last path, and must not have the last word.
    if (ticked.size || text.ariaBusy === "true") refresh();
    else showText({ html: page.options });
  }

  filter.placeholder = filter.ariaLabel;
  filter.oninput = showTicks;
  return { node, show };
}
