/** Starts, restarts and configures the server. */

import * as fs from "node:fs/promises";
import * as vscode from "vscode";
import { DidChangeConfigurationNotification } from "vscode-languageclient/node";
import { storedApiKey } from "../apiKey";
import { type Buttons, Problem, report, SHOW_OUTPUT } from "../notices";
import { messageOf } from "../plainText";
import * as protocol from "../protocol";
import { editorSettings, personalSettings } from "../settings";
import type { ServerState } from "../statusBar";
import { Client } from "./client";
import { locateServer } from "./locate";
import { PrivateCopy } from "./privateCopy";

const RESTART: Buttons = { Restart: ["reox.restart"], ...SHOW_OUTPUT };
const MOST_CRASHES = 3;
const CRASH_MEMORY_MS = 10 * 60 * 1000;

export class Server {
  private readonly stateChanged = new vscode.EventEmitter<ServerState>();
  readonly onDidChangeState = this.stateChanged.event;

  private readonly storage: string;
  private readonly copy: PrivateCopy;
  private current: Client | undefined;
  /** The last of the starts and changes of settings, which go one at a time. */
  private ready: Promise<Client> = Promise.reject(new Problem("the server has not started.", RESTART));
  private crashes: number[] = [];

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly listen: (client: Client) => void,
  ) {
    this.storage = context.globalStorageUri.fsPath;
    this.copy = new PrivateCopy(context.asAbsolutePath("server"), this.storage, log);
  }

  /** Once it runs and has the latest settings. It rejects with the reason that it is down. */
  client(): Promise<Client> {
    return this.ready;
  }

  restart(): void {
    this.relaunch(() => locateServer(this.copy));
  }

  install(): void {
    this.relaunch(async () => {
      this.stateChanged.fire({ kind: "installing" });
      await this.copy.install("reox: installing the server");
      return locateServer(this.copy);
    });
  }

  sendSettings(): void {
    this.setReady(this.ready.then((client) => this.configured(client)));
  }

  async stop(): Promise<void> {
    const client = this.current;
    this.current = undefined;
    await client?.end();
  }

  private relaunch(locate: () => Promise<string>): void {
    // Stopping first frees a start that hangs.
    const earlier = Promise.allSettled([this.stop(), this.ready]);
    const launched = earlier.then(async () => {
      await this.stop();
      this.stateChanged.fire({ kind: "starting" });
      await fs.mkdir(this.storage, { recursive: true });
      return this.launch(await locate());
    });
    this.setReady(launched);
    launched.then(
      () => {
        this.stateChanged.fire({ kind: "running" });
      },
      (error: unknown) => {
        this.fail(error);
      },
    );
  }

  private async launch(program: string): Promise<Client> {
    this.log.info(`Starting ${program}`);
    const client = new Client(program, this.storage, this.log);
    this.current = client;
    this.listen(client);
    const started = client.start().then(() => this.configured(client));
    const outcome = await Promise.race([started, client.ended]).catch(() => undefined);
    if (this.current !== client) {
      throw new vscode.CancellationError();
    }
    if (outcome !== client) {
      await this.stop();
      throw new Problem(`${program} did not start as a language server: it ${await client.ended}.`, RESTART);
    }
    void client.ended.then((how) => {
      if (this.current === client) {
        this.recover(how);
      }
    });
    return client;
  }

  private async configured(client: Client): Promise<Client> {
    // A locked keyring should not keep the built-in rules from working.
    const apiKey = await storedApiKey(this.context.secrets).catch((error: unknown) => {
      this.log.warn(`The API key could not be read: ${messageOf(error)}`);
    });
    await client.sendNotification(protocol.userSettings, {
      settings: personalSettings(),
      ...(apiKey ? { apiKey } : {}),
    });
    await client.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { reox: editorSettings() },
    });
    return client;
  }

  private recover(how: string): void {
    this.log.error(`The server ${how}.`);
    this.crashes = [...this.crashes.filter((time) => Date.now() - time < CRASH_MEMORY_MS), Date.now()];
    if (this.crashes.length < MOST_CRASHES) {
      this.restart();
      return;
    }
    this.crashes = [];
    const problem = new Problem(`the server keeps stopping. The last time, it ${how}.`, RESTART);
    this.setReady(Promise.reject(problem));
    this.fail(problem);
  }

  private fail(error: unknown): void {
    if (!(error instanceof vscode.CancellationError)) {
      this.stateChanged.fire({ kind: "down", why: messageOf(error) });
      report(error);
    }
  }

  private setReady(ready: Promise<Client>): void {
    this.ready = ready;
    // Whoever asks for the client hears of a failure, and it is no fault if nobody asks.
    ready.catch(() => undefined);
  }
}
