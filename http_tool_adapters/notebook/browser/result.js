// A result: its overview, and under it any place of the body, a page at a time.

function resultView(ask, reply) {
  if (!reply.page) return replyView(reply);
  const askAbout = (what, given) => ask(what, { ...reply.source, ...given });
  const overview = box("");
  const browser = placeBrowser(askAbout, reply.page);
  const showOverview = ({ html }) => overview.replaceChildren(linkPaths(markup(html), browser.open));

  function showLonger(longer) {
    showOverview(longer);
    browser.reload(longer.page);
  }

  showOverview(reply);
  return box("", overview, reply.pages && pageReader(askAbout, reply.pages, showLonger), browser.node);
}

// Says how many of the service's pages were read, and reads more.
function pageReader(ask, first, onRead) {
  const extent = element("span", { className: "hta-grow", role: "status" });
  const buttons = [
    button("Read the next page", () => readOn(false)),
    button("Read all pages", () => readOn(true)),
  ];

  function show({ text, canReadOn }) {
    extent.textContent = text;
    for (const each of buttons) each.ariaDisabled = String(!canReadOn);
  }

  async function readOn(toTheEnd) {
    show({ text: "Reading…", canReadOn: false });
    const reply = await ask("readOn", { toTheEnd });
    if (reply.error) return show({ text: reply.error, canReadOn: true });
    show(reply.pages ?? { text: "That was the only page.", canReadOn: false });
    onRead(reply);
  }

  show(first);
  return box("hta-row hta-extent", extent, ...(first.canReadOn ? buttons : []));
}

function placeBrowser(ask, firstPage) {
  const input = element("input", { ariaLabel: "Path", className: "hta-mono hta-grow" });
  const position = element("span", { className: "hta-aside" });
  const content = box("hta-page");
  const options = optionsPicker(ask);
  const previous = button("Previous", () => turnTo(starts.slice(0, -1)));
  const next = button("Next", () => turnTo([...starts, nextStart]));
  let starts = [0]; // of this page and those before it
  let nextStart = null;
  let mainPath = firstPage.path;

  const request = () => ask("page", { path: input.value, start: starts.at(-1) });
  const load = following(content, request, show);

  function turnTo(pages) {
    starts = pages;
    previous.ariaDisabled = next.ariaDisabled = "true";
    load();
  }

  function open(path) {
    input.value = path;
    turnTo([0]);
  }

  // For a body that has grown. Joining pages may have moved its rows.
  function reload({ path }) {
    if (input.value === mainPath) input.value = path;
    mainPath = path;
    turnTo(starts);
  }

  function show(page) {
    nextStart = page.next ?? null;
    previous.ariaDisabled = String(starts.length < 2);
    next.ariaDisabled = String(nextStart === null);
    previous.hidden = next.hidden = starts.length < 2 && nextStart === null;
    position.textContent = page.position ?? "";
    content.replaceChildren(replyView(page));
    options.show(page);
  }

  input.value = mainPath;
  input.oninput = () => turnTo([0]);
  show(firstPage);
  const bar = box("hta-row", element("b", {}, "Path"), input, position, previous, next);
  return { node: box("hta-browser", bar, content, options.node), open, reload };
}
