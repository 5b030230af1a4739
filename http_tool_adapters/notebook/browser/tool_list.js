// A toolkit's list, with its search and filters, and under it the form of the chosen tool.

function catalogueView(ask, { size, tags, methods, first }) {
  const query = element("input", { type: "search", ariaLabel: "Search", className: "hta-grow" });
  const tag = filterMenu("Tag", "All tags", tags);
  const method = filterMenu("Method", "All methods", methods);
  const count = element("span", { className: "hta-aside hta-count" });
  const list = box("hta-list");
  const chosen = box("hta-chosen");
  let start = 0;
  let chosenName = null;

  const find = following(
    list,
    () => ask("find", { query: query.value, tag: tag.value, method: method.value, start }),
    show,
  );
  const loadForm = following(
    chosen,
    () => ask("form", { name: chosenName }),
    (form) => chosen.replaceChildren(form.error ? box("hta-error", form.error) : formView(ask, form)),
  );
  const more = button("Show more", () => {
    start = list.childElementCount - 1;
    find();
  });

  function show({ total, rows, error }) {
    if (error) return list.replaceChildren(box("hta-error", error));
    more.remove();
    if (start === 0) list.replaceChildren();
    list.append(...rows.map(row));
    if (list.childElementCount < total) list.append(more);
    if (total === 0) list.append(box("hta-aside", "Nothing matches."));
    count.textContent = `${total.toLocaleString("en")} of ${size.toLocaleString("en")}`;
  }

  function row({ name, method, safe, about }) {
    const node = button("", () => choose(name));
    const label = [method, !safe && "write"].filter(Boolean).join(" · ");
    node.append(
      element("b", {}, name),
      element("span", { className: safe ? "hta-aside" : "hta-badge" }, label),
      element("span", { className: "hta-aside" }, about),
    );
    return Object.assign(node, { name, ariaPressed: String(name === chosenName) });
  }

  function choose(name) {
    if (name === chosenName) return;
    chosenName = name;
    for (const node of list.querySelectorAll("[name]")) node.ariaPressed = String(node.name === name);
    // While the kernel is busy, the last tool's Send must not stand under this one's name.
    chosen.replaceChildren(box("hta-aside", "Waiting for the kernel…"));
    loadForm();
  }

  query.placeholder = "Search, such as: cancel an order";
  query.oninput = tag.onchange = method.onchange = () => {
    start = 0;
    more.remove();
    find();
  };
  show(first);
  return box("", box("hta-row", query, tag, method, count), list, chosen);
}

function filterMenu(label, all, values) {
  const choices = [["", all], ...values.map((value) => [value, value])];
  return Object.assign(menu(label, choices), { hidden: values.length === 0 });
}
