/** Read-only documents: the sides of a diff, logs and reports. */

import * as vscode from "vscode";

const SCHEME = "reox";

export class Documents implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  private readonly texts = new Map<string, string>();
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);

  /** The end of `path` is the tab's name and picks the language. `version` tells namesakes apart. */
  put(path: string, text: string, version = ""): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${path.replace(/^\/+/, "")}`, query: version });
    this.texts.set(uri.toString(), text);
    this.changed.fire(uri);
    return uri;
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.toString()) ?? "This was shown before the window was reloaded. Open it again.";
  }

  dispose(): void {
    this.registration.dispose();
    this.changed.dispose();
  }
}
