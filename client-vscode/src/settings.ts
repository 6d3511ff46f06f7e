/** VS Code's settings in the shape of reox.toml. Defaults are not sent, so that reox.toml still counts. */

import * as vscode from "vscode";
import type { Table } from "./protocol";

type Keys = Record<string, readonly [string] | readonly [string, string]>;

const SHARED: Keys = {
  minEvidence: ["min-evidence"],
  preview: ["editor", "preview"],
  hints: ["editor", "hints"],
};

/** These choose where code goes, what it costs and what runs unasked, so no workspace may set them. */
const PERSONAL: Keys = {
  model: ["model"],
  baseUrl: ["base-url"],
  "budget.tokens": ["budget", "tokens"],
  "budget.money": ["budget", "money"],
  "budget.inputPrice": ["budget", "input-price"],
  "budget.outputPrice": ["budget", "output-price"],
  verifyAhead: ["editor", "verify-ahead"],
};

export function editorSettings(): Table {
  const table = tableOf(
    SHARED,
    (setting) => inspect(setting)?.workspaceValue ?? inspect(setting)?.globalValue,
  );
  return { ...table, editor: { ...(table["editor"] as Table), trusted: vscode.workspace.isTrusted } };
}

export function personalSettings(): Table {
  return tableOf(PERSONAL, (setting) => inspect(setting)?.globalValue);
}

export function serverPath(): string {
  const path = inspect("path")?.globalValue;
  return typeof path === "string" ? path.trim() : "";
}

function inspect(setting: string) {
  return vscode.workspace.getConfiguration("reox").inspect(setting);
}

function tableOf(keys: Keys, read: (setting: string) => unknown): Table {
  const table: Table = {};
  for (const [setting, [key, innerKey]] of Object.entries(keys)) {
    const value = read(setting) ?? "";
    if (value !== "") {
      table[key] = innerKey ? { ...(table[key] as Table), [innerKey]: value } : value;
    }
  }
  return table;
}
