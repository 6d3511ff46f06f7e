import { parsePatch, type StructuredPatchHunk } from "diff";
import { element } from "./elements";

const KINDS: Record<string, string> = { "+": "added", "-": "removed", " ": "context" };

export function diffElement(diff: string): HTMLElement {
  const patches = parsePatch(diff);
  const parts = patches.flatMap((patch) => [
    ...(patches.length > 1 ? [element("div", "file", patch.newFileName?.replace(/^b\//, "") ?? "")] : []),
    ...patch.hunks.map(hunkElement),
  ]);
  return element("div", "diff", ...parts);
}

function hunkElement(hunk: StructuredPatchHunk): HTMLElement {
  const made = element("div", "hunk");
  let oldLine = hunk.oldStart;
  for (const line of hunk.lines) {
    const sign = line.charAt(0);
    const kind = KINDS[sign];
    if (kind !== undefined) {
      const number = element("span", "number", kind === "added" ? "" : String(oldLine++));
      made.append(element("div", kind, number, element("span", "sign", sign), line.slice(1).trimEnd()));
    }
  }
  return made;
}
