// Writes one trace and compacts, and is killed with SIGKILL just before its nth change to the store's names.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const [db, step, spans] = process.argv.slice(2);
let steps = 0;
for (const [holder, name] of [
  [fs, "renameSync"],
  [fs, "linkSync"],
  [fs, "rmSync"],
]) {
  const original = holder[name];
  holder[name] = (...args) => {
    const isStep = name !== "rmSync" || /\/(hot|cold)\//.test(args[0]);
    if (isStep && ++steps === Number(step)) process.kill(process.pid, "SIGKILL");
    return original(...args);
  };
}
syncBuiltinESMExports();

const { openWorkspace } = await import("../../../dist/index.js");
const workspace = openWorkspace({ db });
await workspace.store.append({
  spans: JSON.parse(spans, (key, value) => (key.endsWith("_ns") ? BigInt(value) : value)),
});
fs.writeSync(1, "acknowledged");
await workspace.store.compact();
await workspace.close();
