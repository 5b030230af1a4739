// Requests to the kernel. Each gets exactly one reply, which is `{error}` if the kernel is gone.

const KERNEL_GONE = "The kernel is gone; run the cell again.";
const WAITING = "Waiting for the kernel…";

// Returns `ask`, or null if the widget was restored from a file and never had a kernel.
// It serves all of a widget's views and outlives them, since a reply may come after a cell's rerun.
async function connect(model) {
  const waiting = new Map();
  let isGone = false;

  function giveUp() {
    isGone = true;
    for (const request of waiting.values()) request.resolve({ error: KERNEL_GONE });
    waiting.clear();
  }

  model.on("msg:custom", ({ id, started, reply }) => {
    const request = waiting.get(id);
    if (started) return request?.onStart?.();
    waiting.delete(id);
    request?.resolve(reply);
  });
  // A widget is told of a restart, but of a shutdown only JupyterLab's own connection knows.
  model.on("comm_live_update", giveUp);
  model.widget_manager?.kernel?.disposed?.connect(giveUp);

  const whole = await model.widget_manager?.get_model?.(model.get("_opening").id);
  if (whole?.comm_live === false) return null;
  return function ask(what, given, { buffers = [], onStart } = {}) {
    if (isGone) return Promise.resolve({ error: KERNEL_GONE });
    return new Promise((resolve) => {
      const id = uniqueId();
      waiting.set(id, { resolve, onStart });
      model.send({ id, ask: what, with: given }, undefined, buffers);
    });
  };
}

// For a pane that follows typing: one request at a time, and only the last reply is shown.
// Until then the pane is marked as behind.
function following(pane, request, show) {
  let isAsking = false;
  let isBehind = false;
  return async function refresh() {
    isBehind = true;
    pane.ariaBusy = "true";
    if (isAsking) return;
    isAsking = true;
    let reply;
    while (isBehind) {
      isBehind = false;
      reply = await request();
    }
    isAsking = false;
    pane.ariaBusy = "false";
    show(reply);
  };
}
