import * as vscode from "vscode";
import type { Documents } from "./documents";

export interface Comparison {
  name: string;
  old: string;
  new: string;
}

/** In the diff editor, or for several files in the multi-file one. `id` tells comparisons apart. */
export async function showComparisons(
  documents: Documents,
  title: string,
  id: string,
  files: Comparison[],
): Promise<void> {
  const sidesOf = (file: Comparison) =>
    [
      documents.put(file.name, file.old, `${id}/old`),
      documents.put(file.name, file.new, `${id}/new`),
    ] as const;
  const [first, second] = files;
  if (first && !second) {
    await vscode.commands.executeCommand("vscode.diff", ...sidesOf(first), title);
  } else {
    const rows = files.map(sidesOf).map(([old, changed]) => [changed, old, changed]);
    await vscode.commands.executeCommand("vscode.changes", title, rows);
  }
}
