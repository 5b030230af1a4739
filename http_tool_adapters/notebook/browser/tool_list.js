// A toolkit's list, with its search and filters, and under it the form of the chosen tool.

// In milliseconds. A search may cost a request to an embedding model, so it waits for a pause.
const TYPING_PAUSE = 150;

function toolListView(ask, { size, tags, methods, example, first }) {
  const query = element("input", { type: "search", ariaLabel: "Search", className: "hta-grow" });
  const tag = filterMenu("Tag", "All tags", tags);
  const method = filterMenu("Method", "All methods", methods);
  const count = element("span", { className: "hta-aside hta-count" });
  const list = box("hta-list");
  const chosen = box("hta-chosen");
  const forms = new Map(); // by name, each with its typed values and its result
  let start = 0;
  let chosenName = null;
  let timer;

  const find = following(
    list,
    () => ask("find", { query: query.value, tag: tag.value, method: method.value, start }),
    show,
  );
  const more = button("Show more", () => {
    start = list.childElementCount - 1;
    find();
  });

  function findAnew(delay) {
    start = 0;
    more.remove();
    list.ariaBusy = "true";
    count.textContent = "Searching…";
    clearTimeout(timer);
    timer = setTimeout(find, delay);
  }

  function show({ total, rows, start: from, error }) {
    if (error) return list.replaceChildren(box("hta-error", error));
    if (from !== start) return; // more rows of a search that has since been changed
    const added = rows.map(row);
    const hadFocus = document.activeElement === more;
    more.remove();
    if (start === 0) {
      list.replaceChildren();
      list.scrollTop = 0;
    }
    list.append(...added);
    if (list.childElementCount < total) list.append(more);
    if (total === 0) list.append(box("hta-aside", "Nothing matches."));
    groupFocus(list, "button");
    if (hadFocus) added[0]?.focus();
    count.textContent = `${total.toLocaleString("en")} of ${size.toLocaleString("en")}`;
  }

  function row({ name, method, path, safe, about }) {
    const node = button("", () => choose(name));
    const label = [method, !safe && "write"].filter(Boolean).join(" · ");
    node.append(
      element("b", {}, name),
      element("span", { className: safe ? "hta-aside" : "hta-badge" }, label),
      element("span", { className: "hta-mono" }, path),
      element("span", { className: "hta-aside" }, about),
    );
    return Object.assign(node, { name, ariaPressed: String(name === chosenName) });
  }

  async function choose(name) {
    if (name === chosenName) return;
    chosenName = name;
    for (const node of list.querySelectorAll("[name]")) node.ariaPressed = String(node.name === name);
    // While the kernel is busy, the last tool's Send must not stand under this one's name.
    chosen.replaceChildren(forms.get(name) ?? box("hta-aside", WAITING));
    if (forms.has(name)) return;
    const form = await ask("form", { name });
    if (!form.error && !forms.has(name)) forms.set(name, formView(ask, form));
    if (name === chosenName) chosen.replaceChildren(forms.get(name) ?? replyView(form));
  }

  query.placeholder = example ? `Search, such as: ${example}` : "Search";
  query.oninput = () => findAnew(TYPING_PAUSE);
  query.onkeydown = (event) => {
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    list.querySelector("button")?.focus();
  };
  tag.onchange = method.onchange = () => findAnew(0);
  show(first);
  return box("", box("hta-row", query, tag, method, count), list, chosen);
}

function filterMenu(label, all, values) {
  const choices = [["", all], ...values.map((value) => [value, value])];
  return Object.assign(menu(label, choices), { hidden: values.length === 0 });
}
