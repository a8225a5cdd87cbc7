import assert from "node:assert/strict";
import { test } from "node:test";
import { programPath, Session } from "./client.js";

test("the library's own breakpoint scenario passes", async (t) => {
  const session = new Session("count.6502");
  await session.start();
  t.after(() => session.stop());
  const location = { path: session.path, line: session.lineOf("start") };
  await session.hitBreakpoint({ program: session.path }, location);
});

test("a step goes over calls, macros and the OS, a line at a time", async (t) => {
  const session = await Session.open(t, "count.6502");
  assert.deepEqual(await session.walk("next", 5), ["call", "inx", "cpx", "bne", "call"]);
  assert.equal(await session.move("stepIn"), "bump");
  assert.deepEqual(await session.walk("next", 4), ["twice", "store", "rts", "inx"]);
  assert.deepEqual(await session.walk("next", 2, { granularity: "statement" }), ["inx", "cpx"]);
  await session.breakAt("oswrch");
  await session.move("continue");
  assert.equal(await session.move("stepIn"), "load");
  assert.equal(session.output, "!");
  assert.equal(await session.finish(), 0);
});

test("a step goes into and out of nested macros, which the stack shows", async (t) => {
  const session = await Session.open(t, "count.6502");
  await session.breakAt("twice");
  assert.equal(await session.move("continue"), "twice");
  assert.deepEqual(await session.walk("stepIn", 3), ["first_add", "clc", "adc"]);
  assert.deepEqual(await session.stack(), [
    "ADD (macro) adc",
    "ADD_TWICE (macro) first_add",
    "bump twice",
    "start call",
  ]);
  assert.deepEqual(await session.walk("stepOut", 3), ["second_add", "store", "inx"]);
});

test("a breakpoint in a macro stops in each expansion", async (t) => {
  const session = await Session.open(t, "count.6502");
  await session.breakAt("adc");
  await session.move("continue");
  await session.move("continue");
  assert.equal((await session.stack())[1], "ADD_TWICE (macro) second_add");
  assert.equal(await session.number("A"), 3);
});

test("a step back retraces the steps, and puts the machine back", async (t) => {
  const session = await Session.open(t, "count.6502");
  await session.walk("next", 5);
  assert.equal(await session.number("score"), 6);
  assert.deepEqual(await session.walk("stepBack", 3), ["bne", "cpx", "inx"]);
  assert.equal(await session.move("stepBack", { granularity: "instruction" }), "rts");
  assert.deepEqual(await session.walk("stepBack", 4), ["store", "twice", "bump", "call"]);
  assert.equal(await session.number("score"), 0);
  assert.deepEqual(await session.walk("stepBack", 2), ["start", "start"]);
  assert.equal(session.stopped.reason, "entry");
});

test("breakpoints take conditions, counts and messages", async (t) => {
  const session = await Session.open(t, "count.6502");
  const [moved] = await session.breakAt({ mark: "comment", hitCondition: "3" });
  assert.equal(moved.line, session.lineOf("call"));
  await session.move("continue");
  assert.equal(await session.number("X"), 2);
  await session.breakAt(
    { mark: "inx", condition: "REG(X) > 3 && PEEK(score) == 36" },
    { mark: "rts", logMessage: "score {PEEK(score)}", hitCondition: "%2" },
  );
  await session.move("continue");
  assert.equal(await session.number("X"), 5);
  assert.equal(session.output, "score 24\nscore 36\n");
  await session.breakAt({ mark: "cpx", condition: "REG(X) == 2" });
  assert.equal(await session.move("reverseContinue"), "cpx");
  assert.equal(await session.number("score"), 12);
});

test("a step ends on a line whose breakpoint does not stop, or has been removed", async (t) => {
  const session = await Session.open(t, "count.6502");
  await session.breakAt({ mark: "call", condition: "0" }, { mark: "cpx", logMessage: "x is {REG(X)}" }, "load");
  assert.deepEqual(await session.walk("next", 4), ["call", "inx", "cpx", "bne"]);
  assert.equal(session.output, "x is 1\n");
  await session.breakAt("inx");
  assert.equal(await session.move("continue"), "inx");
  await session.breakAt("cpx");
  await session.breakAt();
  assert.deepEqual(await session.walk("next", 3), ["cpx", "bne", "call"]);
});

