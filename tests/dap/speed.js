// node speed.js PROGRAM [ARG...]: a row for the benchmark. It runs the program for an hour of
// machine time, and then times steps back. It reads the adapter's CPU time and memory from /proc.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Session, twin8 } from "./client.js";

const HOUR_FRAMES = 50 * 60 * 60;
const STEP_COUNT = 200;
const [program, ...args] = process.argv.slice(2);

const session = await Session.open({ after() {} }, "", { program, args });

function readOfAdapter(name) {
  return readFileSync(`/proc/${session._adapterProcess.pid}/${name}`, "utf8");
}

// The kernel brings this up to date when the adapter sleeps.
async function cpuMillisecondsAfter(wait) {
  await sleep(wait);
  return Number(readOfAdapter("schedstat").split(" ")[0]) / 1e6;
}

while (Number(await session.shown("Timing", "frame")) < HOUR_FRAMES) {
  await session.ask("continue");
  await sleep(500);
  await Promise.all([session.waitForEvent("stopped"), session.ask("pause")]);
}
// The adapter begins its prefetch for the next step after 5 ms. A request that does nothing shows
// how much of a step's time is the host's.
const times = [];
const wholeTimes = [];
const emptyTimes = [];
while (times.length < STEP_COUNT) {
  const start = await cpuMillisecondsAfter(10);
  await Promise.all([session.waitForEvent("stopped"), session.ask("stepBack")]);
  times.push((await cpuMillisecondsAfter(1)) - start);
  const end = await cpuMillisecondsAfter(15);
  wholeTimes.push(end - start);
  await session.ask("threads");
  emptyTimes.push((await cpuMillisecondsAfter(1)) - end);
}
times.sort((a, b) => a - b);
const megabytes = Number(readOfAdapter("status").match(/VmHWM:\s*(\d+)/)[1]) / 1024;
await session.stop();

// In ticks of 10 ms, of the children that have ended.
const childTicks = () => Number(readFileSync("/proc/self/stat", "utf8").split(" ")[15]);
const ticks = childTicks();
execFileSync(twin8, ["run", program, ...args, "--frames", HOUR_FRAMES], { stdio: "ignore" });
const plain = (childTicks() - ticks) * 10;
const limit = (plain * 50) / HOUR_FRAMES;
const others = [Math.max(...emptyTimes), Math.max(...wholeTimes), megabytes];
const figures = [times[STEP_COUNT / 2], times.at(-1), limit, ...others];
console.log(`| ${basename(program)} | ${figures.map((figure) => figure.toFixed(2)).join(" | ")} |`);
