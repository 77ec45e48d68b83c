// Gives the team in the working folder each of the model server's tasks, and cancels the one that hangs.
import { pathToFileURL } from "node:url";

const [server, mode] = process.argv.slice(2);
const team = await import(pathToFileURL("team.mjs"));
const get = async (path) => (await fetch(server + path)).json();

for (let next = await get("/next-task"); next; next = await get("/next-task")) {
  const controller = new AbortController();
  if (next.cancel) get("/when-to-cancel").then(() => controller.abort());
  await team
    .run(next.task, { stream: mode === "streaming", signal: controller.signal })
    .catch((error) => console.error(`${next.task}: ${error}`));
}
await team.shutdown();
process.exit();
