import { networkInterfaces } from "node:os";

/** Arguments of `unshare`. The command that follows them runs in a network namespace that has only loopback. */
export const LOOPBACK_ONLY = ["--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

export const hasOnlyLoopback = () => Object.keys(networkInterfaces()).join() === "lo";
