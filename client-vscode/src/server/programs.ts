/** Finds and runs programs, and never one that the current folder supplies. */

import { execFile } from "node:child_process";
import * as path from "node:path";
import which from "which";

export async function onPath(name: string): Promise<string | null> {
  const folders = (process.env["PATH"] ?? "").split(path.delimiter).filter((each) => path.isAbsolute(each));
  return folders.length ? which(name, { path: folders.join(path.delimiter), nothrow: true }) : null;
}

export class ProgramFailed extends Error {
  constructor(readonly output: string) {
    const lines = output.trim().split("\n");
    super(lines.findLast((line) => /^error\b/i.test(line)) ?? lines.at(-1));
  }
}

export function outputOf(
  [program, ...args]: [string, ...string[]],
  options: { cwd: string; signal: AbortSignal },
): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { ...options, maxBuffer: Infinity }, (error, stdout, stderr) => {
      if (error) {
        reject(new ProgramFailed(stdout + stderr || error.message));
      } else {
        resolve(stdout);
      }
    });
  });
}
