/** Answers what the server sends. */

import { ShowMessageNotification, ShowMessageRequest } from "vscode-languageclient/node";
import { askGoal } from "./commands/idiomize";
import { applyEdit } from "./delivery/applyEdit";
import { ask, report, SHOW_OUTPUT, tell } from "./notices";
import * as protocol from "./protocol";
import { showDiff } from "./runs/viewer";
import type { Client } from "./server/client";
import type { Surfaces } from "./surfaces";

const ONE_LINE_CHARACTERS = 55;

export function listen(client: Client, { log, status, documents, previews, runs }: Surfaces): void {
  // The run that the server's messages are about, while there is one.
  let run: string | undefined;

  // The library's own handlers would turn links in quoted code into buttons.
  client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
    log.info(message);
    // VS Code cuts a notification to one line unless it has a button.
    const fallback = message.length > ONE_LINE_CHARACTERS ? SHOW_OUTPUT : {};
    tell(type, message, run ? { "Open Run": ["reox.openReport", { run }] } : fallback);
  });
  client.onRequest(
    ShowMessageRequest.type,
    async ({ type, message, actions }) => (await ask(type, message, actions ?? [])) ?? null,
  );

  client.onNotification(protocol.status, (activity) => {
    status.showActivity(activity);
    run = activity.jobs > 0 ? run : undefined;
  });
  client.onNotification(protocol.runsChanged, (changed) => {
    run = status.isBusy ? changed.run : undefined;
    runs.refresh();
  });
  client.onNotification(protocol.showAttempt, (attempt) => showDiff(documents, attempt).catch(report));
  client.onRequest(protocol.askGoal, ({ prompt }, token) => askGoal(client, prompt, token));
  client.onRequest(protocol.preview, (preview, token) => previews.ask(preview, token));
  client.onRequest(protocol.applyEdit, (edit) => applyEdit(client, edit));
}
