/** Answers what the server sends. */

import { ShowMessageNotification, ShowMessageRequest } from "vscode-languageclient/node";
import { askGoal } from "./commands/idiomize";
import { applyEdit } from "./delivery/applyEdit";
import { ask, report } from "./notices";
import * as protocol from "./protocol";
import { showDiff } from "./runs/viewer";
import type { Client } from "./server/client";
import type { Surfaces } from "./surfaces";

export function listen(client: Client, { log, status, documents, previews, runs }: Surfaces): void {
  // The library's own handlers would turn links in quoted code into buttons.
  client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
    log.info(message);
    void ask(type, message, []);
  });
  client.onRequest(
    ShowMessageRequest.type,
    async ({ type, message, actions }) => (await ask(type, message, actions ?? [])) ?? null,
  );

  client.onNotification(protocol.status, (activity) => {
    status.showActivity(activity);
    if (activity.jobs === 0) {
      previews.closeAll();
    }
  });
  client.onNotification(protocol.runsChanged, () => {
    runs.refresh();
  });
  client.onNotification(protocol.showAttempt, (attempt) => showDiff(documents, attempt).catch(report));
  client.onRequest(protocol.askGoal, ({ prompt }, token) => askGoal(client, prompt, token));
  client.onRequest(protocol.preview, (preview, token) => previews.ask(preview, token));
  client.onRequest(protocol.applyEdit, (edit) => applyEdit(client, edit));
}
