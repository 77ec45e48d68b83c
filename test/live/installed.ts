import { hasOnlyLoopback } from "./loopback-only.ts";

if (!process.env.SPANLOOP_TEST_LIVE || !hasOnlyLoopback())
  throw new Error("Start these tests with `npm run test:live`, which cuts them off from the network.");

/** What main.ts installed, by part; and the folder that keeps each run's spans and model log, if one was asked for. */
export const { installed, keep } = JSON.parse(process.env.SPANLOOP_TEST_LIVE);
