// A result: its overview, and under it any place of the body, a page at a time.

function resultView(ask, { html, page, resultId, error }) {
  if (error) return box("hta-error", error);
  const overview = markup(html);
  if (!page) return overview;
  const browser = placeBrowser(ask, resultId, page);
  overview.onclick = (event) => {
    const path = event.target.closest("[data-path]");
    if (!path) return;
    event.preventDefault();
    browser.open(path.textContent);
  };
  return box("", overview, browser.node);
}

function placeBrowser(ask, resultId, firstPage) {
  const input = element("input", { ariaLabel: "Path", className: "hta-mono hta-grow" });
  const position = element("span", { className: "hta-aside" });
  const content = box("hta-page");
  const options = box("hta-options");
  let path = firstPage.path;
  let starts = [0]; // of this page and those before it
  let nextStart = null;
  let optionsPath = null;

  const load = following(content, () => ask("page", { resultId, path, start: starts.at(-1) }), show);
  const previous = button("Previous", () => turnTo(starts.slice(0, -1)));
  const next = button("Next", () => turnTo([...starts, nextStart]));

  function turnTo(pages) {
    starts = pages;
    previous.disabled = next.disabled = true;
    load();
  }

  function open(wanted) {
    path = input.value = wanted;
    turnTo([0]);
  }

  function show(page) {
    nextStart = page.next ?? null;
    previous.disabled = starts.length < 2;
    next.disabled = nextStart === null;
    previous.hidden = next.hidden = previous.disabled && next.disabled;
    position.textContent = page.position ?? "";
    content.replaceChildren(page.error ? box("hta-error", page.error) : markup(page.html));
    if (page.path !== optionsPath) {
      options.replaceChildren(page.error ? "" : optionsPicker(ask, resultId, page));
    }
    optionsPath = page.path;
  }

  input.value = path;
  input.oninput = () => open(input.value);
  show(firstPage);
  const bar = box("hta-row", element("b", {}, "Path"), input, position, previous, next);
  return { node: box("hta-browser", bar, content, options), open };
}

function optionsPicker(ask, resultId, { path, fields, options }) {
  const text = markup(options);
  const ticks = fields.map((value) => element("input", { type: "checkbox", value }));
  const ticked = () => ticks.filter((tick) => tick.checked).map((tick) => tick.value);
  const refresh = following(
    text,
    () => ask("options", { resultId, path, fields: ticked() }),
    (reply) => text.replaceChildren(reply.error ?? markup(reply.html)),
  );
  const labels = ticks.map((tick) => element("label", { onchange: refresh }, tick, tick.value));
  if (!options && !fields.length) return "";
  const title = box("hta-row", element("b", {}, "Options to paste"));
  if (fields.length) title.append(box("hta-aside", "Tick the fields that the model needs."));
  return box("", title, box("hta-row hta-ticks hta-mono", ...labels), text);
}