test("two breakpoints on one line are both tried", async (t) => {
  for (const [mark, launch] of [
    ["count", {}],
    ["poke", { test: "it counts" }],
  ]) {
    const session = await Session.open(t, "played.6502", launch);
    await session.breakAt({ mark, logMessage: "before" }, mark, { mark, logMessage: "after" });
    assert.equal(await session.move("continue"), mark);
    assert.equal(session.output, "before\nafter\n");
  }
});

test("a breakpoint stops only in its own page", async (t) => {
  const session = await Session.open(t, "pages.z80s");
  await session.breakAt("second");
  await session.move("continue");
  assert.deepEqual(await session.stack(), ["second second", "start call_second"]);
  assert.equal(await session.shown("Paging", "&4000-&7FFF"), "RAM in page 7");
  assert.equal(await session.number("first_byte"), 1);
  assert.equal(await session.number("second_byte"), 0);
  await session.breakAt();
  await session.ask("setFunctionBreakpoints", { breakpoints: [{ name: "first" }] });
  assert.equal(await session.move("reverseContinue"), "first");
  assert.equal(await session.move("stepOut"), "repage");
});

test("a block instruction is one step, and one hit", async (t) => {
  const session = await Session.open(t, "pages.z80s");
  await session.breakAt("ldir");
  await session.move("continue");
  assert.equal(await session.move("next"), "after_ldir");
  assert.equal(await session.move("reverseContinue"), "ldir");
  assert.equal(await session.number("BC"), 4);
});

test("a data breakpoint stops after the write, and backwards on the writer", async (t) => {
  const session = await Session.open(t, "count.6502");
  await session.watch("score", { condition: "PEEK(score) >= 18" });
  assert.equal(await session.move("continue"), "rts");
  assert.equal(session.stopped.reason, "data breakpoint");
  assert.equal(await session.number("score"), 18);
  await session.watch("score");
  assert.equal(await session.move("reverseContinue"), "store");
  assert.equal(await session.number("score"), 12);
  await session.watch("score", { condition: "PEEK(score) == 6" });
  assert.equal(await session.move("reverseContinue"), "store");
  assert.equal(await session.number("score"), 0);
  await session.watch("score", { accessType: "read" });
  await session.move("continue");
  assert.equal((await session.stack()).at(-2), "bump twice");
  assert.equal(await session.move("reverseContinue"), "bump");
});

test("a data breakpoint that does not stop hides no other on the same instruction", async (t) => {
  const session = await Session.open(t, "played.6502");
  const { dataId } = await session.ask("dataBreakpointInfo", { name: "frames" });
  for (const accessType of ["read", "write"]) {
    const count = (await session.number("frames")) + 3;
    const breakpoints = [
      { dataId, accessType, condition: "0" },
      { dataId, condition: `PEEK(frames) == ${count}` },
    ];
    await session.ask("setDataBreakpoints", { breakpoints });
    await session.breakAt({ mark: "loop", condition: `PEEK(frames) == ${count + 1}` });
    await session.move("continue");
    assert.deepEqual([session.stopped.reason, await session.number("frames")], ["data breakpoint", count]);
    assert.equal(await session.move("continue"), "loop");
    assert.equal(await session.move("reverseContinue"), "count");
    assert.equal(await session.number("frames"), count - 1);
    await session.ask("setDataBreakpoints", { breakpoints: [] });
    await session.move("continue");
  }
});

test("a data breakpoint keeps to its page, and sees a block copy", async (t) => {
  const session = await Session.open(t, "pages.z80s");
  await session.breakAt("spin");
  await session.move("continue");
  await session.breakAt();
  await session.watch("copy+2");
  assert.equal(await session.move("reverseContinue"), "ldir");
  await session.watch("first_byte");
  assert.equal(await session.move("reverseContinue"), "first_store");
});

