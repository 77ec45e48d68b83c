import { expect, test } from "vitest";
import { JS_EXPORTERS, rowsAfter, sendFixedSpans } from "../support/exporters.ts";
import { spanId } from "../support/otlp.ts";

test("the JavaScript exporters for JSON, gzipped protobuf and gRPC deliver the same rows", {
  tags: "slow",
}, async () => {
  const [json, protobuf, grpc] = await Promise.all(
    Object.values(JS_EXPORTERS).map((exporter) => rowsAfter((address) => sendFixedSpans(exporter(address)))),
  );
  expect(json).toMatchObject([
    { role: "agent", status: "ok", service: "shop", duration_ms: expect.closeTo(9.000008, 6) },
    {
      parent_span_id: spanId(1),
      status_message: "timed out",
      attributes: { text: "naïve 😀", count: -42, share: 0.25, done: false, tags: ["a", "b"] },
      events: [{ name: "sent", time_unix_nano: "1772323200000002005", attributes: { bytes: 7 } }],
      links: [{ span_id: spanId(1), attributes: { why: "retry" } }],
    },
  ]);
  expect(protobuf).toEqual(json);
  expect(grpc).toEqual(json);
});
