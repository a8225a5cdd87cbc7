import assert from "node:assert/strict";
import { test } from "node:test";
import { Session } from "./client.js";

test("registers, flags and cycles follow the instructions", async (t) => {
  const session = await Session.open(t, "count.6502");
  await session.move("next");
  assert.equal(await session.shown("Registers", "PC"), "&1902 (6402)");
  assert.equal(await session.shown("Flags", "Z"), "1");
  assert.equal(await session.shown("Timing", "cycles since the last stop"), "2");
  await session.move("next");
  // JSR 6, LDA 4, twice CLC 2 and ADC 2, STA 4, RTS 6.
  assert.equal(await session.shown("Timing", "cycles since the last stop"), "28");
});

test("variables are the labels of data, with their structs", async (t) => {
  const session = await Session.open(t, "count.6502");
  const variables = await session.children(await session.scope("Variables"));
  assert.deepEqual(Object.keys(variables), ["score", "word", "ships"]);
  assert.equal(variables.word.value, "&1234 (4660)");
  const ship = (await session.children(variables.ships))["[1]"];
  const { variablesReference } = ship;
  await session.ask("setVariable", { variablesReference, name: "x", value: "&0102" });
  assert.equal(await session.number("DPEEK(ships + 3)"), 0x102);
  const fields = await session.children(await session.ask("evaluate", { expression: "score,ship" }));
  assert.deepEqual([fields.x.value, fields.fuel.value], ["&3400 (13312)", "&12 (18)"]);
});

test("a change in the past makes a new future, and is kept in replays", async (t) => {
  const session = await Session.open(t, "count.6502");
  await session.breakAt("load");
  await session.move("continue");
  await session.breakAt({ mark: "call", condition: "REG(X) == 2" });
  await session.move("reverseContinue");
  assert.equal(await session.set("Registers", "X", "9"), "&09 (9)");
  await session.set("Variables", "score", "54");
  await session.breakAt("load");
  await session.move("continue");
  assert.equal(await session.number("score"), 60);
  await session.breakAt("bump");
  await session.walk("reverseContinue", 2);
  assert.deepEqual([await session.number("X"), await session.number("score")], [1, 6]);
  await session.move("continue");
  assert.deepEqual([await session.number("X"), await session.number("score")], [9, 54]);
  await session.breakAt();
  assert.equal(await session.finish(), 0);
});

test("a flag and a paging register can be set", async (t) => {
  const session = await Session.open(t, "count.6502");
  await session.walk("next", 4);
  await session.set("Flags", "Z", "1");
  assert.equal(await session.move("next"), "print");
  await assert.rejects(session.set("Registers", "A", "256"), /not a whole number from -128 to 255/);

  const sam = await Session.open(t, "pages.z80s");
  await sam.move("next");
  await sam.set("Paging", "LMPR", "32 + 6");
  assert.equal(await sam.number("PEEK(&4001)"), 2);
});

test("memory is read and written, in a label's own page", async (t) => {
  const session = await Session.open(t, "pages.z80s");
  const read = async (memoryReference, count, offset) =>
    Buffer.from((await session.ask("readMemory", { memoryReference, count, offset })).data, "base64");
  assert.equal((await read("text", 4)).toString(), "abcd");
  const { memoryReference } = await session.ask("evaluate", { expression: "second" });
  assert.deepEqual([...(await read(memoryReference, 2))], [0x3e, 2]);
  const data = Buffer.from([250, 251, 252, 253, 254]).toString("base64");
  await session.ask("writeMemory", { memoryReference: "text", offset: 1, data });
  assert.deepEqual([...(await read("text", 7))], [97, 250, 251, 252, 253, 254, 0]);
  assert.equal((await read("0xFFFF", 9)).length, 1);
  await assert.rejects(session.ask("writeMemory", { memoryReference: "0", data }), /is not RAM/);
});

test("a memory view is told to read again after a step, a step back or a change", async (t) => {
  const session = await Session.open(t, "count.6502");
  const told = [];
  session.on("memory", (event) => told.push(event.body.memoryReference));
  await session.move("next");
  assert.deepEqual(told, []);
  await session.ask("readMemory", { memoryReference: "0x1900", count: 16 });
  await session.ask("readMemory", { memoryReference: "0x1900", count: 16, offset: 16 });
  await session.move("next");
  await session.move("stepBack");
  await session.ask("setExpression", { expression: "&1901,1", value: "5" });
  await session.ask("threads");
  assert.deepEqual(told, ["0x1900", "0x1900", "0x1900"]);
});

