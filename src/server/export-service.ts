import { setImmediate } from "node:timers/promises";
import type { Store } from "../store/store.ts";
import { plural } from "../text/format.ts";
import { Budget, type Reserve } from "./budget.ts";
import type { Encoding, PartialSuccess, Signal } from "./encodings.ts";
import { type Rejection, rejectionOf } from "./rejection.ts";

export interface Limits {
  /** Of one request, before and after inflating. */
  maxRequestBytes: number;
  /** Of all requests that have no answer yet. */
  maxQueueBytes: number;
  /** How long a sender may take over one request. */
  readTimeoutMs: number;
}

export interface Received {
  /** Spans acknowledged; one that was sent twice counts twice. */
  spans: number;
  refused_spans: number;
  rejected_requests: number;
}

const SHOWN_CAUSES = 3;

/** OTLP's Export call, whatever carries it. It answers only after the spans are durable, and else throws a Rejection. */
export class ExportService {
  readonly received: Received = { spans: 0, refused_spans: 0, rejected_requests: 0 };
  private readonly budget: Budget;
  private lastTurn: Promise<void> = Promise.resolve();

  constructor(
    private readonly target: Pick<Store, "append">,
    readonly limits: Limits,
    readonly onProblem: (problem: string) => void,
  ) {
    this.budget = new Budget(limits.maxRequestBytes, limits.maxQueueBytes);
  }

  export(signal: Signal, encoding: Encoding, read: (reserve: Reserve) => Promise<Buffer>): Promise<Buffer> {
    return this.budget.spend(async (reserve) => {
      const body = await read(reserve);
      reserve(body.length);
      if (signal === "traces") return encoding.response(signal, await this.store(encoding, body));
      const rejected = encoding.count(signal, body);
      const message = `spanloop stores traces only. Set OTEL_${signal.toUpperCase()}_EXPORTER=none, or send ${signal} elsewhere.`;
      return encoding.response(signal, rejected === 0 ? null : { rejected, message });
    });
  }

  /** Records that a request was turned away, and says how to answer it. */
  reject(error: unknown): Rejection {
    const rejection = rejectionOf(error);
    if (rejection.reason === "notFound") return rejection;
    this.received.rejected_requests++;
    this.onProblem(`A request was turned away. ${rejection.message}`);
    return rejection;
  }

  /**
   * Requests are decoded one to a turn of the event loop. Writing and compacting take a turn for each of their many
   * steps, and would stand still for most of the time behind all waiting requests.
   */
  private ownTurn(): Promise<void> {
    this.lastTurn = this.lastTurn.then(() => setImmediate());
    return this.lastTurn;
  }

  private async store(encoding: Encoding, body: Buffer): Promise<PartialSuccess | null> {
    await this.ownTurn();
    const { spans, refused, causes, isForeign } = encoding.spans(body);
    // Unknown fields must be ignored, but a bare 200 would let the author of a script think that all is well.
    if (isForeign) return { rejected: 0, message: "Nothing was stored: the request has no resourceSpans." };
    const count = spans.length;
    // Handed over, not shared: spans that are held while the disk works would cost every garbage collection.
    if (count > 0) await this.target.append({ spans: spans.splice(0) });
    this.received.spans += count;
    this.received.refused_spans += refused;
    if (refused === 0) return null;
    const message = `Refused ${plural(refused, "span")}: ${causes.slice(0, SHOWN_CAUSES).join("; ")}.`;
    this.onProblem(message);
    return { rejected: refused, message };
  }
}
