// Runs the commands that people wait for, in the empty working folder, and keeps the bytecode that V8 made on the way.
// Its stdin is an event for the hook.
import { mkdirSync, writeFileSync } from "node:fs";
import { loadBundle, saveBytecode } from "../dist/load-bundle.js";

const TASK = "Fix the login redirect in src/login.ts";
const records = Array.from({ length: 40 }, (_, number) => ({
  id: `run-${number}`,
  task: `${TASK}, part ${number}`,
  agent: `agent-${number % 3}`,
  tags: ["auth"],
  files_touched: ["src/login.ts"],
  ...(number % 2 === 0
    ? { outcome: "success", tools_used: ["read", "edit", "test"] }
    : { outcome: "failure", tools_used: ["edit"], error_message: `timeout after ${number} s` }),
}));
writeFileSync("runs.jsonl", records.map((record) => JSON.stringify(record)).join("\n"));
// Or the project would be a repository that the folder happens to lie in.
mkdirSync(".git");
writeFileSync("spanloop.yaml", "agents: { coder: operational }\n");

const { main } = loadBundle("main");
const exec = ["exec", "--agent", "coder", "--", process.execPath, "--version"];
const guard = ["guard", "--parent", "lead", "--child", "coder"];
for (const words of [exec, ["ingest", "runs.jsonl"], ["stats"], ["runs"], ["learn"], ["query", TASK], guard, ["hook"]])
  await main(words);
saveBytecode();
