/** The palette's ways to start a job. Code goes only to a model whose name the person has just seen. */

import * as vscode from "vscode";
import { CodeActionRequest, ExecuteCommandRequest } from "vscode-languageclient/node";
import { Problem } from "../notices";
import { withoutIcons, withoutLinks } from "../plainText";
import * as protocol from "../protocol";
import type { Client } from "../server/client";

export type Scope = "selection" | "function" | "file";

export async function execute(client: Client, command: string, ...args: unknown[]): Promise<void> {
  await client.sendRequest(ExecuteCommandRequest.type, { command, arguments: args });
}

export function requireTrust(): void {
  if (!vscode.workspace.isTrusted) {
    throw new Problem(
      "this builds and runs the workspace's code, so you have to trust the workspace first.",
      {
        "Manage Trust": ["workbench.trust.manage"],
      },
    );
  }
}

export async function idiomize(client: Client, scope: Scope): Promise<void> {
  requireTrust();
  const editor = rustEditor();
  if (scope === "selection" && editor.selection.isEmpty) {
    throw new Problem("nothing is selected. Select some code, or idiomize the function or the file.");
  }
  const uri = client.code2ProtocolConverter.asUri(editor.document.uri);
  const model = await pickModel(client, `Idiomize ${scope}`);
  if (model !== undefined) {
    const range = scope === "file" ? {} : { range: client.code2ProtocolConverter.asRange(editor.selection) };
    await execute(client, "reox.idiomize", {
      uri,
      model,
      ...range,
      ...(scope === "function" ? { scope } : {}),
    });
  }
}

export async function idiomizeWorkspace(client: Client): Promise<void> {
  requireTrust();
  const model = await pickModel(client, "Idiomize workspace");
  if (model !== undefined) {
    await execute(client, "reox.idiomizeWorkspace", { model });
  }
}

/** As the code action does, which knows the narrowest place: the selection, the function or the file. */
export async function idiomizeWithGoal(client: Client): Promise<void> {
  requireTrust();
  const { document, selection } = rustEditor();
  const actions = await client.sendRequest(CodeActionRequest.type, {
    textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
    range: client.code2ProtocolConverter.asRange(selection),
    context: { diagnostics: [] },
  });
  const target = (actions ?? [])
    .map(({ command }) =>
      typeof command === "object" ? (command.arguments?.[0] as protocol.Table) : undefined,
    )
    .find((each) => each?.["askGoal"]);
  if (target === undefined) {
    throw new Problem("a goal is for a model to pursue, and none is set. Set reox.model.", {
      "Open Settings": ["workbench.action.openSettings", "reox.model"],
    });
  }
  await execute(client, "reox.idiomize", target);
}

export async function askGoal(client: Client, prompt: string, token: vscode.CancellationToken) {
  const model = await client.sendRequest(protocol.model);
  const options = {
    title: model ? `Idiomize with ${model}` : "Idiomize",
    prompt: withoutLinks(prompt),
    placeHolder: "Such as: Make parse return a Result",
    ignoreFocusOut: true,
  };
  return (await vscode.window.showInputBox(options, token)) ?? null;
}

/** A name, false for no model, or undefined if the person backs out. */
async function pickModel(client: Client, title: string) {
  const model = await client.sendRequest(protocol.model);
  if (model === null) {
    return false;
  }
  const choices: (vscode.QuickPickItem & { model: string | false })[] = [
    { model, label: `With ${withoutIcons(model)}`, description: "sends code to that model" },
    { model: false, label: "With no model", description: "only the built-in rules and clippy" },
  ];
  return (await vscode.window.showQuickPick(choices, { title }))?.model;
}

function rustEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId !== "rust" || editor.document.uri.scheme !== "file") {
    throw new Problem(
      "this needs a Rust file in the active editor. Open one, or save this one as a .rs file.",
    );
  }
  return editor;
}
