/** Opens a run's report, or an attempt's diff or log. */

import * as vscode from "vscode";
import { showComparisons } from "../comparisons";
import type { Documents } from "../documents";
import { shortened } from "../plainText";
import type { Attempt, Run } from "../protocol";
import { sidesOf } from "./sides";

const MOST_TITLE_CHARACTERS = 50;

export async function showReport(documents: Documents, run: Run): Promise<void> {
  await vscode.commands.executeCommand(
    "markdown.showPreview",
    documents.put(`run ${run.run}.md`, run.report),
  );
}

/** An attempt whose patch did not apply has no diff, and its log says why. */
export async function showDiff(documents: Documents, attempt: Attempt): Promise<void> {
  const files = await sidesOf(attempt.diff, attempt.uri);
  if (files.length === 0) {
    await showLog(documents, attempt);
    return;
  }
  const title = shortened(attempt.title, MOST_TITLE_CHARACTERS);
  await showComparisons(documents, title, `${attempt.run}/${attempt.number}`, files);
}

export async function showLog(documents: Documents, attempt: Attempt): Promise<void> {
  await vscode.window.showTextDocument(
    documents.put(`attempt ${attempt.number}.log`, attempt.log, attempt.run),
  );
}
