import { defineConfig } from "vitest/config";

const tags = [{ name: "slow", description: "Left to `npm run test:slow`." }];
const common = { tags, testTimeout: 120_000, hookTimeout: 120_000, setupFiles: ["test/support/isolate.ts"] };

export default defineConfig({
  test: {
    // The default leaves one core idle, which on two is half of them.
    maxWorkers: "100%",
    globalSetup: ["test/support/build.ts"],
    projects: [
      // Files share a process, since loading the source again for each is slow.
      {
        test: {
          ...common,
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{data,live}/**"],
          isolate: false,
        },
      },
      // Checks on third-party data sets, which are not in this repository: SPANLOOP_DATA names their folder.
      { test: { ...common, name: "data", include: ["test/data/**/*.test.ts"] } },
      // Other people's programs, which test/live/main.ts installs.
      { test: { ...common, name: "live", include: ["test/live/**/*.test.ts"], testTimeout: 300_000 } },
    ],
  },
});
