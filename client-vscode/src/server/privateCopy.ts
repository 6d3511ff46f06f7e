/**
 * The server that the extension carries, installed in its global storage. A virtual environment cannot be
 * moved into place, so each install has a folder of its own, which counts once it has its stamp.
 */

import { createHash } from "node:crypto";
import * as fs from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import { Problem, SHOW_OUTPUT } from "../notices";
import { messageOf } from "../plainText";
import { outputOf, ProgramFailed } from "./programs";
import { findPython, ISOLATED } from "./python";

const PREFIX = "server-";
const STAMP = "wheel.sha256";
const DAY_MS = 24 * 60 * 60 * 1000;

interface Environment {
  folder: string;
  stamp: string | null;
  modified: number;
}

export class PrivateCopy {
  constructor(
    private readonly wheelFolder: string,
    private readonly storage: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** The copy of the carried wheel if there is one, or else the latest. */
  async find(): Promise<{ program: string; isOutdated: boolean } | null> {
    const installed = (await this.environments()).filter((each) => each.stamp !== null);
    if (installed[0] === undefined) {
      return null;
    }
    const stamp = await digestOf(await this.wheel());
    const chosen = installed.find((each) => each.stamp === stamp) ?? installed[0];
    return { program: path.join(chosen.folder, "bin", "reox-lsp"), isOutdated: chosen.stamp !== stamp };
  }

  async install(title: string): Promise<void> {
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    await vscode.window.withProgress(options, async (_, token) => {
      const abort = new AbortController();
      token.onCancellationRequested(() => {
        abort.abort();
      });
      try {
        await this.build(abort.signal);
      } catch (error) {
        this.log.error(error instanceof ProgramFailed ? error.output : messageOf(error));
        const why = abort.signal.aborted ? "it was cancelled." : messageOf(error);
        throw new Problem(`the server was not installed: ${why}`, {
          "Try Again": ["reox.installServer"],
          ...SHOW_OUTPUT,
        });
      }
    });
    await this.prune();
  }

  private async build(signal: AbortSignal): Promise<void> {
    const options = { cwd: this.storage, signal };
    const [wheel, python] = [await this.wheel(), await findPython(options)];
    const folder = await fs.mkdtemp(path.join(this.storage, PREFIX));
    try {
      await outputOf([python, ISOLATED, "-m", "venv", folder], options).catch((error: unknown) => {
        throw error instanceof ProgramFailed && error.output.includes("ensurepip is not")
          ? new Error(`${python} cannot make a virtual environment. Install the package python3-venv.`)
          : error;
      });
      const pip = ["-m", "pip", "install", "--no-input", "--disable-pip-version-check", wheel];
      this.log.info(await outputOf([path.join(folder, "bin", "python"), ISOLATED, ...pip], options));
      await fs.writeFile(path.join(folder, STAMP), await digestOf(wheel));
    } catch (error) {
      await remove(folder);
      throw error;
    }
  }

  /** Another window may still run the copy before the latest, or be halfway through an install. */
  private async prune(): Promise<void> {
    const all = await this.environments();
    const superseded = all.filter((each) => each.stamp !== null).slice(2);
    const abandoned = all.filter((each) => each.stamp === null && Date.now() - each.modified > DAY_MS);
    await Promise.all([...superseded, ...abandoned].map((each) => remove(each.folder)));
  }

  /** Newest first. */
  private async environments(): Promise<Environment[]> {
    const names = (await fs.readdir(this.storage)).filter((name) => name.startsWith(PREFIX));
    const found = names.map(async (name) => {
      const folder = path.join(this.storage, name);
      const stamp = await fs.readFile(path.join(folder, STAMP), "utf8").catch(() => null);
      const stat = await fs.stat(folder).catch(() => null);
      return { folder, stamp, modified: stat?.mtimeMs ?? 0 };
    });
    return (await Promise.all(found)).sort((a, b) => b.modified - a.modified);
  }

  private async wheel(): Promise<string> {
    const names = await fs.readdir(this.wheelFolder).catch(() => []);
    const name = names.find((each) => each.endsWith(".whl"));
    if (name === undefined) {
      throw new Error("this build of the extension carries no server. Package it with `make vsix`.");
    }
    return path.join(this.wheelFolder, name);
  }
}

async function digestOf(file: string): Promise<string> {
  return createHash("sha256")
    .update(await fs.readFile(file))
    .digest("hex");
}

function remove(folder: string): Promise<void> {
  return fs.rm(folder, { recursive: true, force: true, maxRetries: 5 });
}
