/** One page for all of a job's rewrites, where the person picks those to apply. */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Gesture, ShownPreview } from "../../webview/messages";
import { showComparisons } from "../comparisons";
import type { Documents } from "../documents";
import { report } from "../notices";
import { goTo, placeWords } from "../places";
import type { Choice, Preview } from "../protocol";
import { verdictWords } from "../verdicts";

export class Previews implements vscode.Disposable {
  private readonly panels = new Set<vscode.WebviewPanel>();
  private readonly assets: vscode.Uri;

  constructor(
    extension: vscode.Uri,
    private readonly documents: Documents,
  ) {
    this.assets = vscode.Uri.joinPath(extension, "out", "webview");
  }

  /** Closing the page discards it. */
  ask(preview: Preview, cancellation: vscode.CancellationToken): Promise<Choice | null> {
    const panel = this.openPanel();
    let choice: Choice | null = null;
    const answer = async (gesture: Gesture) => {
      switch (gesture.kind) {
        case "ready":
          return panel.webview.postMessage(shown(preview));
        case "compare":
          return this.compare(preview);
        case "goTo": {
          const rewrite = preview.rewrites[gesture.index];
          return rewrite && goTo(rewrite);
        }
        case "apply":
          choice = { accepted: gesture.picked.flatMap((index) => preview.rewrites[index]?.id ?? []) };
          break;
        case "discard":
          break;
      }
      panel.dispose();
    };
    panel.webview.onDidReceiveMessage((gesture: Gesture) => answer(gesture).catch(report));
    cancellation.onCancellationRequested(() => {
      panel.dispose();
    });
    return new Promise((resolve) => {
      panel.onDidDispose(() => {
        this.panels.delete(panel);
        resolve(choice);
      });
    });
  }

  /** For when the server that asked is gone. */
  closeAll(): void {
    for (const panel of this.panels) {
      panel.dispose();
    }
  }

  dispose(): void {
    this.closeAll();
  }

  private openPanel(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      "reox.preview",
      "reox: Preview",
      vscode.ViewColumn.Active,
      {
        enableScripts: true,
        enableFindWidget: true,
        retainContextWhenHidden: true,
        localResourceRoots: [this.assets],
      },
    );
    const { webview } = panel;
    const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(this.assets, name)).toString();
    webview.html = `<!DOCTYPE html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy"
            content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}">
          <link rel="stylesheet" href="${asset("preview.css")}">
          <script defer src="${asset("preview.js")}"></script>
        </head>
        <body></body>
      </html>`;
    this.panels.add(panel);
    return panel;
  }

  private compare(preview: Preview): Promise<void> {
    const files = preview.files.map((file) => ({
      ...file,
      name: vscode.workspace.asRelativePath(vscode.Uri.parse(file.uri)),
    }));
    return showComparisons(this.documents, "reox: All Rewrites Together", randomUUID(), files);
  }
}

function shown({ title, warning, files, rewrites }: Preview): ShownPreview {
  return {
    title,
    warning,
    fileCount: files.length,
    rewrites: rewrites.map((rewrite) => ({
      title: rewrite.title,
      place: placeWords(rewrite),
      verdict: rewrite.verdict,
      verdictWords: verdictWords(rewrite),
      reason: rewrite.reason ?? "",
      diff: rewrite.diff,
    })),
  };
}
