/** Messages quote people's code, and must not turn into links or icons. */

const ZERO_WIDTH_SPACE = "\u200b";

/** For notifications and prompts, where `[text](command:id)` is a link and there is no escape. */
export function withoutLinks(text: string): string {
  return text.replace(/\]\((?=https?:|command:|file:)/gi, `]${ZERO_WIDTH_SPACE}(`);
}

/** For the status bar and quick picks, where `$(name)` is an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", `$${ZERO_WIDTH_SPACE}(`);
}

export function shortened(text: string, most: number): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length > most ? `${line.slice(0, most - 1)}…` : line;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
