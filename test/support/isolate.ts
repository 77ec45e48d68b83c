// Keeps the settings, agents and telemetry of whoever runs the tests out of them.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const home = mkdtempSync(join(tmpdir(), "spanloop-home-"));
process.env.REAL_HOME ??= process.env.HOME;
process.env.HOME = home;
for (const name of Object.keys(process.env)) {
  if (/^(SPANLOOP_(?!DATA|TEST_)|OTEL_|CLAUDE_|CODEX_|BRAINTRUST_|XDG_|TRACEPARENT|GITHUB_)/.test(name))
    delete process.env[name];
}
// With it, every Node that a test starts first reads all certificates. No test needs TLS to another host.
delete process.env.NODE_EXTRA_CA_CERTS;
afterAll(() => rmSync(home, { recursive: true, force: true }));
