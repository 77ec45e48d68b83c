import { oneLine } from "../../text/escape.ts";
import { widthOf } from "../layout.ts";

const WIDEST = 100;

/** Any text as a list item: cleaned, and wrapped under its own first line. */
export function item(marker: string, text: string): string {
  const indent = widthOf(marker) + 1;
  const room = Math.min(WIDEST, process.stdout.columns || WIDEST) - indent - 2;
  const lines: string[] = [];
  for (const word of oneLine(text).split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < room) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return `${marker} ${lines.join(`\n${" ".repeat(indent)}`)}`;
}
