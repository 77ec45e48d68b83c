// Lets `npm test`, `npm start` and `npm run demo` work alone in a fresh clone.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync("node_modules/esbuild")) execFileSync("npm", ["ci", "--include=dev"], { stdio: "inherit" });
// Vitest builds by itself.
else if (!process.argv.includes("--install-only")) await import("./build.mjs");
