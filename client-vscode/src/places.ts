import * as vscode from "vscode";
import type { Place } from "./protocol";

export function placeWords({ uri, line }: Place): string {
  return `${vscode.workspace.asRelativePath(vscode.Uri.parse(uri))}:${line}`;
}

export async function goTo({ uri, line }: Place): Promise<void> {
  const start = new vscode.Position(Math.max(line - 1, 0), 0);
  await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection: new vscode.Range(start, start) });
}