test("a read by a long block instruction is found, both ways", async (t) => {
  const session = await Session.open(t, "block.z80s");
  await session.breakAt("spin");
  for (const offset of [0, 500, 999]) {
    await session.watch(`text+${offset},1`, { accessType: "read" });
    assert.deepEqual(await session.walk("continue", 2), ["after", "spin"]);
    assert.equal(await session.move("reverseContinue"), "ldir");
    assert.equal(await session.number("BC"), 1000);
    assert.equal(await session.move("reverseContinue"), "start");
  }
});

test("steps pass over interrupts, and breakpoints stop in them", async (t) => {
  const session = await Session.open(t, "ticks.6502");
  await session.breakAt("call");
  await session.move("continue");
  await session.breakAt();
  assert.deepEqual(await session.walk("next", 4), ["again", "call", "again", "call"]);
  assert.equal(await session.number("ticks"), 2);
  assert.deepEqual(await session.walk("stepBack", 2), ["again", "call"]);
  assert.equal(await session.number("ticks"), 1);
  await session.breakAt("event");
  assert.equal(await session.move("next"), "event");
  assert.match((await session.stack()).join(), /^on_vsync event,.*\(interrupt\).*,start call$/);
});

test("the writer of a byte is found 1000 frames back", async (t) => {
  const session = await Session.open(t, "ticks.6502");
  await session.breakAt({ mark: "again", hitCondition: "1000" });
  await session.move("continue");
  assert.equal(await session.number("ticks"), 1000);
  await session.breakAt({ mark: "again", condition: "DPEEK(ticks) == 333" });
  await session.move("reverseContinue");
  assert.equal(await session.number("ticks"), 333);
  await session.watch("once");
  assert.equal(await session.move("reverseContinue"), "once");
});

test("a condition counts frames from entry, going forwards and backwards", async (t) => {
  const session = await Session.open(t, "ticks.6502");
  assert.equal(await session.number("FRAME()"), 0);
  await session.breakAt({ mark: "again", condition: "FRAME() == 700" });
  await session.move("continue");
  assert.equal(await session.shown("Timing", "frame"), "700");
  const ticks = await session.number("ticks");
  await session.breakAt({ mark: "again", condition: "FRAME() == 200" });
  await session.move("reverseContinue");
  assert.equal(await session.number("ticks"), ticks - 500);
});

test("a step back passes over a long call, and out of a long wait in the OS", async (t) => {
  const session = await Session.open(t, "waits.6502");
  const cycle = () => session.shown("Timing", "cycles since entry");
  const trail = [];
  while (trail.length < 5) {
    trail.push([session.markOf((await session.frames())[0].line), await cycle()]);
    if (trail.length < 5) {
      await session.move("next");
    }
  }
  while (Number(await session.shown("Timing", "frame")) < 4000) {
    await session.ask("continue");
    await session.move("pause");
  }
  while (trail.length) {
    assert.deepEqual([await session.move("stepBack"), await cycle()], trail.pop());
  }
});

test("a step back over an old call stops only at a breakpoint that is inside it", async (t) => {
  const session = await Session.open(t, "waits.6502");
  await session.breakAt("count");
  assert.equal(await session.move("continue"), "count");
  assert.equal(await session.move("stepBack"), "first");
  assert.equal(await session.move("continue"), "count");
  await session.breakAt("count", "wait");
  assert.equal(await session.move("stepBack"), "wait");
});

test("steps back retrace long calls of BASIC's, and find breakpoints in them", async (t) => {
  const session = await Session.open(t, "waits.bas");
  const forwards = await session.walk("next", 9);
  assert.equal(forwards.pop(), "end");
  assert.deepEqual(await session.walk("stepBack", 8), forwards.reverse());
  await session.breakAt("wait");
  assert.equal(await session.move("stepBack"), "wait");
  assert.equal(await session.number("T%"), 5000);
});

