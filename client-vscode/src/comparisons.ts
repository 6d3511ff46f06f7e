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
    await vscode.commands.executeCommand("vscode.diff", ...sidesOf(first), title, {
      selection: firstChange(first),
    });
  } else {
    const rows = files.map(sidesOf).map(([old, changed]) => [changed, old, changed]);
    await vscode.commands.executeCommand("vscode.changes", title, rows);
  }
}

function firstChange(file: Comparison): vscode.Range {
  const old = file.old.split("\n");
  const index = file.new.split("\n").findIndex((text, line) => text !== old[line]);
  const start = new vscode.Position(Math.max(index, 0), 0);
  return new vscode.Range(start, start);
}
