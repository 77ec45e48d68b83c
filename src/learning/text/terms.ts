import { stemmer as russianStem } from "@orama/stemmers/russian";
import { stem as englishStem } from "porter2";

const STOP_WORDS = new Set(
  `about above after again all also am an and any are as at be because been before being below between both but by can
  cannot could did didn do does doesn doing don during each either else etc even ever for from further had has have
  having he her here him his how however if in into is isn it its itself just let ll may me might more most much must my
  no nor not now of off ok okay on once only onto or other our out over own per please re same shall she should since so
  some still such than thank thanks that the their them then there these they this those though through thus to too
  under until up upon us ve very via was we well were what when where whether which while who whom whose why will with
  within without won would yes yet you your`.split(/\s+/),
);

/** Programmers write these both ways. */
const SHORT_FORMS = new Map(
  Object.entries({
    auth: "authentication",
    config: "configuration",
    db: "database",
    dir: "directory",
    doc: "documentation",
    env: "environment",
    param: "parameter",
    repo: "repository",
  }).map(([short, long]) => [englishStem(long), short]),
);

/** The stemmer would make these one with "access", "depend", "perform", "product" and "response". */
const OWN_STEMS = new Map(
  Object.entries({
    accessibility: "a11y",
    accessible: "a11y",
    dependencies: "dep",
    dependency: "dep",
    performance: "perf",
    production: "prod",
    responsive: "responsive",
  }),
);

/** Scripts that put no space between words are read as overlapping pairs of characters. */
const UNSPACED =
  "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}ー";
const LONGEST_WORD = 60;

// Unicode classes take milliseconds to compile, which a short command need not pay for ASCII text.
const ASCII = { word: /\w+/g, boundary: /_+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/ };
let unicode: (typeof ASCII & { unspaced: RegExp }) | undefined;

const known = new Map<string, string[]>();
const MOST_KNOWN = 200_000;

/** What a text is about: its words in order, stemmed and without stop words. An identifier counts whole and in parts. */
export function termsOf(text: string): string[] {
  const isAscii = /^[\s -~]*$/.test(text);
  const rules = isAscii ? ASCII : unicodeRules();
  const terms: string[] = [];
  for (const word of (isAscii ? text : spaced(text)).match(rules.word) ?? []) {
    let found = known.get(word);
    if (!found) {
      if (known.size >= MOST_KNOWN) known.clear();
      found = termsOfWord(word, rules.boundary);
      known.set(word, found);
    }
    for (const term of found) terms.push(term);
  }
  return terms;
}

function termsOfWord(word: string, boundary: RegExp): string[] {
  if (word.length > LONGEST_WORD) return [];
  const parts = word.split(boundary).filter(Boolean);
  return (parts.length > 1 ? [parts.join(""), ...parts] : parts)
    .map((part) => part.toLowerCase())
    .filter((part) => (part.length > 1 || part > "\u0e00") && !STOP_WORDS.has(part) && !/^\d\d$/.test(part))
    .map(stem)
    .map((term) => SHORT_FORMS.get(term) ?? term);
}

/** Snowball's, for English and Russian: "migrate", "migrating" and "migrations" are one term. */
function stem(word: string): string {
  if (/^[a-z]{4,}$/.test(word)) return OWN_STEMS.get(word) ?? englishStem(word);
  return /^[а-яё]{4,}$/.test(word) ? russianStem(word) : word;
}

function unicodeRules(): NonNullable<typeof unicode> {
  unicode ??= {
    word: /[\p{L}\p{N}\p{M}_]+/gu,
    boundary: /_+|(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u,
    unspaced: new RegExp(`[${UNSPACED}]+`, "gu"),
  };
  return unicode;
}

/** Drops Latin accents, and turns unspaced script into pairs with spaces between them. */
function spaced(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/(?<=[a-z])[\u0300-\u036f]+/gi, "")
    .normalize("NFC")
    .replace(unicodeRules().unspaced, (stretch) => {
      const characters = [...stretch];
      const pairs = characters.slice(1).map((character, place) => characters[place] + character);
      return ` ${pairs.join(" ") || stretch} `;
    });
}