test("a running program can be paused", async (t) => {
  const session = await Session.open(t, "pages.z80s");
  await session.ask("continue");
  await assert.rejects(session.ask("next"), /is running/);
  await session.move("pause");
  assert.equal(session.stopped.reason, "pause");
});

test("lines of BASIC take steps and breakpoints, both ways", async (t) => {
  const session = await Session.open(t, "sum.6502");
  session.path = programPath("sum.bas");
  await session.breakAt({ mark: "print", hitCondition: "2" });
  assert.equal(await session.move("continue"), "print");
  assert.match(session.output, /turn 1\s*$/);
  await session.breakAt();
  assert.equal(await session.move("next"), "next");
  assert.match(session.output, /turn 2\s*$/);
  assert.equal(await session.move("stepBack"), "print");
  await session.breakAt("for");
  assert.equal(await session.move("reverseContinue"), "for");
});

test("a condition reads BASIC's variables as they now are", async (t) => {
  const session = await Session.open(t, "nested.bas");
  await session.breakAt({ mark: "loop", condition: "A%=8 AND half<1" });
  assert.equal(await session.move("continue"), "loop");
  assert.equal(await session.number("A%*100 + grid%(1,2)*half + &A"), 814);
  await session.set("BASIC", "half", "-1E-20");
  assert.equal(await session.number("2-half*1E20"), 3);
});

test("a step stops at a line of BASIC whose breakpoint does not", async (t) => {
  const session = await Session.open(t, "nested.bas");
  await session.breakAt({ mark: "values", condition: "0" });
  assert.deepEqual(await session.walk("next", 2), ["values", "main"]);
  assert.deepEqual(await session.walk("stepBack", 2), ["values", "first"]);
});

test("a step goes over, into and out of a PROC, a GOSUB and a FN", async (t) => {
  const session = await Session.open(t, "calls.6502");
  session.path = programPath("calls.bas");
  assert.deepEqual(await session.walk("next", 3), ["gosub", "fn", "print"]);
  await session.breakAt("gosub");
  await session.move("reverseContinue");
  await session.breakAt();
  assert.equal(await session.move("stepBack"), "first");
  assert.deepEqual(await session.walk("stepIn", 2), ["outer", "inner"]);
  assert.equal(await session.move("stepOut"), "outer");
  assert.deepEqual(await session.walk("next", 3), ["endproc", "first", "gosub"]);
  assert.equal(await session.move("stepIn"), "subroutine");
  assert.equal(await session.move("stepOut"), "gosub");
  assert.deepEqual(await session.walk("stepIn", 2), ["fn", "function"]);
});

test("the stack lists BASIC's calls, under the machine code that they call", async (t) => {
  const session = await Session.open(t, "nested.bas");
  const callers = ["GOSUB 200 subroutine", "PROCouter gosub", "BASIC main"];
  const [onDefinition] = (
    await session.ask("setBreakpoints", {
      source: { path: session.path },
      breakpoints: [{ line: session.lineOf("gosub") - 1 }],
    })
  ).breakpoints;
  assert.equal(onDefinition.line, session.lineOf("gosub"));
  await session.move("continue");
  assert.deepEqual(await session.stack(), callers.slice(1));
  await session.breakAt();
  await session.walk("stepIn", 2);
  assert.deepEqual(await session.stack(), ["FNtwice function", ...callers]);
  await session.ask("setFunctionBreakpoints", { breakpoints: [{ name: "code" }] });
  await session.move("continue");
  assert.deepEqual(await session.stack(), ["code function", "FNtwice function", ...callers]);
});

test("machine code that overwrites BASIC's workspace makes up no calls or variables", async (t) => {
  const session = await Session.open(t, "overwrites.bas");
  await session.ask("setFunctionBreakpoints", { breakpoints: [{ name: "spoilt" }] });
  await session.move("continue");
  assert.deepEqual((await session.stack()).slice(1), ["GOSUB 100 call", "BASIC gosub"]);
  const names = Object.keys(await session.children(await session.scope("BASIC")));
  assert.deepEqual(names, ["P%", "kept", "pass", "spoilt"]);
});

