import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { toJson } from "../../../src/model/json.ts";
import { Stage } from "../../../src/model/span.ts";
import { parseExactJson } from "../../../src/sources/exact-json.ts";
import { decodeJson } from "../../../src/sources/otlp/decode-json.ts";
import { decodeProtobuf } from "../../../src/sources/otlp/decode-protobuf.ts";
import { MalformedError, TOO_DEEP } from "../../../src/sources/otlp/request.ts";
import { seededRandom } from "../../../src/statistics/random.ts";
import { otlpRequest, otlpSpan, START_NS, spanId, TRACE_ID, toProtobuf } from "../../support/otlp.ts";

const fromJson = (request: object) => decodeJson(parseExactJson(JSON.stringify(request)));
const fromProtobuf = (request: object) => decodeProtobuf(toProtobuf(request));
const pairs = (values: object) => Object.entries(values).map(([key, value]) => ({ key, value }));

const FULL_SPAN = otlpSpan(1, {
  parentSpanId: spanId(2),
  kind: 3,
  flags: 257,
  status: { code: 2, message: "boom" },
  attributes: pairs({
    text: { stringValue: "naïve \u0000 😀" },
    empty: { stringValue: "" },
    no: { boolValue: false },
    negative: { intValue: "-7" },
    huge: { intValue: "9223372036854775807" },
    half: { doubleValue: 0.5 },
    nan: { doubleValue: "NaN" },
    low: { doubleValue: "-Infinity" },
    bytes: { bytesValue: "AP8=" },
    nothing: {},
    list: { arrayValue: { values: [{ intValue: 1 }, { kvlistValue: { values: pairs({ a: { boolValue: true } }) } }] } },
  }),
  events: [{ name: "retry", timeUnixNano: String(START_NS), attributes: pairs({ try: { intValue: "2" } }) }],
  links: [{ traceId: TRACE_ID, spanId: spanId(9) }],
});

describe.each([
  ["JSON", fromJson],
  ["protobuf", fromProtobuf],
])("%s", (_, decode) => {
  const one = (fields: object) => decode(otlpRequest(otlpSpan(1, fields))).spans[0];

  test("every field and every kind of value is kept exactly", () => {
    expect(decode(otlpRequest(FULL_SPAN)).spans).toEqual([
      {
        trace_id: TRACE_ID,
        span_id: spanId(1),
        parent_span_id: spanId(2),
        name: "span 1",
        kind: 3,
        start_ns: START_NS,
        end_ns: START_NS + 5_000_002n,
        status: "error",
        status_message: "boom",
        attributes: {
          text: "naïve \u0000 😀",
          empty: "",
          no: false,
          negative: -7,
          huge: "9223372036854775807",
          half: 0.5,
          nan: "NaN",
          low: "-Infinity",
          bytes: "AP8=",
          nothing: null,
          list: [1, { a: true }],
        },
        resource: { "service.name": "shop" },
        scope_name: "test",
        scope_version: "1",
        events: [{ name: "retry", time_unix_nano: String(START_NS), attributes: { try: 2 } }],
        links: [{ trace_id: TRACE_ID, span_id: spanId(9), attributes: {} }],
        source: "otlp",
        stage: Stage.finished,
      },
    ]);
  });

  test("a span with a bad id is refused by name, and the others are kept", () => {
    const bad = [{ traceId: "" }, { spanId: spanId(0) }, { traceId: "abcd" }, { parentSpanId: "ab" }];
    const { spans, refused, causes } = decode(otlpRequest(...bad.map((fields) => otlpSpan(1, fields)), otlpSpan(2)));
    expect([spans.map(({ name }) => name), refused]).toEqual([["span 2"], 4]);
    expect(causes).toEqual([
      'span "span 1": it has no trace id',
      'span "span 1": its span id is all zeros',
      'span "span 1": its trace id "abcd" is not 16 bytes',
      'span "span 1": its parent span id "ab" is not 8 bytes',
    ]);
  });

  test.each(["", spanId(0)])("the parent id %j makes a root", (parentSpanId) => {
    expect(one({ parentSpanId })?.parent_span_id).toBeNull();
  });

  test.each(["0", "11651379494838206464"])("the end time %s makes an unfinished span", (endTimeUnixNano) => {
    expect(one({ endTimeUnixNano })).toMatchObject({ end_ns: null, stage: Stage.pending });
  });

  test("an attribute named __proto__ is an attribute", () => {
    const attributes = [{ key: "__proto__", value: { kvlistValue: { values: pairs({ a: { intValue: 1 } }) } } }];
    expect(toJson(one({ attributes })?.attributes)).toBe('{"__proto__":{"a":1}}');
  });

  test("a value that nests too deeply is cut, and its span is kept", () => {
    let value: object = { intValue: 1 };
    for (let depth = 0; depth < 40; depth++) value = { arrayValue: { values: [value] } };
    const kept = toJson(one({ attributes: pairs({ deep: value }) })?.attributes.deep);
    expect(kept).toBe(`${"[".repeat(33)}"${TOO_DEEP}"${"]".repeat(33)}`);
  });
});

