/** What a click on the status bar item offers. */

import * as vscode from "vscode";
import type { StatusBar } from "../statusBar";

export async function showMenu({ isBusy, isRunning }: StatusBar): Promise<void> {
  const canRun = isRunning && vscode.workspace.isTrusted;
  const inRust = vscode.window.activeTextEditor?.document.languageId === "rust";
  const entries: [isOffered: boolean, label: string, ...command: [string, ...string[]]][] = [
    [isBusy, "$(stop-circle) Cancel", "reox.cancelJobs"],
    [!vscode.workspace.isTrusted, "$(shield) Manage Workspace Trust", "workbench.trust.manage"],
    [canRun && inRust, "$(file) Idiomize File", "reox.idiomizeFile"],
    [canRun, "$(files) Idiomize Workspace", "reox.idiomizeFolders"],
    [isRunning, "$(history) Open Last Run", "reox.openLastRun"],
    [canRun, "$(pulse) Run Doctor", "reox.doctor"],
    [true, "$(debug-restart) Restart Server", "reox.restart"],
    [!isRunning, "$(desktop-download) Install Server", "reox.installServer"],
    [true, "$(output) Show Output", "reox.showOutput"],
    [true, "$(gear) Open Settings", "workbench.action.openSettings", "@ext:reox.reox"],
  ];
  const items = entries
    .filter(([isOffered]) => isOffered)
    .map(([, label, ...command]) => ({ label, command }));
  const chosen = await vscode.window.showQuickPick(items, { title: "reox" });
  if (chosen) {
    await vscode.commands.executeCommand(...chosen.command);
  }
}
