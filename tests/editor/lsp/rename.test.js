// Renaming, which must refuse rather than change what a program means.
import assert from "node:assert/strict";
import test from "node:test";
import { lines, start } from "./client.js";

test("a rename keeps to its scope, and leaves comments and strings", async (t) => {
  const source = (name) => lines(`{ .${name} BNE ${name} \\ loop`, 'EQUS "loop" }', "{ .loop BNE loop }");
  const editor = await start(t, { "a.6502": source("loop") });
  const range = await editor.ask("prepareRename", "a.6502", "BNE |loop");
  assert.equal(editor.document("a.6502").getText(range), "loop");
  assert.deepEqual(await editor.rename("a.6502", "BNE |loop", "again"), { "a.6502": source("again") });
});

test("a rename reaches every program that shares the name, and leaves the server as it was", async (t) => {
  const files = (name) => ({
    "one.6502": lines(`JSR ${name}`, 'INCLUDE "lib.6502"'),
    "lib.6502": `\\ é😀\r\n.${name} RTS\r\n`,
    "two.6502": lines('INCLUDE "lib.6502"', `JMP ${name}`),
    "one_test.6502": lines('INCLUDE "one.6502"', 'TEST "draw"', `JSR ${name}`, "ENDTEST"),
  });
  const editor = await start(t, { ...files("draw"), "apart.6502": ".draw RTS\n" });
  assert.deepEqual(await editor.rename("one.6502", "|draw", "paint"), files("paint"));
  assert.deepEqual(await editor.replace("one.6502", "JSR", "JMP"), []);
});

test("a rename reaches a false IF and a macro that nothing calls, but not a register", async (t) => {
  const source = (name) => lines(`${name} = &70`, `LDA ${name},X`, "IF 0", `STA ${name},X`, "ENDIF", "MACRO m", `INC ${name}`, "ENDMACRO");
  const editor = await start(t, { "a.6502": source("X") });
  assert.deepEqual(await editor.rename("a.6502", "|X =", "across"), { "a.6502": source("across") });
});

test("a rename reaches a text macro's arguments, a scope's names and a dot label's routine", async (t) => {
  const source = ({ table = "table", play = "play", at = "at", next = "next", draw = "draw" }) =>
    lines(
      `m: MACRO ${at}`,
      `@${next}: ld hl,${at}`,
      ` jr @-${next}`,
      " ENDM",
      ` m ${table}`,
      ` m .${at} = sound.${play}`,
      " scope sound",
      `${play}: ret`,
      " endscope",
      `${table}: dw ${draw}.row`,
      `${draw}: nop`,
      ".row: nop",
    );
  const editor = await start(t, { "a.z80s": source({}) });
  for (const [name, marked] of [["table", "|table:"], ["play", "|play:"], ["at", "hl,|at"], ["next", "|@next"], ["draw", "|draw:"]]) {
    assert.deepEqual(await editor.rename("a.z80s", marked, "fresh"), { "a.z80s": source({ [name]: "fresh" }) });
  }
});

test("a SCOPE and a STRUCT are renamed from any use, and apart from a label of that name", async (t) => {
  const source = ({ sound = "sound", ship = "ship", place = "place" }) =>
    lines(
      "m: MACRO field",
      ` ld a,(ix+${ship}.${place}.x)`,
      " ld b,(ix+field)",
      " ENDM",
      `${ship}: STRUCT`,
      "fuel: RS 1",
      `${place}: STRUCT`,
      "x: RS 2",
      " ENDS",
      " ENDS",
      `sound: call ${sound}.play`,
      ` scope ${sound}`,
      `play: ds ${ship}.SizeOf + ${place}.SizeOf`,
      " endscope",
      ` m ${ship}.fuel`,
      " IF 0",
      ` dw ${ship}.fuel`,
      " ENDIF",
    );
  const editor = await start(t, { "a.z80s": source({}) });
  const marks = [["sound", "scope |sound"], ["sound", "call |sound"], ["ship", "|ship:"], ["ship", "m |ship"], ["place", ".|place"]];
  for (const [name, marked] of marks) {
    assert.deepEqual(await editor.rename("a.z80s", marked, "fresh"), { "a.z80s": source({ [name]: "fresh" }) });
  }
  assert.deepEqual(await editor.definitions("a.z80s", "ds |ship"), ["a.z80s:5:ship"]);
});