test("a return from machine code to the middle of a line of BASIC is not a hit", async (t) => {
  const session = await Session.open(t, "returns.bas");
  await session.breakAt("call", "end");
  await session.ask("setFunctionBreakpoints", { breakpoints: [{ name: "&2007" }] });
  assert.deepEqual(await session.walk("continue", 3), ["call", "code", "end"]);
  assert.deepEqual(await session.walk("reverseContinue", 2), ["code", "call"]);
});

test("a step back passes over a CALL, to the start of its line", async (t) => {
  const session = await Session.open(t, "returns.bas");
  await session.breakAt("end");
  await session.move("continue");
  assert.equal(await session.number("PEEK(&70)"), 1);
  assert.equal(await session.move("stepBack"), "call");
  assert.equal(await session.number("PEEK(&70)"), 0);
});

test("a routine of BASIC is on the stack for just as long as its own lines run", async (t) => {
  const session = await Session.open(t, "calls.6502");
  session.path = programPath("calls.bas");
  const routineAt = (line) =>
    [
      [14, "FNtwice"],
      [12, "GOSUB 200"],
      [9, "PROCinner"],
      [6, "PROCouter"],
      [1, "BASIC"],
    ].find(([first]) => line >= first)[1];
  while ((await session.move("stepIn", { granularity: "instruction" })) !== "print") {
    const frames = await session.frames();
    if (!frames.some((frame) => frame.name.endsWith("(interrupt)"))) {
      assert.deepEqual(
        frames.map((frame) => frame.name),
        frames.map((frame) => routineAt(frame.line)),
      );
    }
  }
});

test("a stop on a line of BASIC comes before it has any effect", async (t) => {
  const session = await Session.open(t, "nested.bas");
  assert.equal(await session.number("A%"), 0);
  assert.equal(await session.move("next"), "values");
  assert.deepEqual(Object.keys(await session.children(await session.scope("BASIC"))), ["A%"]);
  await session.breakAt("loop");
  for (const expected of [7, 8, 9]) {
    assert.equal(await session.move("continue"), "loop");
    assert.equal(await session.number("A%"), expected);
  }
  await session.breakAt();
  assert.equal(await session.move("stepBack"), "loop");
  assert.equal(await session.number("A%"), 8);
});

test("BASIC's variables are shown, set and watched", async (t) => {
  const session = await Session.open(t, "nested.bas");
  await session.walk("next", 3);
  assert.equal(await session.shown("BASIC", "name$"), '"Al"');
  assert.equal(await session.shown("BASIC", "half"), "0.5");
  const grid = (await session.children(await session.scope("BASIC")))["grid%()"];
  assert.equal(Object.keys(await session.children(grid)).length, 6);
  assert.equal(await session.number("grid%(1,2)"), 8);
  await session.watch("grid%(1,2)");
  assert.equal(await session.move("reverseContinue"), "result");
  await session.ask("setDataBreakpoints", { breakpoints: [] });
  assert.equal(await session.set("BASIC", "half", "-1.1"), "-1.1");
  await session.set("BASIC", "A%", "20");
  await assert.rejects(session.set("BASIC", "name$", "1"), /only a number/);
  await assert.rejects(session.set("BASIC", "half", "1E300"), /too big/);
  assert.equal(await session.finish(), 0);
  assert.match(session.output, /-2\.2 21/);
});

test("the library's source is given by reference, and takes breakpoints", async (t) => {
  const session = await Session.open(t, "unpack.z80s");
  await session.walk("stepIn", 3);
  const [{ source, line }] = await session.frames();
  const { content } = await session.ask("source", { source, sourceReference: source.sourceReference });
  assert.match(content.split("\n")[line - 1], /^unpack:/);
  await assert.rejects(session.ask("source", { sourceReference: 1 }), /only the sources/);
  assert.equal(await session.move("stepOut"), "ret");
  await session.ask("setBreakpoints", { source, breakpoints: [{ line }] });
  await session.move("reverseContinue");
  assert.equal((await session.frames())[0].name, "zx0.unpack");
});

