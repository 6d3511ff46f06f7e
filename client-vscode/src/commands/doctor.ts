import * as vscode from "vscode";
import { MessageType } from "vscode-languageclient/node";
import type { Documents } from "../documents";
import { tell } from "../notices";
import * as protocol from "../protocol";
import type { Client } from "../server/client";
import { requireTrust } from "./idiomize";

export async function runDoctor(client: Client, documents: Documents): Promise<void> {
  requireTrust();
  const active = vscode.window.activeTextEditor?.document;
  const isRustFile = active?.uri.scheme === "file" && active.languageId === "rust";
  const where = isRustFile ? { uri: client.code2ProtocolConverter.asUri(active.uri) } : {};
  const { ok, text } = await client.sendRequest(protocol.doctor, where);
  await vscode.window.showTextDocument(documents.put("reox doctor.txt", text));
  if (!ok) {
    tell(MessageType.Warning, "the doctor found a problem.");
  }
}
