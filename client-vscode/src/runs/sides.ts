/** The two sides of an attempt, made from its unified diff. */

import { applyPatch, parsePatch, reversePatch, type StructuredPatch } from "diff";
import * as vscode from "vscode";
import type { Comparison } from "../comparisons";
import { currentText } from "../texts";

/** Whole files while the file at `uri` still fits either side, and otherwise only the hunks. */
export async function sidesOf(diff: string, uri: string): Promise<Comparison[]> {
  const file = vscode.Uri.parse(uri);
  const text = await currentText(file);
  return parsePatch(diff)
    .filter((patch) => patch.hunks.length > 0)
    .map((patch) => {
      const name = nameOf(patch);
      const whole = text && file.path.endsWith(`/${name}`) ? wholeSides(patch, text) : null;
      return { name, ...(whole ?? { old: excerpt(patch, "-"), new: excerpt(patch, "+") }) };
    });
}

function nameOf({ oldFileName, newFileName }: StructuredPatch): string {
  const name = newFileName === "/dev/null" ? oldFileName : newFileName;
  return name?.replace(/^[ab]\//, "") ?? "";
}

function wholeSides(patch: StructuredPatch, text: string): Omit<Comparison, "name"> | null {
  const patched = applyPatch(text, patch);
  if (patched !== false) {
    return { old: text, new: patched };
  }
  const unpatched = applyPatch(text, reversePatch(patch));
  return unpatched === false ? null : { old: unpatched, new: text };
}

function excerpt(patch: StructuredPatch, side: "-" | "+"): string {
  return patch.hunks
    .flatMap((hunk) => [
      `// ⋯ from line ${hunk.oldStart}, as the file was then`,
      ...hunk.lines
        .filter((line) => line.startsWith(" ") || line.startsWith(side))
        .map((line) => line.slice(1)),
    ])
    .join("\n");
}
