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
async function cpuMilliseconds() {
  await sleep(5);
  return Number(readOfAdapter("schedstat").split(" ")[0]) / 1e6;
}

const frame = async () => Number(await session.shown("Timing", "frame"));
while ((await frame()) < HOUR_FRAMES) {
  await session.ask("continue");
  await sleep(500);
  await Promise.all([session.waitForEvent("stopped"), session.ask("pause")]);
}
const debugged = ((await cpuMilliseconds()) * 50) / (await frame());
const times = [];
while (times.length < STEP_COUNT) {
  const start = await cpuMilliseconds();
  await Promise.all([session.waitForEvent("stopped"), session.ask("stepBack")]);
  times.push((await cpuMilliseconds()) - start);
}
times.sort((a, b) => a - b);
const megabytes = Number(readOfAdapter("status").match(/VmHWM:\s*(\d+)/)[1]) / 1024;
await session.stop();

// In ticks of 10 ms, of the children that have ended.
const childTicks = () => Number(readFileSync("/proc/self/stat", "utf8").split(" ")[15]);
const ticks = childTicks();
execFileSync(twin8, ["run", program, ...args, "--frames", HOUR_FRAMES], { stdio: "ignore" });
const plain = ((childTicks() - ticks) * 10 * 50) / HOUR_FRAMES;
const figures = [times[STEP_COUNT / 2], times.at(-1), debugged, plain, megabytes];
console.log(`| ${basename(program)} | ${figures.map((figure) => figure.toFixed(2)).join(" | ")} |`);
