// A bundle of its own, since the package builds its tables as it loads, and most text is ASCII.
import stringWidth from "string-width";

export function unicodeWidth(text: string): number {
  return stringWidth(text);
}
