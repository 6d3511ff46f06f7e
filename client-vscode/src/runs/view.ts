/** The tree of runs, goals and attempts. */

import * as vscode from "vscode";
import { messageOf, withoutLinks } from "../plainText";
import * as protocol from "../protocol";
import type { Client } from "../server/client";
import { AttemptItem, GoalItem, RunItem } from "./items";

type Item = RunItem | GoalItem | AttemptItem;

const MOST_RUNS = 50;

export class RunsView implements vscode.TreeDataProvider<Item>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  private readonly view: vscode.TreeView<Item>;

  constructor(private readonly client: () => Promise<Client>) {
    this.view = vscode.window.createTreeView("reox.runs", { treeDataProvider: this, showCollapseAll: true });
  }

  refresh(): void {
    this.changed.fire(undefined);
  }

  async reveal(run: protocol.RunSummary): Promise<void> {
    await this.view.reveal(new RunItem(run), { expand: true });
  }

  getTreeItem(item: Item): Item {
    return item;
  }

  getParent(item: Item): Item | undefined {
    return item.parent;
  }

  async getChildren(item?: Item): Promise<Item[]> {
    try {
      const children = await this.childrenOf(item);
      this.view.message = "";
      return children;
    } catch (error) {
      this.view.message = withoutLinks(`No runs to show: ${messageOf(error)}`);
      return [];
    }
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }

  private async childrenOf(item: Item | undefined): Promise<Item[]> {
    if (item instanceof GoalItem) {
      return item.goal.attempts.map((attempt) => new AttemptItem(item, attempt));
    }
    const client = await this.client();
    if (item instanceof RunItem) {
      const { goals } = await client.sendRequest(protocol.run, { run: item.run });
      return goals.map((goal) => new GoalItem(item, goal));
    }
    return item
      ? []
      : (await client.sendRequest(protocol.runs, { limit: MOST_RUNS })).map((run) => new RunItem(run));
  }
}