test("the disassembly has labels and lines, and takes breakpoints", async (t) => {
  const session = await Session.open(t, "count.6502");
  const { instructions } = await session.ask("disassemble", {
    memoryReference: "0x1905",
    instructionOffset: -2,
    instructionCount: 3,
  });
  assert.deepEqual(
    instructions.map((row) => [row.address, row.instructionBytes, row.symbol, row.line]),
    [
      ["0x1900", "A2 00", "start", session.lineOf("start")],
      ["0x1902", "20 14 19", "loop", session.lineOf("call")],
      ["0x1905", "E8", undefined, session.lineOf("inx")],
    ],
  );
  assert.equal(instructions[1].instruction, "JSR bump");
  const breakpoints = [{ instructionReference: "0x1905", offset: 1 }];
  await session.ask("setInstructionBreakpoints", { breakpoints });
  await session.move("continue");
  assert.equal(await session.number("PC"), 0x1906);
});

test("a failed EXPECT stops, and can be gone back from and mended", async (t) => {
  const session = await Session.open(t, "count.6502");
  await session.set("Variables", "score", "1");
  assert.equal(await session.move("continue"), "expect");
  assert.equal(session.stopped.reason, "exception");
  assert.match((await session.ask("exceptionInfo")).description, /EXPECT failed/);
  assert.equal(await session.move("stepBack"), "load");
  await session.set("Variables", "score", "60");
  assert.equal(await session.finish(), 0);
});

test("one TEST is debugged from its first instruction", async (t) => {
  const session = await Session.open(t, "count.6502", { test: "bump adds six" });
  assert.equal(await session.move("stepIn"), "bump");
  assert.deepEqual(await session.stack(), ["bump bump", "TEST test_call"]);
  assert.equal(await session.finish(), 0);
  assert.match(session.output, /"bump adds six" passed/);
});

test("a TEST that plays stops where it fails, and runs backwards", async (t) => {
  const session = await Session.open(t, "count.6502", { test: "a wrong sum" });
  assert.equal(await session.move("continue"), "wrong");
  assert.equal(await session.number("score"), 13);
  await session.watch("score");
  assert.equal(await session.move("reverseContinue"), "store");
  await session.ask("setDataBreakpoints", { breakpoints: [] });
  assert.equal(await session.move("continue"), "wrong");
  assert.equal(await session.finish(), 1);
});

test("a change to the machine changes a TEST's verdict", async (t) => {
  const session = await Session.open(t, "count.6502", { test: "a wrong sum" });
  await session.breakAt("store");
  await session.move("continue");
  await session.set("Registers", "A", "6");
  await session.breakAt();
  assert.equal(await session.finish(), 0);
});

for (const program of ["count.6502", "pages.z80s"]) {
  test(`expressions in ${program} follow the rules of conditions`, async (t) => {
    const session = await Session.open(t, program);
    await session.set("Registers", "A", "5");
    const values = [];
    for (const text of ["a + 1", "1 < A < 3", "1 < A < 9", "!(A == 5) || A == 4", "A == 5"]) {
      values.push(await session.number(text));
    }
    assert.deepEqual(values, [6, 0, 1, 0, 1]);
    await assert.rejects(session.number("start > 0"), /write PEEK\(start\)/);
    await assert.rejects(session.number("REG(A) == 1 == 2"), /do not chain/);
  });
}

for (const launch of [{}, { test: "it starts" }]) {
  test(`a failed check stops where the damage is used: ${JSON.stringify(launch)}`, async (t) => {
    const session = await Session.open(t, "unset.6502", launch);
    assert.equal(await session.move("continue"), "branch");
    assert.match(session.stopped.text, /\[uninitialised\]/);
    assert.equal(await session.number("PC"), 0x1902);
    assert.equal(await session.move("stepBack"), "read");
    await session.ask("setExpression", { expression: "lives,1", value: "0" });
    assert.equal(await session.finish(), 0);
  });
}

test("going on from a failed check turns it off, and keeps the past", async (t) => {
  const session = await Session.open(t, "unset.6502");
  await session.set("Registers", "X", "7");
  assert.equal(await session.move("continue"), "branch");
  await session.move("next");
  assert.equal(session.stopped.reason, "step");
  assert.match(session.output, /'uninitialised' is off/);
  assert.deepEqual(await session.walk("stepBack", 2), ["branch", "read"]);
  assert.equal(await session.number("X"), 7);
  assert.equal(await session.finish(), 0);
});

test("a check can be turned off", async (t) => {
  const session = await Session.open(t, "unset.6502", { args: ["--no-check=uninitialised"] });
  assert.equal(await session.finish(), 0);
});
