// A tool's form. The click itself carries the values, so what is sent is what the form showed.

// Jupyter's server drops the connection on a message of over 10 MiB.
const MAX_MESSAGE_BYTES = 10_000_000;
const TOO_LARGE = "Nothing was sent: a form carries at most 10 MB. Pass more to call().";
const OUTDATED = "This result belongs to other arguments than the form now shows.";
const MAY_HAVE_ARRIVED = "The write may have arrived; check before you send it again.";

function formView(ask, { name, heading, safe, fields: specs }) {
  const fields = fieldList(specs);
  const preview = element("pre", { className: "hta-preview" });
  const status = element("span", { className: "hta-aside", role: "status" });
  const outdated = element("div", { className: "hta-outdated", hidden: true }, OUTDATED);
  const outcome = box("hta-outcome");
  const send = button(safe ? "Send" : "Send write", onSend);
  let sentEntries = null;

  function read() {
    const files = [];
    return { entries: fields.read(files), files };
  }

  function markOutcome() {
    outdated.hidden = sentEntries === null || sentEntries === JSON.stringify(read().entries);
  }

  const refreshPreview = following(
    preview,
    async () => {
      const { entries, files } = read();
      if (isTooLarge(entries, files)) return { error: TOO_LARGE };
      return ask("preview", { name, entries, files: files.length });
    },
    ({ text, error }) => {
      preview.textContent = error ?? text;
      preview.classList.toggle("hta-error", error !== undefined);
    },
  );

  async function onSend(event) {
    // A quick service can answer between the two clicks of a double click.
    if (event.detail > 1) return;
    const { entries, files } = read();
    send.disabled = true;
    sentEntries = null;
    markOutcome();
    outcome.replaceChildren();
    status.textContent = "Waiting for the kernel…";
    outcome.append(resultView(ask, await deliver(entries, files)));
    status.textContent = "";
    send.disabled = false;
    sentEntries = JSON.stringify(entries);
    markOutcome();
  }

  async function deliver(entries, files) {
    if (isTooLarge(entries, files)) return { error: TOO_LARGE };
    let buffers;
    try {
      buffers = await Promise.all(files.map((file) => file.arrayBuffer()));
    } catch {
      return { error: "Nothing was sent: a file has changed or is gone. Choose it again." };
    }
    let hasStarted = false;
    function onStart() {
      hasStarted = true;
      status.textContent = "Sending…";
    }
    const reply = await ask("send", { name, entries }, { buffers, onStart });
    const isInDoubt = reply.error && hasStarted && !safe;
    return isInDoubt ? { error: `${reply.error} ${MAY_HAVE_ARRIVED}` } : reply;
  }

  send.className = safe ? "hta-send" : "hta-send hta-write";
  send.onkeydown = (event) => void (event.repeat && event.preventDefault());
  fields.node.oninput = fields.node.onchange = () => {
    markOutcome();
    refreshPreview();
  };
  refreshPreview();
  const inputs = box("", fields.node, box("hta-row", send, status));
  return box("hta-form", markup(heading), box("hta-halves", inputs, preview), outdated, outcome);
}

function isTooLarge(entries, files) {
  return new Blob([JSON.stringify(entries), ...files]).size > MAX_MESSAGE_BYTES;
}