test("any request gives the same spans from protobufjs's bytes as from JSON", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ maxLength: 3 }),
    fc.string({ minLength: 60, maxLength: 200 }),
  );
  const hex = (bytes: number) =>
    fc.uint8Array({ minLength: bytes, maxLength: bytes }).map((id) => Buffer.from(id).toString("hex"));
  const time = fc.bigInt({ min: 0n, max: 2n ** 64n - 1n }).map(String);
  const { attributes } = fc.letrec((tie) => ({
    attributes: fc.array(fc.record({ key: text, value: tie("value") }), { maxLength: 4 }),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.record({ stringValue: text }),
      fc.record({ boolValue: fc.boolean() }),
      fc.record({ intValue: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }).map(String) }),
      fc.record({ doubleValue: fc.double().map((value) => (Number.isFinite(value) ? value : String(value))) }),
      fc.record({ bytesValue: fc.uint8Array().map((bytes) => Buffer.from(bytes).toString("base64")) }),
      fc.record({ arrayValue: fc.record({ values: fc.array(tie("value"), { maxLength: 3 }) }) }),
      fc.record({ kvlistValue: fc.record({ values: tie("attributes") }) }),
    ),
  }));
  const few = <Item>(item: fc.Arbitrary<Item>) => fc.array(item, { maxLength: 2 });
  const ids = { traceId: hex(16), spanId: hex(8) };
  const span = fc.record(
    {
      ...ids,
      parentSpanId: hex(8),
      name: text,
      kind: fc.integer({ min: -1, max: 7 }),
      startTimeUnixNano: time,
      endTimeUnixNano: time,
      attributes,
      status: fc.record({ code: fc.integer({ min: -1, max: 3 }), message: text }),
      events: few(fc.record({ name: text, timeUnixNano: time, attributes })),
      links: few(fc.record({ ...ids, attributes })),
    },
    { requiredKeys: ["traceId", "spanId"] },
  );
  const scopeSpans = few(fc.record({ scope: fc.record({ name: text, version: text }), spans: few(span) }));
  fc.assert(
    fc.property(
      fc.record({ resourceSpans: few(fc.record({ resource: fc.record({ attributes }), scopeSpans })) }),
      (request) => {
        expect(fromProtobuf(request)).toEqual(fromJson(request));
      },
    ),
    { seed: 2, numRuns: 300 },
  );
});

