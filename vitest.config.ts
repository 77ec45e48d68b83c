import { defineConfig } from "vitest/config";

const common = { testTimeout: 120_000, hookTimeout: 120_000, setupFiles: ["test/support/isolate.ts"] };

export default defineConfig({
  test: {
    // The default leaves one core idle, which on two is half of them.
    maxWorkers: "100%",
    globalSetup: ["test/support/build.ts"],
    projects: [
      { test: { ...common, name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/{data,live}/**"] } },
      // Checks on third-party data sets, which are not in this repository: SPANLOOP_DATA names their folder.
      { test: { ...common, name: "data", include: ["test/data/**/*.test.ts"] } },
      // Other people's programs, which test/live/main.ts installs.
      { test: { ...common, name: "live", include: ["test/live/**/*.test.ts"], testTimeout: 300_000 } },
    ],
  },
});