test("of two STRUCTs with one name, only the one that is meant is renamed", async (t) => {
  const source = (name) =>
    lines("SCOPE one", "STRUCT t", ".x RS 1", "ENDS", "ENDSCOPE", "SCOPE two", `STRUCT ${name}`, ".x RS 2", "ENDS") +
    lines(`LDA #${name}.SizeOf`, "ENDSCOPE", `EQUB one.t.x, two.${name}.x`);
  const editor = await start(t, { "a.6502": source("t") });
  assert.deepEqual(await editor.rename("a.6502", "two.|t", "thing"), { "a.6502": source("thing") });
});

test("a source with an error is renamed, even if only a false IF includes it", async (t) => {
  const source = (name) => lines(`.${name} JMP ${name}`, `LDA (${name}`);
  const editor = await start(t, { "a.6502": source("loop"), "b.6502": lines("IF 0", 'INCLUDE "a.6502"', "ENDIF") });
  assert.deepEqual(await editor.rename("a.6502", "|loop", "again"), { "a.6502": source("again") });
});

test("a listing's variable is renamed", async (t) => {
  const source = (name) => lines(`10 ${name}=2:DIM code 9:P%=code`, `20 [OPT 2:LDA#${name}:JMP code:]`);
  const editor = await start(t, { "a.bas": source("n%") });
  assert.deepEqual(await editor.rename("a.bas", "|n%", "count%"), { "a.bas": source("count%") });
});

const refusals = [
  ["the name is taken", "a.6502", "one = 1\ntwo = 2\n", "|one", "two", /already defined/],
  ["a scope would join another", "a.6502", "SCOPE a\n.p\nENDSCOPE\nSCOPE b\n.p\nENDSCOPE\n", "SCOPE |a", "b", /would change/],
  ["it would hide a name of equal value", "a.6502", "out = 1\n{\nin = 1\nEQUB out\n}\n", "|in", "out", /another symbol/],
  ["it would be a register", "a.6502", "n = &70\nASL n\n", "|n", "A", /would change/],
  ["it would be a Z80 register", "a.z80s", "n: equ 1\n ld a,n\n", "|n", "b", /would change/],
  ["it is not a name", "a.6502", "n = 1\n", "|n", "m:NOP", /not a name/],
  ["it is built in", "a.6502", "EQUB PI\n", "|PI", "pie", /not defined by the source/],
  ["it is in twin8's library", "a.6502", 'INCLUDE "twin8/bbc"\nJSR OSWRCH\n', "|OSWRCH", "put", /not defined by the source/],
  ["a name is computed", "a.z80s", "row1: nop\n jp row{1}\n", "|row1", "first", /would change/],
  ["EVAL makes the name", "a.6502", 'ab = 1\nEQUB EVAL("a" + "b")\n', "|ab", "cd", /would change/],
  ["text that was not run could mean another", "a.6502", "n = 1\n{\nn = 2\n}\nIF 0\nEQUB n\nENDIF\n", "|n", "m", /a.6502:6/],
  ["text that was not run has the new name", "a.6502", "n = 1\nIF 0\nm = 2\nENDIF\n", "|n", "m", /a.6502:3/],
  ["a file that was not run has the name", "a.6502", 'n = 1\nIF 0\nINCLUDE "b.6502"\nENDIF\n', "|n", "m", /b.6502/],
  ["BASIC would see a keyword", "a.bas", "10 sum=1:PRINT sum\n", "|sum", "TOTAL", /keyword/],
  ["a BASIC name is taken", "a.bas", "10 a=1:b=2\n", "|a", "b", /would change/],
  ["a BASIC type would change", "a.bas", "10 a=1.5\n", "|a", "a%", /kind of name/],
  ["BASIC may EVAL the name", "a.bas", '10 a=1:PRINT EVAL("a")\n', "|a", "b", /EVAL/],
];

for (const [why, name, text, marked, newName, message] of refusals) {
  test(`a rename is refused if ${why}`, async (t) => {
    const editor = await start(t, { [name]: text, "b.6502": "EQUB n\n" });
    await assert.rejects(editor.rename(name, marked, newName), { code: -32803, message });
  });
}
