/**
 * VS Code forgets an action's arguments when it asks for actions again, as it does when any diagnostic
 * arrives. A click in a menu that was open meanwhile then fails. A command without arguments survives.
 */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

const MOST_KEPT = 200;

export class LastingActions implements vscode.Disposable {
  private readonly kept = new Map<string, { name: string; registration: vscode.Disposable }>();

  keep(actions: (vscode.Command | vscode.CodeAction)[]): void {
    for (const action of actions) {
      if (action instanceof vscode.CodeAction && action.command) {
        action.command = { title: action.command.title, command: this.nameFor(action.command) };
      }
    }
  }

  dispose(): void {
    for (const { registration } of this.kept.values()) {
      registration.dispose();
    }
    this.kept.clear();
  }

  private nameFor({ command, arguments: given = [] }: vscode.Command): string {
    const key = JSON.stringify([command, given]);
    const entry = this.kept.get(key) ?? this.register(command, given);
    this.kept.delete(key);
    this.kept.set(key, entry);
    for (const [oldKey, old] of [...this.kept].slice(0, -MOST_KEPT)) {
      old.registration.dispose();
      this.kept.delete(oldKey);
    }
    return entry.name;
  }

  private register(command: string, given: unknown[]) {
    // The underscore hides it from the list of keyboard shortcuts.
    const name = `_reox.action.${randomUUID()}`;
    const run = () => vscode.commands.executeCommand(command, ...given);
    return { name, registration: vscode.commands.registerCommand(name, run) };
  }
}
