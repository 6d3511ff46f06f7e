/** What passes between the extension and the preview's page. */

export interface ShownRewrite {
  title: string;
  place: string;
  verdict: string;
  verdictWords: string;
  reason: string;
  diff: string;
}

export interface ShownPreview {
  title: string;
  warning: string | null;
  fileCount: number;
  rewrites: ShownRewrite[];
}

/** Rewrites are named by their place in the list. */
export type Gesture =
  | { kind: "ready" | "discard" | "compare" }
  | { kind: "apply"; picked: number[] }
  | { kind: "goTo"; index: number };
