import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { programPath, Session, twin8 } from "./client.js";

function frame(text) {
  return `Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`;
}

function request(seq, command, args) {
  return frame(JSON.stringify({ seq, type: "request", command, arguments: args }));
}

// The responses to a whole input, which must not upset the adapter.
function responsesTo(...parts) {
  const { status, stdout, stderr } = spawnSync(twin8, ["dap"], { input: parts.join("") });
  assert.deepEqual([status, stderr.toString()], [0, ""]);
  const bodies = stdout.toString().split(/Content-Length: \d+\r\n\r\n/).slice(1);
  return bodies.map((body) => JSON.parse(body)).filter(({ type }) => type === "response");
}

test("a bad message gets an error, and the next is served", () => {
  const bad = [
    frame("{nonsense"),
    frame("[1]"),
    frame('{"seq":1,"type":"request"}'),
    "Content-Length: x\r\n\r\n",
    frame(" ".repeat(33 << 20)),
    request(2, "dance"),
    request(3, "next"),
    request(4, "launch", 7),
  ];
  const responses = responsesTo(...bad, request(5, "cancel"), request(6, "initialize"));
  assert.deepEqual(
    responses.map(({ success }) => success),
    [...bad.map(() => false), true, true],
  );
  assert.equal(responses.at(-1).request_seq, 6);
});

// All of it is in the pipe before the launch is read, so the program that takes over must be given it.
test("a launch that wants a window loses nothing, and goes on if there is no display", () => {
  const path = programPath("count.6502");
  const input = [
    request(1, "initialize", { linesStartAt1: false }),
    request(2, "launch", { program: path, window: true, stopOnEntry: true }),
    request(3, "stackTrace"),
  ].join("");
  const { status, stdout } = spawnSync(twin8, ["dap"], { input, env: { PATH: process.env.PATH } });
  const bodies = stdout.toString().split(/Content-Length: \d+\r\n\r\n/).slice(1);
  const messages = bodies.map((body) => JSON.parse(body));
  assert.equal(status, 0);
  assert.deepEqual(
    messages.map(({ seq }) => seq),
    messages.map((_, index) => index + 1),
  );
  assert.match(stdout.toString(), /goes on without a window/);
  const line = new Session("count.6502").lineOf("start") - 1;
  assert.equal(messages.at(-1).body.stackFrames[0].line, line);
});

test("a launch that wants a window goes on if twin8-sdl cannot load its library", (t) => {
  const folder = mkdtempSync(`${tmpdir()}/twin8-`);
  t.after(() => rmSync(folder, { recursive: true }));
  copyFileSync(twin8, `${folder}/twin8`);
  writeFileSync(`${folder}/twin8-sdl`, "#!/bin/sh\nexit 127\n", { mode: 0o755 });
  const input = request(1, "launch", { program: programPath("count.6502"), window: true });
  const { status, stdout } = spawnSync(`${folder}/twin8`, ["dap"], { input });
  assert.equal(status, 0);
  assert.match(stdout.toString(), /"success":true.*needs SDL2.*"initialized"/s);
});

test("SDL is not loaded without a window", { skip: process.platform !== "linux" }, async (t) => {
  const session = await Session.open(t, "count.6502");
  assert.doesNotMatch(readFileSync(`/proc/${session._adapterProcess.pid}/maps`, "utf8"), /sdl/i);
});

test("a launch that fails says why, and may be tried again", () => {
  const program = programPath("count.6502");
  const launches = [
    [{ program: "missing.6502" }, /missing\.6502/],
    [{ program, args: ["--wrong"] }, /--wrong/],
    [{ program, args: [1] }, /list of strings/],
    [{ program, test: "none" }, /no TEST "none"/],
    [{ program: programPath("runaway.6502") }, /runaway\.6502:\d+:\d+: error: .*limit/],
  ];
  const responses = responsesTo(
    ...launches.map(([args]) => request(1, "launch", args)),
    request(2, "launch", { program }),
  );
  launches.forEach(([, pattern], index) => assert.match(responses[index].message, pattern));
  assert.equal(responses.at(-1).success, true);
});

test("wrong arguments are refused, and the session goes on", async (t) => {
  const session = await Session.open(t, "count.6502");
  const refused = [
    ["variables", { variablesReference: 99 }],
    ["evaluate", { expression: "nothing +" }],
    ["evaluate", { expression: "score,0" }],
    ["readMemory", { memoryReference: "nowhere", count: 1 }],
    ["writeMemory", { memoryReference: "0x1900", data: "***" }],
    ["writeMemory", { memoryReference: "0xFFFF", data: "AAAA" }],
    ["disassemble", { memoryReference: "0", instructionCount: 1e15 }],
    ["setExpression", { expression: "ships", value: "1" }],
  ];
  for (const [command, args] of refused) {
    await assert.rejects(session.ask(command, args), Error, command);
  }
  const points = await session.breakAt({ mark: "inx", hitCondition: "often" }, "wrong");
  assert.deepEqual(points.map(({ verified }) => verified), [false, false]);
  await session.breakAt({ mark: "cpx", condition: "PEEK(nowhere)" });
  assert.equal(await session.move("continue"), "cpx");
  assert.match(session.output, /nowhere/);
});
