import * as os from "node:os";
import * as path from "node:path";
import which from "which";
import { type Buttons, Problem, report } from "../notices";
import { serverPath } from "../settings";
import type { PrivateCopy } from "./privateCopy";
import { onPath } from "./programs";

const SET_PATH: Buttons = { "Open Settings": ["workbench.action.openSettings", "reox.path"] };

/** The setting, then PATH, then the private copy, which is brought up to date. */
export async function locateServer(copy: PrivateCopy): Promise<string> {
  if (process.platform === "win32") {
    throw new Problem("the server runs only on Linux and macOS. Open the folder in WSL.");
  }
  const program = (await fromSetting()) ?? (await onPath("reox-lsp")) ?? (await upToDate(copy));
  if (program === null) {
    throw new Problem(
      "its server, reox-lsp, is not on PATH. Install the copy that this extension carries? " +
        "It goes in a private folder, and pip downloads its dependencies.",
      { Install: ["reox.installServer"], ...SET_PATH },
    );
  }
  return program;
}

async function fromSetting(): Promise<string | null> {
  const given = serverPath();
  if (!given) {
    return null;
  }
  const name = given.replace(/^~(?=\/)/, () => os.homedir());
  if (name.includes("/") && !path.isAbsolute(name)) {
    throw new Problem(`reox.path has to be an absolute path, and it is ${given}.`, SET_PATH);
  }
  const program = path.isAbsolute(name) ? await which(name, { nothrow: true }) : await onPath(name);
  if (program === null) {
    throw new Problem(`reox.path is ${given}, and there is no such program.`, SET_PATH);
  }
  return program;
}

async function upToDate(copy: PrivateCopy): Promise<string | null> {
  if ((await copy.find())?.isOutdated) {
    // If that fails, the old copy still serves.
    await copy.install("reox: updating the server").catch(report);
  }
  return (await copy.find())?.program ?? null;
}
