/** A terminal's sequences for colours and the cursor, those for titles and links, then any other control. */
const CONTROLS =
  // oxlint-disable-next-line no-control-regex
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[()][0-B]|(?!\s)\p{Cc}/gu;

/** For captured text. It comes before masking, since a colour code can stand in the middle of a secret. */
export function withoutControls(text: string): string {
  return text.replace(CONTROLS, "");
}
