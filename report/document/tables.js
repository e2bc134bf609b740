// Filters and sorts the rows of tables, and shows long ones a part at a time.
/* exported element */
"use strict";

// A site has navigation, and shows more rows by itself as the reader scrolls.
const ROWS_PER_PART = document.querySelector("nav") ? 50 : 200;
const byName = new Intl.Collator("en", { numeric: true }).compare;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// A button for all rows and one for each group, in the tone of the group's first cell.
function groupButtons(rows, choose) {
  const groups = [null, ...new Set(rows.map((row) => row.dataset.group).filter(Boolean))];
  const buttons = groups.map((group) => {
    const members = rows.filter((row) => !group || row.dataset.group === group);
    const className = (group && members[0].querySelector("td:first-child > span")?.className) || "";
    const onclick = ({ currentTarget }) => {
      for (const each of buttons) each.setAttribute("aria-pressed", each === currentTarget);
      choose(group);
    };
    return element("button", { className, onclick }, `${group ?? "all"} ${members.length}`);
  });
  for (const each of buttons) each.setAttribute("aria-pressed", each === buttons[0]);
  return buttons;
}

function enliven(table) {
  const rows = [...table.tBodies];
  const nameOf = new Map(rows.map((row) => [row, row.querySelector(".name")?.textContent ?? ""]));
  const orders = table.dataset.orders?.split("|") ?? [];
  const search = element("input", { type: "search", placeholder: "Filter by name, runtime…" });
  const order = element("select", {}, ...[...orders, "By name"].map((name) => new Option(name)));
  const more = element("button", { className: "more" });
  const none = element("p", { className: "muted" }, "No row matches.");
  let group = null;
  let limit = ROWS_PER_PART;

  function show(newLimit) {
    const words = search.value.toLowerCase().split(/\s+/);
    const key = `key${order.selectedIndex}`;
    const matching = rows.filter(
      (row) =>
        (!group || row.dataset.group === group) &&
        words.every((word) => nameOf.get(row).toLowerCase().includes(word)),
    );
    if (order.selectedIndex < orders.length) matching.sort((a, b) => a.dataset[key] - b.dataset[key]);
    else if (orders.length) matching.sort((a, b) => byName(nameOf.get(a), nameOf.get(b)));
    limit = newLimit;
    table.replaceChildren(table.tHead, ...matching.slice(0, limit));
    more.textContent = `Show more (${matching.length - limit} left)`;
    more.hidden = matching.length <= limit;
    none.hidden = matching.length > 0 || rows.length === 0;
  }

  search.className = "filter";
  order.className = "order";
  search.setAttribute("aria-label", "Filter");
  order.setAttribute("aria-label", "Order");
  search.oninput = order.onchange = () => show(ROWS_PER_PART);
  more.onclick = () => show(limit + ROWS_PER_PART);
  table.onclick = ({ target }) => {
    if (!target.closest("a, summary")) target.closest("tr")?.querySelector(".name summary")?.click();
  };
  table.parentElement.after(none, more);
  show(ROWS_PER_PART);
  if (orders.length === 0) return;

  const buttons = groupButtons(rows, (chosen) => {
    group = chosen;
    show(ROWS_PER_PART);
  });
  table.parentElement.before(element("div", { className: "controls" }, ...buttons, search, order));
  table.querySelector(".name details")?.setAttribute("open", "");
}

document.querySelectorAll("table").forEach(enliven);
