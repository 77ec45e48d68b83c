import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseEvent } from "../../src/integrations/claude-code/hook/event.ts";
import { answerHook } from "../../src/integrations/claude-code/hook/hook.ts";
import { forgetOldSessions, SessionMemory } from "../../src/integrations/claude-code/hook/session-memory.ts";
import { addLessons } from "../../src/learning/lessons/add.ts";
import { query } from "../../src/learning/query/query.ts";
import { drawsOf } from "../../src/learning/trials/draws.ts";
import { UserError } from "../../src/model/errors.ts";
import { DAY_MS } from "../../src/model/time.ts";
import { bundlesLoadedBy, CLI, spanloop } from "../support/cli.ts";
import { scratch, scratchWorkspace } from "../support/scratch.ts";
import { recordingDone } from "./claude.ts";

const MIGRATIONS = "Run database migrations against a copy first.";
const STYLES = "Rebuild the stylesheet after changing theme colours.";
const TIERS = "agents:\n  main: { tier: strategic }\n  tester: { tier: operational }\n";
const NO_TRIALS = "trials: { withhold_rate: 0, holdout_rate: 0 }\n";

function project(files: Record<string, string> = {}, env: NodeJS.ProcessEnv = {}) {
  const workspace = scratchWorkspace({ ".claude/meta/human-policy.yaml": NO_TRIALS, ...files });
  const lesson = (text: string) => ({ origin: "user", text, status: "active" as const, reasoning: "" });
  addLessons(workspace.journal, [MIGRATIONS, STYLES].map(lesson));
  const cwd = workspace.project.root;
  const fire = (hook_event_name: string, fields: object = {}) =>
    answerHook(JSON.stringify({ hook_event_name, session_id: "s1", cwd, ...fields }), {
      cwd,
      env: { ...process.env, ...env },
    });
  const context = async (name: string, fields: object) =>
    (await fire(name, fields))?.hookSpecificOutput?.additionalContext;
  const spawn = (tool_use_id: string, subagent_type: string, prompt = "", fields: object = {}) =>
    fire("PreToolUse", { tool_name: "Agent", tool_use_id, tool_input: { subagent_type, prompt }, ...fields });
  return { workspace, cwd, fire, context, spawn };
}

test("a later prompt gets only the lessons that are new to the session", async () => {
  const { context } = project();
  expect(await context("UserPromptSubmit", { prompt: "write database migrations" })).toContain(MIGRATIONS);
  const prompt = "database migrations for theme colours in the stylesheet";
  const later = await context("UserPromptSubmit", { prompt });
  expect(later).toContain(STYLES);
  expect(later).not.toContain(MIGRATIONS);
  expect(await context("UserPromptSubmit", { prompt, session_id: "s2" })).toContain(MIGRATIONS);
});

test("each subagent gets the lessons for its own task, once", async () => {
  const { context, spawn } = project();
  await spawn("t1", "coder", "Write the database migrations. SECRETWORD");
  await spawn("t2", "coder", "Change the theme colours in the stylesheet");
  const start = (agent_id: string) => context("SubagentStart", { agent_id, agent_type: "coder" });
  const first = await start("a1");
  expect(first).toContain(MIGRATIONS);
  expect(first).not.toMatch(/SECRETWORD|stylesheet/);
  expect(await start("a1")).toBeUndefined();
  expect(await start("a2")).toContain(STYLES);
});

test("a subagent whose spawn was not seen goes by the user's prompt", async () => {
  const { context } = project();
  await context("UserPromptSubmit", { prompt: "write database migrations" });
  expect(await context("SubagentStart", { agent_id: "a1", agent_type: "coder" })).toContain(MIGRATIONS);
});

test("with redact set, no prompt is kept", async () => {
  const { cwd, context } = project({ "spanloop.yaml": "redact:\n  patterns: [migrations]\n" });
  await context("UserPromptSubmit", { prompt: "write database migrations" });
  expect(existsSync(join(cwd, ".spanloop/cache/hooks/tasks"))).toBe(false);
});

test("a session that a trial holds out gets nothing, and nor do its subagents", async () => {
  const { context, workspace } = project({ ".claude/meta/human-policy.yaml": "trials: { holdout_rate: 1 }\n" });
  expect(await context("UserPromptSubmit", { prompt: "write database migrations" })).toBeUndefined();
  expect(await context("SubagentStart", { agent_id: "a1", agent_type: "coder" })).toBeUndefined();
  expect(drawsOf(workspace.journal, "s1")).toMatchObject([{ lesson_id: null, is_withheld: true }]);
});

