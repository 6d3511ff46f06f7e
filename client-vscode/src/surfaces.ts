import type * as vscode from "vscode";
import type { Previews } from "./delivery/preview";
import type { Documents } from "./documents";
import type { RunsView } from "./runs/view";
import type { StatusBar } from "./statusBar";

/** What the person sees, all of which outlives a restart of the server. */
export interface Surfaces {
  log: vscode.LogOutputChannel;
  status: StatusBar;
  documents: Documents;
  previews: Previews;
  runs: RunsView;
}
