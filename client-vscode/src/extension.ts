import * as vscode from "vscode";
import { registerCommands } from "./commands/register";
import { Previews } from "./delivery/preview";
import { Documents } from "./documents";
import { listen } from "./listen";
import { RunsView } from "./runs/view";
import { Server } from "./server/server";
import { StatusBar } from "./statusBar";
import type { Surfaces } from "./surfaces";

let activeServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("reox", { log: true });
  const server: Server = new Server(context, log, (client) => {
    listen(client, surfaces);
  });
  const documents = new Documents();
  const status = new StatusBar();
  const previews = new Previews(context.extensionUri, documents);
  const runs = new RunsView(() => server.client());
  const surfaces: Surfaces = { log, status, documents, previews, runs };

  context.subscriptions.push(
    status,
    documents,
    previews,
    runs,
    ...registerCommands(server, surfaces, context.secrets),
    server.onDidChangeState((state) => {
      status.showState(state);
      previews.closeAll();
      runs.refresh();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("reox.path")) {
        server.restart();
      } else if (change.affectsConfiguration("reox")) {
        server.sendSettings();
      }
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => {
      server.sendSettings();
      status.draw();
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => {
      runs.refresh();
    }),
    context.secrets.onDidChange(() => {
      server.sendSettings();
    }),
  );
  void vscode.commands.executeCommand("setContext", "reox.active", true);
  activeServer = server;
  server.restart();
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
