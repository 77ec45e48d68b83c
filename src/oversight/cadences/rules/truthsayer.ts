// truthsayer scans source line by line. A rule is proposed when runs keep failing with an error that one kind of line
// causes. Patterns are RE2: no look-around and no back-references.

import { errorsOf } from "../../../learning/failures/clusters.ts";
import { isUnsuccessful } from "../../../learning/patterns/rules.ts";
import type { Draft } from "../../../model/proposal.ts";
import type { Run } from "../../../model/run.ts";
import { type ErrorKind, tellsOf } from "../../../text/error-kinds.ts";
import { plural } from "../../../text/format.ts";
import { FEWEST_RUNS, ruleDraft } from "./rule-draft.ts";

interface Rule {
  /** `<category>.<name>`. */
  id: string;
  name: string;
  /** The error that such a line leads to. */
  error: ErrorKind;
  file_types: string[];
  pattern: RegExp;
  suggestion: string;
  should_match: string[];
  should_not_match: string[];
}

const SCRIPTS = [".js", ".mjs", ".ts", ".py"];

export const TRUTHSAYER_RULES: Rule[] = [
  {
    id: "test-isolation.fixed-port",
    name: "A server listens on a fixed port",
    error: "a port in use",
    file_types: [...SCRIPTS, ".go"],
    pattern: /\b(?:[lL]isten\w*|bind)\((?:[^)]*[ :(])?[1-9]\d{3,4}\b/,
    suggestion: "Listen on port 0, and read the port that the system gave.",
    should_match: ["server.listen(3000);", 'net.Listen("tcp", ":8080")'],
    should_not_match: ["server.listen(0);"],
  },
  {
    id: "test-isolation.fixed-local-address",
    name: "Code relies on a service at a fixed local address",
    error: "a refused connection to a local service",
    file_types: [...SCRIPTS, ".go"],
    pattern: /(?:localhost|127\.0\.0\.1):[1-9]\d{1,4}\b/,
    suggestion: "Start the service in the test, or take its address from the configuration.",
    should_match: ['connect("postgres://localhost:5432/app")'],
    should_not_match: ["connect(settings.databaseUrl)"],
  },
  {
    id: "bad-defaults.request-without-timeout",
    name: "A request has no timeout of its own",
    error: "a request that timed out",
    file_types: [...SCRIPTS, ".go"],
    pattern: /\b(?:fetch|requests\.get|http\.Get|urlopen)\([^,()]+\)/,
    suggestion: "Give the request a timeout, and handle its expiry.",
    should_match: ["const reply = await fetch(url);", "requests.get(url)"],
    should_not_match: ["requests.get(url, timeout=10)"],
  },
  {
    id: "config-smells.unchecked-environment-variable",
    name: "An environment variable is used unchecked",
    error: "a missing environment variable",
    file_types: SCRIPTS,
    pattern: /os\.environ\[["']\w+["']\]|process\.env\.\w+(?:!(?:[^=]|$)|\.\w)/,
    suggestion: "Check required variables once at start-up, and name the one that is missing.",
    should_match: ['key = os.environ["API_KEY"]', "const url = process.env.DATABASE_URL!;"],
    should_not_match: ["if (process.env.CI) return;"],
  },
  {
    id: "config-smells.path-in-a-home-folder",
    name: "A path names one user's home folder",
    error: "a missing file in a home folder",
    file_types: ["*"],
    pattern: /["'=]\/(?:home|Users)\/[\w.-]+\//,
    suggestion: "Use a path relative to the project, or take it from the configuration.",
    should_match: ['open("/home/ci/data.csv")'],
    should_not_match: ['open("data/data.csv")'],
  },
  {
    id: "silent-fallback.failure-turned-into-nothing",
    name: "A failure is turned into a missing value",
    error: "a missing value far from its cause",
    file_types: [...SCRIPTS, ".go"],
    pattern:
      /catch\s*(?:\(\w*\))?\s*\{\s*\}|\.catch\(\(\) => (?:null|undefined)\)|except[^:]*:\s*(?:pass|return None)|, _ :?= \w+\.\w+\(/,
    suggestion: "Let the error through, or say what failed where it failed.",
    should_match: ["try { user = load(); } catch {}", "except KeyError: return None"],
    should_not_match: ["catch (error) { throw wrap(error); }"],
  },
  {
    id: "mock-leakage.mock-outside-a-test",
    name: "A mock is imported outside a test",
    error: "a mock where real code was expected",
    file_types: SCRIPTS,
    pattern: /^\s*(?:import|from)\b.*(?:__mocks__|unittest\.mock)/,
    suggestion: "Keep mocks in test files, and pass the dependency in.",
    should_match: ['import { db } from "./__mocks__/db";'],
    should_not_match: ['import { db } from "./db";'],
  },
];

export function truthsayerRules(runs: readonly Run[]): Draft[] {
  const failed = runs.filter(isUnsuccessful);
  return TRUTHSAYER_RULES.flatMap(({ error, pattern, ...rule }) => {
    const caught = failed.filter((run) => errorsOf(run).some(({ text }) => tellsOf(text, error)));
    if (caught.length < FEWEST_RUNS) return [];
    const specification = {
      ...rule,
      category: rule.id.replace(/\..*/, ""),
      description: `${rule.name}, which can lead to ${error}.`,
      severity: "warning",
      scan_type: "regex",
      pattern: pattern.source,
      message: rule.name,
    };
    const reasoning = `${plural(caught.length, "unsuccessful run")} met ${error}. The rule flags a common cause of it; whether it was the cause here, the runs do not show.`;
    const title = rule.name.toLowerCase();
    return ruleDraft({ tool: "truthsayer", name: rule.id, title, reasoning, specification, runs: caught });
  });
}