test("a notice of the harness is no prompt", async () => {
  const prompt = "<task-notification>database migrations finished</task-notification>";
  expect(await project().fire("UserPromptSubmit", { prompt })).toBeNull();
});

test.each([{ SPANLOOP_PAUSE: "1" }, { SPANLOOP_HOOKS: "off" }])("nothing is injected under %o", async (env) => {
  expect(await project({}, env).fire("UserPromptSubmit", { prompt: "write database migrations" })).toBeNull();
});

test("without enforce a forbidden spawn gets one warning, and an allowed one gets no opinion", async () => {
  const { spawn } = project({ "spanloop.yaml": TIERS });
  expect(await spawn("t1", "tester")).toEqual({ systemMessage: expect.stringContaining("main (strategic) may not") });
  expect(await spawn("t2", "tester")).toBeNull();
  expect(await spawn("t3", "tester", "", { agent_id: "a1", agent_type: "tester" })).toBeNull();
});

test("Task is guarded like Agent, also while paused, and TaskCreate is not", async () => {
  const { spawn } = project({ "spanloop.yaml": `${TIERS}enforce: true\n` }, { SPANLOOP_PAUSE: "1" });
  expect((await spawn("t1", "tester", "", { tool_name: "Task" }))?.hookSpecificOutput?.permissionDecision).toBe("deny");
  expect(await spawn("t2", "tester", "", { tool_name: "TaskCreate" })).toBeNull();
});

test("a session that moves to another folder stays under its own project's guard", async () => {
  const env: NodeJS.ProcessEnv = {};
  const { cwd, spawn } = project({ "spanloop.yaml": `${TIERS}enforce: true\n` }, env);
  env.CLAUDE_PROJECT_DIR = cwd;
  expect((await spawn("t1", "tester", "", { cwd: scratch() }))?.hookSpecificOutput?.permissionDecision).toBe("deny");
});

test("a session's id cannot choose a path, and old sessions are forgotten", () => {
  const { project: places } = project().workspace;
  const memory = new SessionMemory(places, "../../../outside");
  expect([memory.claim(["a", "b"]), memory.claim(["b", "c"])]).toEqual([["a", "b"], ["c"]]);
  expect(readdirSync(join(places.storePath, "cache/hooks/claims"))).toEqual(["outside.jsonl"]);
  forgetOldSessions(places.storePath, new Date(Date.now() + 31 * DAY_MS));
  expect(memory.claimed().size).toBe(0);
});

test("any JSON gives an event or a plain error", () => {
  const keys = ["hook_event_name", "session_id", "cwd", "prompt", "tool_input", "tool_use_id", "agent_type"];
  const fields = Object.fromEntries(keys.map((key) => [key, fc.jsonValue()]));
  const event = fc.record({ ...fields, tool_name: fc.constant("Agent") }, { requiredKeys: [] });
  const property = fc.property(
    fc.oneof(
      event.map((value) => JSON.stringify(value)),
      fc.string(),
    ),
    (text) => {
      try {
        return typeof parseEvent(text).name === "string";
      } catch (error) {
        return error instanceof UserError;
      }
    },
  );
  fc.assert(property, { seed: 5, numRuns: 500 });
});

test("after a write the prompt hook loads neither DuckDB nor a parser, and has the index renewed behind it", {
  tags: "slow",
}, async () => {
  const { cwd, workspace } = project({ "spanloop.yaml": TIERS });
  await spanloop(cwd, ["ingest", "-"], { input: '{"id": "r1", "task": "Fix the login", "outcome": "success"}' });
  const prompt = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "s1", cwd, prompt: "login" });
  await spanloop(cwd, ["hook"], { input: prompt });
  await spanloop(cwd, ["exec", "--agent", "coder", "--", "true"]);
  expect(await bundlesLoadedBy(cwd, ["hook"], prompt)).toEqual(["main", "full-hook"]);
  expect(readFileSync(join(CLI, "../full-hook.cjs"), "utf8")).not.toMatch(/ZodError|YAMLParseError/);
  await recordingDone(cwd);
  expect((await query(workspace, "login", { updateElsewhere: async () => expect.fail() })).total_runs).toBe(2);
});
