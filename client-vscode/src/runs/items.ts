/** The rows of the runs view. */

import * as vscode from "vscode";
import { placeWords } from "../places";
import type { AttemptSummary, Goal, RunSummary, Verdict } from "../protocol";
import { verdictWords } from "../verdicts";

const { Collapsed, None } = vscode.TreeItemCollapsibleState;
const VERDICTS = ["verified", "unverified", "rejected"] as const;

const VERDICT_ICONS: Record<Verdict, vscode.ThemeIcon> = {
  verified: new vscode.ThemeIcon("pass", new vscode.ThemeColor("testing.iconPassed")),
  unverified: new vscode.ThemeIcon("question", new vscode.ThemeColor("testing.iconQueued")),
  rejected: new vscode.ThemeIcon("error", new vscode.ThemeColor("testing.iconFailed")),
};
const OUTCOME_ICONS = {
  done: "history",
  cancelled: "circle-slash",
  error: "warning",
  unfinished: "ellipsis",
};

export class RunItem extends vscode.TreeItem {
  readonly parent = undefined;
  readonly run: string;

  constructor(summary: RunSummary) {
    const counts = VERDICTS.filter((each) => summary[each] > 0).map((each) => `${summary[each]} ${each}`);
    super(timeWords(new Date(summary.time)), counts.length > 0 ? Collapsed : None);
    this.id = this.run = summary.run;
    this.description =
      [...(summary.outcome === "done" ? [] : [summary.outcome]), ...counts].join(", ") || "no attempts";
    this.tooltip = `${summary.command} ${summary.run}: ${this.description}`;
    this.iconPath = new vscode.ThemeIcon(OUTCOME_ICONS[summary.outcome]);
    this.contextValue = "run";
  }
}

export class GoalItem extends vscode.TreeItem {
  constructor(
    readonly parent: RunItem,
    readonly goal: Goal,
  ) {
    super(goal.title, Collapsed);
    this.id = `${parent.run}/goal/${goal.attempts[0]?.number ?? goal.title}`;
    this.description = placeWords(goal);
    this.tooltip = `${goal.title}\n${this.description}: ${goal.verdict}`;
    this.iconPath = VERDICT_ICONS[goal.verdict];
    this.contextValue = "goal";
  }
}

export class AttemptItem extends vscode.TreeItem {
  readonly key: { run: string; number: number };

  constructor(
    readonly parent: GoalItem,
    attempt: AttemptSummary,
  ) {
    const words = verdictWords(attempt);
    super(words, None);
    this.key = { run: parent.parent.run, number: attempt.number };
    this.id = `${this.key.run}/attempt/${attempt.number}`;
    this.description = attempt.reason ?? "";
    this.tooltip = `Attempt ${attempt.number}, ${words}\n${this.description}`.trim();
    this.iconPath = VERDICT_ICONS[attempt.verdict];
    this.contextValue = "attempt";
    this.command = { title: "Open Diff", command: "reox.openDiff", arguments: [{ key: this.key }] };
  }
}

function timeWords(time: Date): string {
  const isToday = time.toDateString() === new Date().toDateString();
  const day = isToday ? {} : ({ dateStyle: "medium" } as const);
  return time.toLocaleString(vscode.env.language, { ...day, timeStyle: "short" });
}
