/** Reads files without opening them in the editor. */

import * as vscode from "vscode";

export function openDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
}

/** Null for a file that does not exist or cannot be read. */
export async function savedText(uri: vscode.Uri): Promise<string | null> {
  try {
    return new TextDecoder().decode(await vscode.workspace.fs.readFile(uri));
  } catch {
    return null;
  }
}

export async function currentText(uri: vscode.Uri): Promise<string | null> {
  return openDocument(uri)?.getText() ?? savedText(uri);
}
