// Requests to the kernel. Each gets exactly one reply, which is `{error}` if the kernel is gone.

const KERNEL_GONE = "The kernel is no longer there; run the cell again.";

function connect(model) {
  const waiting = new Map();
  let isGone = false;

  model.on("msg:custom", ({ id, started, reply }) => {
    const request = waiting.get(id);
    if (started) return request?.onStart?.();
    waiting.delete(id);
    request?.resolve(reply);
  });
  model.on("comm_live_update", () => {
    isGone = true;
    for (const request of waiting.values()) request.resolve({ error: KERNEL_GONE });
    waiting.clear();
  });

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
