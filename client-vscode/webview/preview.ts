/** The preview's page. */

import { diffElement } from "./diff";
import { button, checkbox, element } from "./elements";
import type { Gesture, ShownPreview, ShownRewrite } from "./messages";

declare function acquireVsCodeApi(): { postMessage(gesture: Gesture): void };

const extension = acquireVsCodeApi();

function sending(gesture: Gesture): () => void {
  return () => {
    extension.postMessage(gesture);
  };
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function card(rewrite: ShownRewrite, index: number, box: HTMLInputElement): HTMLElement {
  const heading = element(
    "div",
    "heading",
    element("label", "", box, rewrite.title),
    button("link", rewrite.place, sending({ kind: "goTo", index })),
    element("span", `verdict ${rewrite.verdict}`, rewrite.verdictWords),
  );
  const reason = rewrite.reason ? [element("p", "reason", rewrite.reason)] : [];
  return element("section", "rewrite", heading, ...reason, diffElement(rewrite.diff));
}

function draw({ title, warning, fileCount, rewrites }: ShownPreview): void {
  const rows = rewrites.map((rewrite) => ({ rewrite, box: checkbox() }));
  const picked = () => rows.flatMap(({ box }, index) => (box.checked ? [index] : []));
  const all = checkbox();
  const note = element("span", "note");
  const apply = button("primary", "", () => {
    extension.postMessage({ kind: "apply", picked: picked() });
  });

  const update = () => {
    const count = picked().length;
    const isSubset = count > 0 && count < rows.length;
    all.checked = count === rows.length;
    all.indeterminate = isSubset;
    apply.disabled = count === 0;
    apply.textContent = isSubset ? `Apply ${count} of ${rows.length}` : warning ? "Apply Anyway" : "Apply";
    note.textContent = isSubset ? "Those that you picked are verified again by themselves first." : "";
  };
  all.addEventListener("change", () => {
    for (const { box } of rows) {
      box.checked = all.checked;
    }
  });
  document.body.addEventListener("change", update);
  update();

  const header = element("header", "", element("h1", "", title));
  if (warning) {
    header.append(Object.assign(element("p", "warning", warning), { role: "alert" }));
  }
  const total = `${counted(rows.length, "rewrite")} in ${counted(fileCount, "file")}`;
  header.append(
    element(
      "div",
      "bar",
      apply,
      button("", "Discard", sending({ kind: "discard" })),
      button("", "Open in Diff Editor", sending({ kind: "compare" })),
      ...(rows.length > 1 ? [element("label", "", all, total)] : []),
      note,
    ),
  );
  const cards = rows.map(({ rewrite, box }, index) => card(rewrite, index, box));
  document.body.replaceChildren(header, element("main", "", ...cards));
}

window.addEventListener("message", (event: MessageEvent<ShownPreview>) => {
  draw(event.data);
});
extension.postMessage({ kind: "ready" });
