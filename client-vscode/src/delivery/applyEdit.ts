/** Applies an edit whole, and only to the texts that it was verified on. */

import * as vscode from "vscode";
import type { EditOutcome, GuardedEdit } from "../protocol";
import type { Client } from "../server/client";
import { savedText } from "../texts";

interface Target {
  uri: vscode.Uri;
  expected: string;
  saved: string | null;
  document: vscode.TextDocument | undefined;
}

export async function applyEdit(client: Client, request: GuardedEdit): Promise<EditOutcome> {
  const edit = await client.protocol2CodeConverter.asWorkspaceEdit(request.edit);
  const targets = await Promise.all(request.expected.map(({ uri, text }) => targetOf(uri, text)));
  // Nothing is awaited from the check to the edit, and VS Code refuses an edit that typing overtakes.
  if (!targets.every(isAsExpected)) {
    return { applied: false, stale: true };
  }
  if (!(await vscode.workspace.applyEdit(edit, { isRefactoring: true }))) {
    return { applied: false, stale: !targets.every(isAsExpected) };
  }
  if (request.save) {
    for (const { uri } of targets) {
      await (await vscode.workspace.openTextDocument(uri)).save();
    }
  }
  return { applied: true, stale: false };
}

async function targetOf(address: string, expected: string): Promise<Target> {
  const uri = vscode.Uri.parse(address);
  // The edit goes to VS Code's copy of the file, so that copy is loaded now, where it can be checked.
  const document = await vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
  return { uri, expected, document, saved: await savedText(uri) };
}

/** VS Code's copy of an unchanged file can lag behind the disk, so then both have to match. */
function isAsExpected({ expected, saved, document }: Target): boolean {
  const texts = document?.isDirty ? [document.getText()] : [saved ?? "", document?.getText() ?? ""];
  return texts.every((text) => normalized(text) === normalized(expected));
}

function normalized(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}