const testLines = ["runto", "poke", "press", "frames", "call", "load", "many", "again", "last"];

test("a test's actions are steps, both ways", async (t) => {
  const session = await Session.open(t, "played.6502", { test: "it counts" });
  assert.equal((await session.stack())[0], "TEST runto");
  assert.deepEqual(await session.walk("next", 8), testLines.slice(1));
  assert.deepEqual(await session.walk("stepBack", 8), testLines.slice(0, -1).reverse());
  assert.equal(await session.move("next"), "poke");
  assert.deepEqual(await session.stack(), ["TEST poke", "start loop"]);
  assert.equal(await session.number("presses"), 0);
  assert.equal(await session.move("next"), "press");
  assert.equal(await session.number("presses"), 10);
  assert.deepEqual(await session.walk("stepIn", 3), ["frames", "loop", "count"]);
  assert.deepEqual(await session.stack(), ["start count", "TEST frames"]);
  assert.equal(await session.finish(), 0);
});

test("a test's actions take breakpoints, and the program's still stop it", async (t) => {
  const session = await Session.open(t, "played.6502", { test: "it counts" });
  await session.breakAt("press", { mark: "many", condition: "REG(A) == 0" }, "last");
  assert.deepEqual(await session.walk("continue", 2), ["press", "last"]);
  assert.equal(session.stopped.reason, "breakpoint");
  assert.deepEqual(await session.walk("reverseContinue", 2), ["press", "runto"]);
  await session.breakAt({ mark: "score", hitCondition: "1" });
  assert.deepEqual(await session.walk("next", 4), ["poke", "press", "frames", "score"]);
});

test("a change at a test's action comes between it and the one before", async (t) => {
  const session = await Session.open(t, "played.6502", { test: "it counts" });
  await session.walk("next", 2);
  await session.set("Variables", "presses", "240");
  assert.equal(await session.move("stepBack"), "poke");
  assert.equal(await session.number("presses"), 0);
  assert.equal(await session.move("continue"), "many");
  assert.equal(session.stopped.reason, "exception");
  await session.set("Registers", "A", "21");
  assert.equal(await session.finish(), 0);
});

test("a change in the past is made in a copy of the run, which keeps its checks", async (t) => {
  const session = await Session.open(t, "ticks.6502");
  await session.breakAt({ mark: "again", condition: "DPEEK(ticks) == 1500" });
  await session.move("continue");
  await session.breakAt({ mark: "again", condition: "DPEEK(ticks) == 1100" });
  await session.move("reverseContinue");
  const frame = Number(await session.shown("Timing", "frame"));
  await session.set("Variables", "ticks", "5000");
  await session.breakAt({ mark: "again", condition: "DPEEK(ticks) == 5600" });
  await session.move("continue");
  assert.equal(Number(await session.shown("Timing", "frame")), frame + 600);
  await session.breakAt();
  await session.ask("setExpression", { expression: "PC", value: "&6000" });
  await session.move("continue");
  assert.match(session.stopped.text, /\[crash\]/);
  assert.equal(await session.finish(), 1);
});

async function position(session) {
  return `${await session.shown("Timing", "cycles since entry")} ${await session.stack()}`;
}

for (const [program, args] of [
  ["ticks.6502", []],
  ["ticks.6502", ["--machine", "electron"]],
  ["pages.z80s", []],
]) {
  test(`instructions are retraced exactly: ${[program, ...args].join(" ")}`, async (t) => {
    const session = await Session.open(t, program, { args });
    if (program === "ticks.6502") {
      await session.breakAt("event");
      await session.move("continue");
      await session.breakAt();
      await session.walk("stepBack", 60, { granularity: "instruction" });
    }
    const trail = [];
    while (trail.length < 120) {
      trail.push(await position(session));
      await session.move("stepIn", { granularity: "instruction" });
    }
    while (trail.length) {
      await session.move("stepBack", { granularity: "instruction" });
      assert.equal(await position(session), trail.pop());
    }
  });
}