describe("JSON as real files write it", () => {
  const plain = JSON.stringify(otlpRequest(FULL_SPAN));
  const base64 = (hex: string) => Buffer.from(hex, "hex").toString("base64");
  const halves = (ns: bigint) => JSON.stringify({ low: Number(BigInt.asIntN(32, ns)), high: Number(ns >> 32n) });

  test.each<[string, string]>([
    ["upper-case ids", plain.replaceAll(TRACE_ID, TRACE_ID.toUpperCase())],
    ["base64 ids", plain.replace(/(?<=Id":")\w+/g, base64)],
    ["64-bit integers as bare numbers", plain.replace(/(?<=(?:Nano|intValue)":)"(-?\d+)"/g, "$1")],
    ["times in two halves", plain.replace(/(?<=Nano":)"(\d+)"/g, (_, ns) => halves(BigInt(ns)))],
    [
      "enum names",
      plain.replace('"kind":3', '"kind":"SPAN_KIND_CLIENT"').replace('"code":2', '"code":"STATUS_CODE_ERROR"'),
    ],
    [
      "snake_case keys",
      plain.replace(/"\w+":/g, (key) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)),
    ],
    ["nulls and unknown fields", plain.replace('"flags"', '"traceState":null,"future":{"a":[1]},"flags"')],
    [
      "Tempo's names",
      plain
        .replace("resourceSpans", "batches")
        .replace("scopeSpans", "instrumentationLibrarySpans")
        .replace('"scope"', '"instrumentationLibrary"'),
    ],
  ])("%s", (_, text) => {
    expect(text).not.toBe(plain);
    expect(decodeJson(parseExactJson(text))).toEqual(decodeJson(parseExactJson(plain)));
  });

  test("a span that is no object, or whose time is no time, is refused alone", () => {
    const { spans, causes } = fromJson(otlpRequest(7, otlpSpan(1, { endTimeUnixNano: "soon" }), otlpSpan(2)));
    expect(spans).toHaveLength(1);
    expect(causes[0]).toContain("a span must be an object");
    expect(causes[1]).toContain('endTimeUnixNano "soon" is not a time');
  });

  test.each([[[]], [{ resourceSpans: {} }], [{ resourceSpans: [{ scopeSpans: [{ spans: "x" }] }] }]])(
    "%j is malformed",
    (request) => {
      expect(() => fromJson(request)).toThrow(MalformedError);
    },
  );
});

test("protobuf fields may come in any order", () => {
  const [{ resource, scopeSpans } = {}] = otlpRequest(otlpSpan(1)).resourceSpans;
  const parts = [toProtobuf({ scopeSpans }, "ResourceSpans"), toProtobuf({ resource }, "ResourceSpans")];
  const body = Buffer.concat(parts);
  expect(decodeProtobuf(Buffer.concat([Buffer.from([0x0a, body.length]), body]))).toEqual(
    fromJson(otlpRequest(otlpSpan(1))),
  );
});

describe("damaged input gives spans or a MalformedError, and nothing else", () => {
  const random = seededRandom(3);
  const below = (limit: number) => Math.floor(random() * limit);
  const survives = (decode: () => unknown) => {
    try {
      decode();
      return true;
    } catch (error) {
      if (error instanceof MalformedError) return false;
      throw error;
    }
  };

  test("protobuf that is cut short is always noticed", () => {
    const bytes = toProtobuf(otlpRequest(FULL_SPAN));
    const lengths = Array.from({ length: bytes.length - 1 }, (_, place) => place + 1);
    expect(lengths.filter((length) => survives(() => decodeProtobuf(bytes.subarray(0, length))))).toEqual([]);
  });

  test("protobuf with changed bytes", { tags: "slow" }, () => {
    const bytes = toProtobuf(otlpRequest(FULL_SPAN, FULL_SPAN));
    const results = Array.from({ length: 20_000 }, () => {
      const changed = Buffer.from(bytes);
      for (let changes = 1 + below(4); changes > 0; changes--) changed[below(changed.length)] = below(256);
      return survives(() => decodeProtobuf(changed));
    });
    expect(new Set(results)).toEqual(new Set([true, false]));
  });

  test("JSON with values of other types", () => {
    const odd = [null, 0, -1.5, 1e300, "", "x", true, [], [null], {}, { values: 1 }, { high: "x" }, { toString: 1 }];
    const text = JSON.stringify(otlpRequest(FULL_SPAN));
    const results = Array.from({ length: 4000 }, () =>
      survives(() => decodeJson(JSON.parse(text, (_, value) => (random() < 0.04 ? odd[below(odd.length)] : value)))),
    );
    expect(new Set(results)).toEqual(new Set([true, false]));
  });
});

test("words that differ in one byte, or only in length, are never taken for each other", () => {
  const words = Array.from({ length: 70 }, (_, length) => [
    "a".repeat(length),
    ...Array.from({ length }, (_, place) =>
      [..."bé"].map((odd) => "a".repeat(place) + odd + "a".repeat(length - place - 1)),
    ),
  ]).flat(2);
  const request = otlpRequest(
    otlpSpan(1, { attributes: words.map((word) => ({ key: word, value: { stringValue: word } })) }),
  );
  // The second time, the table of words is full of them.
  for (const _ of [1, 2])
    expect(fromProtobuf(request).spans[0].attributes).toEqual(Object.fromEntries(words.map((word) => [word, word])));
});
