/** How often an open page asks whether there is something new, if it has rested. */
export const POLL_MS = 4000;
const REST_FACTOR = 10;
const LONGEST_REST_MS = 120_000;

/** A page left open rests ten times the CPU time that the server states for its answers, so it hardly slows senders. */
export class Pace {
  private underWay = 0;
  private restUntil = 0;

  async count(request: Promise<Response>): Promise<Response> {
    this.underWay++;
    const response = await request.finally(() => this.underWay--);
    const cpuMs = Number(/cpu;dur=(\d+)/.exec(response.headers.get("server-timing") ?? "")?.[1] ?? 0);
    const now = Date.now();
    this.restUntil = Math.min(now + LONGEST_REST_MS, Math.max(now, this.restUntil) + cpuMs * REST_FACTOR);
    return response;
  }

  isRested(): boolean {
    return this.underWay === 0 && Date.now() >= this.restUntil;
  }
}
