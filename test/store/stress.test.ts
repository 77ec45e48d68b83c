// @module-tag slow
import { test } from "vitest";
import { openShell } from "./shell.ts";
import { COUNTS, stress } from "./stress.ts";

test("resends, racing writers and kill -9 lose and double nothing, and no read fails", async () => {
  await stress(async (storePath) => {
    const [reconnecting, heldOpen] = [await openShell(storePath), await openShell(storePath)];
    return [
      async () => (await reconnecting.query(COUNTS, { reconnect: true }))[0],
      async () => (await heldOpen.query(COUNTS))[0],
    ];
  });
}, 300_000);
