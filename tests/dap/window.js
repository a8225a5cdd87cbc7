// Needs a display and xdotool, so `.ci/run window` runs it under Xvfb.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Session } from "./client.js";

process.env.SDL_AUDIODRIVER = "dummy";

function shell(command) {
  return execFileSync("sh", ["-c", command], { timeout: 30000, maxBuffer: 1 << 24 });
}

// Of the pixels of the display.
function countRed() {
  const pixels = shell("xwd -root -silent | xwdtopnm -quiet | pamdepth 255 | ppmhist -noheader");
  return Number(pixels.toString().match(/^\s*255\s+0\s+0\s+\d+\s+(\d+)/m)?.[1] ?? 0);
}

test("the window shows the stop, keeps time, and takes keys that replays keep", async (t) => {
  const session = await Session.open(t, "key.6502", { window: true });
  shell("xdotool search --sync --onlyvisible --name 'twin8 debugger' windowfocus --sync");
  await session.breakAt({ mark: "wait", hitCondition: "50" }, "pressed");
  const start = performance.now();
  assert.equal(await session.move("continue"), "wait");
  assert.ok(performance.now() - start > 900, "fifty frames take a second");
  assert.ok(countRed() > 100000);

  await session.ask("continue");
  const stopped = session.waitForEvent("stopped");
  shell("xdotool keydown space");
  await stopped;
  shell("xdotool keyup space");
  const cycle = await session.shown("Timing", "cycles since entry");
  assert.equal(await session.move("reverseContinue"), "wait");
  await session.breakAt();
  await session.move("reverseContinue");
  assert.equal(session.stopped.reason, "entry");
  await session.breakAt("pressed");
  assert.equal(await session.move("continue"), "pressed");
  assert.equal(await session.shown("Timing", "cycles since entry"), cycle);
});

test("a session with a window keeps a memory view up to date", async (t) => {
  const session = await Session.open(t, "key.6502", { window: true });
  await session.ask("readMemory", { memoryReference: "0x1900", count: 1 });
  const [event] = await Promise.all([session.waitForEvent("memory"), session.move("next")]);
  assert.equal(event.body.memoryReference, "0x1900");
});
