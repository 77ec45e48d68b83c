import { expect, test } from "vitest";
import { listLessons } from "../../src/learning/lessons/list.ts";
import { retrospectionsOf } from "../../src/learning/retrospection/store.ts";
import { batchOf, judged, project, times } from "./sessions.ts";

const [ENABLE, DISABLE, WARM] = ["enable", "disable", "warm"].map(
  (verb) => `Always ${verb} the response cache when running the integration tests for the billing service.`,
);

test("a written retrospection keeps each of two like learnings, and each becomes a lesson", () => {
  const { workspace, tell } = project();
  tell({ learned: [ENABLE, DISABLE] });
  expect(retrospectionsOf(workspace.journal).all()[0].learnings).toHaveLength(2);
  expect(listLessons(workspace, { statuses: ["pending"] }).map(({ text }) => text)).toEqual([ENABLE, DISABLE]);
});

test("unheeded advice is one issue only in the same words", async () => {
  const { recurring_issues } = await judged([
    ...times(3, { learned: [ENABLE], applied: false }),
    ...times(3, { learned: [WARM], applied: false }),
  ]);
  expect(recurring_issues).toMatchObject([ENABLE, WARM].map((description) => ({ description, count: 3 })));
});

test("opposite failures are two issues", async () => {
  const failed = ["The response cache was left enabled", "The response cache was left disabled"];
  const { recurring_issues } = await judged(times(5, { failed }));
  expect(recurring_issues.map(({ description }) => description)).toEqual(failed);
});

test.each([DISABLE, ENABLE.replace("Always", "Never")])("to follow %j is not to apply its opposite", async (other) => {
  const { workspace, tell } = project();
  tell({ learned: [ENABLE] }, ...times(4, { learned: [other] }));
  const { lessons } = (await batchOf(workspace)).application;
  expect(lessons.filter(({ applied_in }) => applied_in.length > 0).map(({ text }) => text)).toEqual([other]);
});
