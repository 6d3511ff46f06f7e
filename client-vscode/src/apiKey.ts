/** The model's key, in VS Code's secret storage. */

import * as vscode from "vscode";
import { MessageType } from "vscode-languageclient/node";
import { tell } from "./notices";

const SECRET = "apiKey";

export async function storedApiKey(secrets: vscode.SecretStorage): Promise<string | undefined> {
  return secrets.get(SECRET);
}

export async function setApiKey(secrets: vscode.SecretStorage): Promise<void> {
  const key = await vscode.window.showInputBox({
    title: "reox: API Key",
    prompt: "It is kept in secret storage, and used in place of OPENAI_API_KEY.",
    password: true,
    ignoreFocusOut: true,
    validateInput: (text) => (/^[!-~]+$/.test(text.trim()) ? null : "A key is one word of ASCII characters."),
  });
  if (key) {
    await secrets.store(SECRET, key.trim());
    tell(MessageType.Info, "the API key is stored.");
  }
}

export async function clearApiKey(secrets: vscode.SecretStorage): Promise<void> {
  await secrets.delete(SECRET);
  tell(MessageType.Info, "the API key is removed from secret storage.");
}
