// Using the widget without a mouse.

const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, Home: -1e9, End: 1e9 };

// Keeps keys from the notebook, which would cancel Enter and take "d d" for "delete cell".
function keepKeys(node) {
  node.dataset.lmSuppressShortcuts = "true";
  node.onkeydown = (event) => void (event.key === "Escape" || event.stopPropagation());
  return node;
}

// Makes a container's items one stop for Tab, with arrow keys to move among them.
// Call it again when the items change.
function groupFocus(container, selector) {
  const items = () => [...container.querySelectorAll(selector)];
  function makeStop(stop) {
    for (const item of items()) item.tabIndex = item === stop ? 0 : -1;
  }
  makeStop(items()[0]);
  for (const item of items()) item.onfocus = () => makeStop(item);
  container.onkeydown = (event) => {
    const shown = items().filter((item) => item.checkVisibility());
    const position = shown.indexOf(event.target);
    if (position < 0 || !(event.key in STEPS) || event.defaultPrevented) return;
    event.preventDefault();
    shown[Math.max(0, Math.min(position + STEPS[event.key], shown.length - 1))].focus();
  };
}

// Makes the marked paths in the kernel's HTML into links. Left and Right fold a path's branch.
function linkPaths(container, open) {
  for (const path of container.querySelectorAll("[data-path]")) {
    const summary = path.closest("summary");
    if (summary) summary.tabIndex = -1;
    path.role = "link";
    path.style.userSelect = "auto";
    path.onclick = (event) => {
      event.preventDefault();
      open(path.textContent);
    };
    path.onkeydown = (event) => {
      if (event.key === "Enter") return path.onclick(event);
      if (!summary || !["ArrowLeft", "ArrowRight"].includes(event.key)) return;
      event.preventDefault();
      summary.parentElement.open = event.key === "ArrowRight";
    };
  }
  groupFocus(container, "[data-path]");
  return container;
}
