import fc from "fast-check";
import { expect, test } from "vitest";
import { Query } from "../../src/learning/retrieval/relevance.ts";
import { meaningOf, tellTheSame } from "../../src/learning/text/meaning.ts";
import { coverage, likeness } from "../../src/learning/text/score.ts";
import { termsOf } from "../../src/learning/text/terms.ts";
import { qValues, twoSidedP } from "../../src/statistics/significance.ts";

const similarity = (a, b) => likeness(meaningOf(a), meaningOf(b));

test("an identifier counts whole and in parts, however it is spelled", () => {
  expect(termsOf("parseHTTPHeader")).toEqual(termsOf("parse_http_header"));
  expect(termsOf("parseHTTPHeader")).toEqual(expect.arrayContaining([...termsOf("parse http header")]));
  expect(termsOf("parseHTTPHeader")).toHaveLength(4);
});

test.each([
  ["migrate", "migrations"],
  ["retries", "retry"],
  ["running", "runs"],
  ["cached", "caching"],
  ["authentication", "auth"],
  ["Café", "cafe"],
  ["ВХОД", "вход"],
  ["ошибками", "ошибка"],
  ["deploys", "deployment"],
  ["documents", "documentation"],
  ["dependencies", "deps"],
])("%s and %s are one term", (a, b) => {
  expect(termsOf(a)).toEqual(termsOf(b));
});

test.each([
  ["access", "accessibility"],
  ["perform", "performance"],
  ["general", "generate"],
  ["news", "new"],
])("%s and %s are two terms", (a, b) => {
  expect(termsOf(a)).not.toEqual(termsOf(b));
});

test("coverage is the share of a text that another has, however long that is", () => {
  expect(coverage(meaningOf("slow checkout page"), meaningOf("the sluggish checkout page of our old shop"))).toBe(1);
  expect(coverage(meaningOf("checkout page shop logo"), meaningOf("checkout page"))).toBe(0.5);
});

test("texts that differ in a pair of opposites do not tell the same", () => {
  const same = (a, b) => tellTheSame(meaningOf(a), meaningOf(b));
  expect(same("The response cache was enabled", "Response caching is enabled")).toBe(true);
  expect(same("The response cache was enabled", "The response cache was disabled")).toBe(false);
  expect(same("The upload batch is too big", "The upload batch is too small")).toBe(false);
});

test("script without spaces is compared by pairs of characters", () => {
  expect(similarity("修复登录错误", "登录页面")).toBeGreaterThan(0);
  expect(similarity("修复登录错误", "烤香蕉面包")).toBe(0);
});

test("a rare word in common counts more than a usual one", () => {
  const query = new Query("client checksum", (term) => (term === "client" ? 1 : 2));
  const relevance = (task) => query.relevanceOf({ task, tags: [], files_touched: [] });
  expect(relevance("server checksum")).toBeGreaterThan(relevance("client server"));
});

test("similarity is symmetric and from 0 to 1 for any text", () => {
  const text = fc.string({ unit: "binary" });
  fc.assert(
    fc.property(text, text, (a, b) => {
      expect(similarity(a, b)).toBeCloseTo(similarity(b, a));
      expect(similarity(a, b)).toBeGreaterThanOrEqual(0);
      expect(similarity(a, b)).toBeLessThanOrEqual(1);
    }),
    { seed: 1 },
  );
});

test("p and q values agree with the tables", () => {
  expect(twoSidedP(0)).toBe(1);
  expect(twoSidedP(-1.959964)).toBeCloseTo(0.05, 6);
  expect(twoSidedP(5) / 5.733e-7).toBeCloseTo(1, 3);
  expect(qValues([0.04, 0.01, 0.03, 0.8]).map((q) => q.toFixed(3))).toEqual(["0.053", "0.040", "0.053", "0.800"]);
});
