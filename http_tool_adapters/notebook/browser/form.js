// A tool's form. The click itself carries the values, so what is sent is what the form showed.

// Jupyter's server drops the connection on a message of over 10 MiB.
const MAX_MESSAGE_BYTES = 10_000_000;
const TOO_LARGE = "Nothing was sent: a form carries at most 10 MB. Pass more to call().";
const FILE_GONE = "Nothing was sent: a file has changed or is gone. Choose it again.";
const OUTDATED = "This result belongs to other arguments than the form now shows.";
const MAY_HAVE_ARRIVED = "The write may have arrived; check before you send it again.";

function formView(ask, { name, heading, safe, fields: specs, firstType }) {
  const fields = fieldList(specs);
  const preview = element("pre", { className: "hta-preview" });
  const status = element("span", { className: "hta-aside", role: "status" });
  const outdated = element("div", { className: "hta-outdated", hidden: true }, OUTDATED);
  const outcome = box("hta-outcome");
  const send = button(safe ? "Send" : "Send write", onSend);
  const inputs = box("", fields.node, box("hta-row", send, status));
  const aside = box("", preview, firstType && typeBrowser(ask, name, firstType));
  const node = box("hta-form", markup(heading), box("hta-halves", inputs, aside), outdated, outcome);
  let sentEntries = null;

  function read() {
    const files = [];
    return { entries: fields.read(files), files };
  }

  async function submit(what, { entries, files }, onStart) {
    if (new Blob([JSON.stringify(entries), ...files]).size > MAX_MESSAGE_BYTES) {
      return { error: TOO_LARGE };
    }
    const buffers = await Promise.all(files.map((file) => file.arrayBuffer())).catch(() => null);
    return buffers ? ask(what, { name, entries }, { buffers, onStart }) : { error: FILE_GONE };
  }

  function markOutcome() {
    outdated.hidden = sentEntries === null || sentEntries === JSON.stringify(read().entries);
  }

  const refreshPreview = following(
    preview,
    () => submit("preview", read()),
    ({ text, error }) => {
      preview.textContent = error ?? text;
      preview.classList.toggle("hta-error", error !== undefined);
    },
  );

  async function onSend(event) {
    // A quick service can answer between the two clicks of a double click.
    if (event.detail > 1) return;
    const values = read();
    send.ariaDisabled = "true";
    sentEntries = null;
    markOutcome();
    outcome.replaceChildren();
    status.textContent = WAITING;
    const reply = await submit("send", values, () => (status.textContent = "Sending…"));
    if (reply.error === KERNEL_GONE && !safe && status.textContent !== WAITING) {
      reply.error += ` ${MAY_HAVE_ARRIVED}`;
    }
    outcome.append(resultView(ask, reply));
    if (!safe && !node.isConnected) reportWrite(name, reply);
    status.textContent = "";
    send.ariaDisabled = "false";
    sentEntries = JSON.stringify(values.entries);
    markOutcome();
  }

  send.className = safe ? "hta-send" : "hta-send hta-write";
  send.onkeydown = (event) => void (event.repeat && event.preventDefault());
  fields.node.oninput = fields.node.onchange = () => {
    markOutcome();
    refreshPreview();
  };
  refreshPreview();
  return node;
}

// Shows the outcome of a write whose form has left the page, in a corner that is always in view.
function reportWrite(name, { brief, html, error }) {
  const title = element("b", { className: "hta-grow" }, `Outcome of the write ${name}`);
  const dismiss = button("Dismiss", () => notice.remove());
  const inside = replyView({ html: brief ?? html, error });
  const notice = keepKeys(box("hta hta-notice", box("hta-row", title, dismiss), inside));
  notice.role = "alert";
  const corner = document.querySelector(".hta-corner") ?? box("hta-corner");
  document.body.appendChild(corner).append(notice);
}

// Shows one GraphQL type at a time, to help with writing a selection.
function typeBrowser(ask, name, firstType) {
  const input = element("input", { ariaLabel: "GraphQL type", className: "hta-mono hta-grow" });
  const text = box("hta-type");
  const load = following(
    text,
    () => ask("type", { name, type: input.value.trim() || firstType }),
    (reply) => text.replaceChildren(linkPaths(replyView(reply), follow)),
  );

  function follow(type) {
    input.value = type;
    input.focus();
    load();
  }

  input.value = input.placeholder = firstType;
  input.oninput = load;
  load();
  return box("hta-browser", box("hta-row", element("b", {}, "Fields of"), input), text);
}
