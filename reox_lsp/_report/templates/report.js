"use strict";

const form = document.getElementById("filters");
const more = document.getElementById("more");
const rows = [...document.querySelectorAll(".rewrite")];
// Laying out thousands of rows at once would hold up typing.
const pageSize = Number(document.getElementById("list")?.dataset.pageSize);
const searchTexts = new Map();
let limit = pageSize;
let matching = rows;
let isUnfolded = false;

function searchText(row) {
  if (!searchTexts.has(row)) {
    // Without the gates, whose names are in every row.
    const parts = [...row.querySelectorAll("summary, .body > :not(.gates)")];
    searchTexts.set(row, parts.map((part) => part.textContent).join("\n").toLowerCase());
  }
  return searchTexts.get(row);
}

function filter() {
  const fields = form.elements;
  const words = fields.text.value.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = [...form.querySelectorAll("select")].filter((select) => select.value);
  const listed = rows.filter((row) => fields.overtaken.checked || !("overtaken" in row.dataset));
  matching = listed.filter(
    (row) =>
      chosen.every((select) => row.dataset[select.name] === select.value) &&
      words.every((word) => searchText(row).includes(word)),
  );
  const part = matching.length < listed.length ? `${grouped(matching.length)} of ` : "";
  const noun = listed.length === 1 ? "rewrite" : "rewrites";
  document.getElementById("count").value = `${part}${grouped(listed.length)} ${noun}`;
  showFirst(pageSize);
}

function showFirst(count) {
  limit = count;
  const shown = new Set(matching.slice(0, limit));
  for (const row of rows) {
    if (row.hidden === shown.has(row)) {
      row.hidden = !row.hidden;
      row.open = isUnfolded && !row.hidden;
    }
  }
  const left = matching.length - shown.size;
  more.hidden = left === 0;
  more.textContent = left > pageSize ? `Show ${pageSize} more of ${grouped(left)}` : `Show the last ${left}`;
}

function showMore() {
  const next = matching[limit];
  showFirst(limit + pageSize);
  next.firstElementChild.focus();
}

function toggleAll(event) {
  isUnfolded = !isUnfolded;
  event.target.textContent = isUnfolded ? "Close all" : "Open all";
  for (const row of matching.slice(0, limit)) row.open = isUnfolded;
}

function followLink() {
  const target = document.getElementById(location.hash.slice(1));
  if (!(target instanceof HTMLDetailsElement)) return;
  if (target.hidden) {
    form.reset();
    form.elements.overtaken.checked = "overtaken" in target.dataset;
    filter();
    showFirst(Math.max(pageSize, matching.indexOf(target) + 1));
  }
  target.open = true;
  target.scrollIntoView();
  target.firstElementChild.focus();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("[type=search], select")) return;
  if (event.key === "/") {
    form.elements.text.select();
    event.preventDefault();
  } else if (event.key === "j" || event.key === "k") {
    const at = matching.indexOf(event.target.closest(".rewrite"));
    const next = at < 0 ? 0 : at + (event.key === "j" ? 1 : -1);
    if (next === limit && matching[next]) showMore();
    else matching[next]?.firstElementChild.focus();
  }
}

function grouped(count) {
  return count.toLocaleString("en");
}

if (form) {
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    matching[0]?.firstElementChild.focus();
  });
  document.getElementById("clear").addEventListener("click", () => {
    form.reset();
    filter();
  });
  document.getElementById("unfold").addEventListener("click", toggleAll);
  more.addEventListener("click", showMore);
  document.addEventListener("keydown", onKey);
  filter();
}
addEventListener("hashchange", followLink);
followLink();
