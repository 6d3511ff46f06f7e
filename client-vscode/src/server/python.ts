import { messageOf } from "../plainText";
import { onPath, outputOf } from "./programs";

const LEAST_MINOR = 11;
const NAMES = ["python3", "python3.14", "python3.13", "python3.12", "python3.11", "python"];

/** Isolated, so that Python imports nothing from the current folder or PYTHONPATH. */
export const ISOLATED = "-I";

export async function findPython(options: { cwd: string; signal: AbortSignal }): Promise<string> {
  const faults: string[] = [];
  for (const name of NAMES) {
    const python = await onPath(name);
    if (python === null) {
      continue;
    }
    try {
      const version = (await outputOf([python, ISOLATED, "--version"], options)).trim();
      if (Number(/^Python 3\.(\d+)/.exec(version)?.[1]) >= LEAST_MINOR) {
        return python;
      }
      faults.push(`${python} is ${version}`);
    } catch (error) {
      faults.push(`${python} does not run (${messageOf(error)})`);
    }
  }
  throw new Error(
    `it needs Python 3.${LEAST_MINOR} or later, and ${faults[0] ?? "there is no Python on PATH"}.`,
  );
}
