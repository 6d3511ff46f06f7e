/** A language client with the server's process, for one life of that process. */

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type * as vscode from "vscode";
import { CloseAction, ErrorAction, LanguageClient, type StaticFeature } from "vscode-languageclient/node";
import { LastingActions } from "../lastingActions";
import { capabilities } from "../protocol";
import { editorSettings } from "../settings";

const SHUTDOWN_MS = 5000;

const reoxCapabilities: StaticFeature = {
  fillClientCapabilities(offered) {
    offered.experimental = { ...(offered.experimental as object), ...capabilities };
  },
  initialize: () => undefined,
  clear: () => undefined,
  getState: () => ({ kind: "static" }),
};

export class Client extends LanguageClient {
  /** Says how the process ended. */
  readonly ended: Promise<string>;
  private readonly child: ChildProcess;

  /** `cwd` is no workspace's folder, so that Python cannot import a workspace's files. */
  constructor(program: string, cwd: string, log: vscode.LogOutputChannel) {
    // People also point the setting at the command line, which serves when it is told to.
    const child = spawn(program, /(^|\/)reox$/.test(program) ? ["serve"] : [], { cwd });
    const spawned = once(child, "spawn").then(() => child);
    const actions = new LastingActions();
    super("reox", "reox", () => spawned, {
      documentSelector: [{ scheme: "file", language: "rust" }],
      outputChannel: log,
      initializationOptions: editorSettings,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({ action: CloseAction.DoNotRestart, handled: true, message: "The server has ended." }),
      },
      middleware: {
        async provideCodeActions(document, range, context, token, next) {
          const offered = await next(document, range, context, token);
          actions.keep(offered ?? []);
          return offered;
        },
        // The status bar item shows the same, and one spinner is enough.
        handleWorkDoneProgress(token, progress, next) {
          if (progress.kind === "end") {
            next(token, progress);
          }
        },
      },
    });
    this.child = child;
    this.ended = once(child, "exit").then(
      ([code, signal]) => (signal ? `was ended by ${String(signal)}` : `exited with code ${String(code)}`),
      (error: unknown) => `could not be run (${String(error)})`,
    );
    void this.ended.then(() => {
      actions.dispose();
    });
    this.registerFeature(reoxCapabilities);
  }

  /** Only logs. The library would show several notifications for one fault. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  /** Also ends a server that hangs, or that has not finished starting. */
  async end(): Promise<void> {
    await this.dispose(SHUTDOWN_MS).catch(() => undefined);
    this.child.kill();
    const force = setTimeout(() => this.child.kill("SIGKILL"), SHUTDOWN_MS);
    await this.ended;
    clearTimeout(force);
  }
}
