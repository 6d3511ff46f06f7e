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
  const sides = files.map((file) => {
    const changed = documents.put(file.name, file.new, `${id}/new`);
    return [changed, documents.put(file.name, file.old, `${id}/old`), changed] as const;
  });
  const [first, second] = sides;
  await (first && !second
    ? vscode.commands.executeCommand("vscode.diff", first[1], first[2], title)
    : vscode.commands.executeCommand("vscode.changes", title, sides));
}
