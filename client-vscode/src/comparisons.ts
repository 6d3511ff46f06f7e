import * as vscode from "vscode";
import type { Documents } from "./documents";

export interface Comparison {
  name: string;
  old: string;
  new: string;
}

/**
 * In the multi-file diff editor, which folds what is unchanged. The plain one can open far from the change.
 * `id` tells comparisons apart.
 */
export async function showComparisons(
  documents: Documents,
  title: string,
  id: string,
  files: Comparison[],
): Promise<void> {
  const rows = files.map((file) => {
    const changed = documents.put(file.name, file.new, `${id}/new`);
    return [changed, documents.put(file.name, file.old, `${id}/old`), changed];
  });
  await vscode.commands.executeCommand("vscode.changes", title, rows);
}
