import * as vscode from "vscode";
import { shortened, withoutIcons } from "./plainText";
import type { Activity } from "./protocol";

export type ServerState = { kind: "starting" | "installing" | "running" } | { kind: "down"; why: string };

const IDLE: Activity = { jobs: 0, doing: null };
const MOST_CHARACTERS = 60;

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  private state: ServerState = { kind: "starting" };
  private activity = IDLE;

  constructor() {
    this.item.name = "reox";
    this.item.command = "reox.showMenu";
    this.draw();
    this.item.show();
  }

  get isBusy(): boolean {
    return this.activity.jobs > 0;
  }

  get isRunning(): boolean {
    return this.state.kind === "running";
  }

  showState(state: ServerState): void {
    this.state = state;
    this.showActivity(IDLE);
  }

  showActivity(activity: Activity): void {
    this.activity = activity;
    void vscode.commands.executeCommand("setContext", "reox.busy", this.isBusy);
    this.draw();
  }

  draw(): void {
    const [text, tooltip] = this.words();
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.backgroundColor =
      this.state.kind === "down" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
  }

  dispose(): void {
    this.item.dispose();
  }

  private words(): [text: string, tooltip: string] {
    switch (this.state.kind) {
      case "down":
        return ["$(error) reox", `reox is not running: ${this.state.why}`];
      case "starting":
        return ["$(loading~spin) reox", "reox is starting"];
      case "installing":
        return ["$(loading~spin) reox: installing", "reox is installing its server"];
      case "running":
        return this.isBusy ? this.busyWords() : idleWords();
    }
  }

  private busyWords(): [string, string] {
    const { jobs, doing } = this.activity;
    const what = doing?.trim() ? doing : "working";
    const count = jobs > 1 ? ` (${jobs} jobs)` : "";
    return [
      `$(loading~spin) reox: ${withoutIcons(shortened(what, MOST_CHARACTERS))}${count}`,
      `reox: ${what}. Click to cancel, or for other commands`,
    ];
  }
}

function idleWords(): [string, string] {
  return vscode.workspace.isTrusted
    ? ["reox", "reox is ready"]
    : ["$(shield) reox", "reox only shows findings until you trust this workspace"];
}
