import { setTimeout as sleep } from "node:timers/promises";
import { Pace, POLL_MS } from "../../../src/dashboard/pace.ts";

async function read(request: Promise<Response>): Promise<{ revision: string; is_empty: boolean }> {
  const response = await request;
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

/** The milliseconds that `serve` takes to answer a query of the dashboard. */
export async function timeQuery(url: string, address: string): Promise<{ ms: number }> {
  const start = performance.now();
  await read(fetch(`${url}/api/${address}`));
  return { ms: performance.now() - start };
}

export interface OpenDashboard {
  close(): Promise<void>;
}

/** Asks what a browser that shows the Overview asks, at its pace. It resolves once the page would be drawn. */
export async function openDashboard(url: string): Promise<OpenDashboard> {
  const [pace, closing] = [new Pace(), new AbortController()];
  const { signal } = closing;
  const ask = (name: string) => read(pace.count(fetch(`${url}/api/${name}`, { signal })));
  let shown: string | undefined;
  const refresh = async (): Promise<void> => {
    const { revision, is_empty } = await ask("state");
    if (is_empty || revision === shown) return;
    shown = revision;
    await ask("overview");
  };
  const poll = async (): Promise<void> => {
    while (await sleep(POLL_MS, true, { signal })) if (pace.isRested()) await refresh();
  };
  await refresh();
  const polling = poll().catch((error: unknown) => (signal.aborted ? undefined : Promise.reject(error)));
  return {
    async close() {
      closing.abort();
      await polling;
    },
  };
}
