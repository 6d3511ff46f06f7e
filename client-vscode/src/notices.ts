/** Notifications, with their text kept plain. */

import * as vscode from "vscode";
import { MessageType } from "vscode-languageclient/node";
import { messageOf, withoutLinks } from "./plainText";

/** A button's title, and the command that it runs with its arguments. */
export type Buttons = Record<string, [string, ...unknown[]]>;

export const SHOW_OUTPUT: Buttons = { "Show Output": ["reox.showOutput"] };

/** An error whose notification offers a way out. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly buttons: Buttons = {},
  ) {
    super(message);
  }
}

export function ask<Item extends vscode.MessageItem>(
  type: MessageType,
  text: string,
  items: Item[],
): Thenable<Item | undefined> {
  const plain = withoutLinks(text);
  switch (type) {
    case MessageType.Error:
      return vscode.window.showErrorMessage(plain, ...items);
    case MessageType.Warning:
      return vscode.window.showWarningMessage(plain, ...items);
    default:
      return vscode.window.showInformationMessage(plain, ...items);
  }
}

export function tell(type: MessageType, text: string, buttons: Buttons = {}): void {
  const items = Object.entries(buttons).map(([title, command]) => ({ title, command }));
  void ask(type, `reox: ${text.replace(/^reox: /, "")}`, items).then(
    (item) => item && vscode.commands.executeCommand(...item.command),
  );
}

export function report(error: unknown): void {
  tell(MessageType.Error, messageOf(error), error instanceof Problem ? error.buttons : SHOW_OUTPUT);
}
