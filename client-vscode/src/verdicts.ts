import type { Judgement } from "./protocol";

/** Such as "verified: identical" or "rejected by the test gate". */
export function verdictWords({ verdict, evidence, gate }: Judgement): string {
  if (verdict === "verified") {
    return evidence ? `verified: ${evidence}` : verdict;
  }
  return verdict === "rejected" && gate ? `rejected by the ${gate} gate` : verdict;
}
