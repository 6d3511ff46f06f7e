/** The messages of docs/protocol.md. */

import { NotificationType, RequestType, RequestType0, type WorkspaceEdit } from "vscode-languageclient/node";

export type Verdict = "verified" | "rejected" | "unverified";

export interface Judgement {
  verdict: Verdict;
  evidence: string | null;
  gate?: string | null;
  reason: string | null;
}

export interface Place {
  title: string;
  uri: string;
  line: number;
}

export interface RunSummary extends Record<Verdict, number> {
  run: string;
  time: string;
  command: string;
  outcome: "done" | "cancelled" | "error" | "unfinished";
}

export interface AttemptSummary extends Judgement {
  number: number;
}

export interface Goal extends Place {
  verdict: Verdict;
  attempts: AttemptSummary[];
}

export interface Run extends RunSummary {
  report: string;
  goals: Goal[];
}

export interface Attempt extends AttemptSummary, Place {
  run: string;
  diff: string;
  log: string;
}

export interface Rewrite extends Judgement, Place {
  id: number | string;
  diff: string;
}

export interface Preview {
  title: string;
  warning: string | null;
  files: { uri: string; old: string; new: string }[];
  rewrites: Rewrite[];
}

export interface Choice {
  accepted: Rewrite["id"][];
}

export interface GuardedEdit {
  label: string;
  edit: WorkspaceEdit;
  expected: { uri: string; text: string }[];
  save: boolean;
}

export interface EditOutcome {
  applied: boolean;
  stale: boolean;
}

export interface Activity {
  jobs: number;
  doing: string | null;
}

export type Table = Record<string, unknown>;

export const capabilities = { reoxClient: true, reoxAskGoal: true };

export const userSettings = new NotificationType<{ settings: Table; apiKey?: string }>("reox/userSettings");
export const model = new RequestType0<string | null, void>("reox/model");
export const runs = new RequestType<{ limit?: number }, RunSummary[], void>("reox/runs");
export const run = new RequestType<{ run: string }, Run, void>("reox/run");
export const attempt = new RequestType<{ run: string; number: number }, Attempt, void>("reox/attempt");
export const doctor = new RequestType<{ uri?: string }, { ok: boolean; text: string }, void>("reox/doctor");

export const status = new NotificationType<Activity>("reox/status");
export const runsChanged = new NotificationType<{ run: string }>("reox/runsChanged");
export const showAttempt = new NotificationType<Attempt>("reox/showAttempt");
export const askGoal = new RequestType<{ prompt: string }, string | null, void>("reox/askGoal");
export const preview = new RequestType<Preview, Choice | null, void>("reox/preview");
export const applyEdit = new RequestType<GuardedEdit, EditOutcome, void>("reox/applyEdit");
