/** The ids differ from those of the server's commands, which the language client registers by itself. */

import * as vscode from "vscode";
import { clearApiKey, setApiKey } from "../apiKey";
import { report } from "../notices";
import { goTo } from "../places";
import * as protocol from "../protocol";
import type { AttemptItem, GoalItem, RunItem } from "../runs/items";
import { showDiff, showLog, showReport } from "../runs/viewer";
import type { Server } from "../server/server";
import type { Surfaces } from "../surfaces";
import { runDoctor } from "./doctor";
import { execute, idiomize, idiomizeWithGoal, idiomizeWorkspace } from "./idiomize";
import { showMenu } from "./menu";

export function registerCommands(
  server: Server,
  { log, status, documents, runs }: Surfaces,
  secrets: vscode.SecretStorage,
): vscode.Disposable[] {
  const runNamed = async (run: string) => (await server.client()).sendRequest(protocol.run, { run });
  const attemptOf = async ({ key }: AttemptItem) =>
    (await server.client()).sendRequest(protocol.attempt, key);

  const commands: Record<string, (item: never) => unknown> = {
    idiomizeSelection: async () => idiomize(await server.client(), "selection"),
    idiomizeFunction: async () => idiomize(await server.client(), "function"),
    idiomizeFile: async () => idiomize(await server.client(), "file"),
    idiomizeFolders: async () => idiomizeWorkspace(await server.client()),
    idiomizeWithGoal: async () => idiomizeWithGoal(await server.client()),
    cancelJobs: async () => execute(await server.client(), "reox.cancel"),
    doctor: async () => runDoctor(await server.client(), documents),
    openLastRun: async () => {
      const run = await runNamed("last");
      await showReport(documents, run);
      await runs.reveal(run);
    },
    openReport: async (item: RunItem) => showReport(documents, await runNamed(item.run)),
    openDiff: async (item: AttemptItem) => showDiff(documents, await attemptOf(item)),
    openLog: async (item: AttemptItem) => showLog(documents, await attemptOf(item)),
    goToCode: (item: GoalItem) => goTo(item.goal),
    setApiKey: () => setApiKey(secrets),
    clearApiKey: () => clearApiKey(secrets),
    showMenu: () => showMenu(status),
    refreshRuns: runs.refresh.bind(runs),
    restart: server.restart.bind(server),
    installServer: server.install.bind(server),
    showOutput: () => {
      log.show();
    },
  };
  return Object.entries(commands).map(([name, command]) =>
    vscode.commands.registerCommand(`reox.${name}`, async (item: unknown) => {
      try {
        await command(item as never);
      } catch (error) {
        if (!(error instanceof vscode.CancellationError)) {
          report(error);
        }
      }
    }),
  );
}
