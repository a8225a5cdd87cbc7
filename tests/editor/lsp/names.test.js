// Definitions, references, completion, the outline, hovers and hints.
// Bytes, cycles and flags are from the MOS and Zilog data sheets.
import assert from "node:assert/strict";
import test from "node:test";
import { lines, start } from "./client.js";

const acorn = lines(
  "size = 3",
  "ORG &2000",
  "MACRO add n",
  "  ADC #n + bias",
  "ENDMACRO",
  ".one",
  "{",
  "  bias = 1",
  "  .loop add size : BNE loop",
  "}",
  ".two",
  "{",
  "  bias = 2",
  "  .loop add .n = 4 : LDA one + 1,X : BNE loop",
  "}",
  "IF FALSE",
  "  JSR two",
  "ENDIF",
);

const zilog = lines(
  "fill:  MACRO address, count = size",
  "       ld hl,address",
  "       ld b,count",
  "@next: djnz @next",
  "       ENDM",
  "size:  equ 8",
  "       dump 3,16",
  "start: fill table",
  "       fill .count = 2, .address = TABLE + 1",
  "       call sound.play",
  "       scope sound",
  "play:  ret",
  "       endscope",
  "table: db 1",
);

const basic = lines(
  "10 size%=3:DIM size%(2)",
  '20 P%=&900:PROCcode:PRINT "size%":END',
  "30 DEF PROCcode",
  "40 [OPT 2",
  "50 .loop LDA#size%:ORA &70,X:BNEloop \\ size%",
  "60 ]:ENDPROC",
);

test("a name leads to the definition in its own scope", async (t) => {
  const editor = await start(t, { "a.6502": acorn });
  assert.deepEqual(await editor.definitions("a.6502", "size : BNE |loop"), ["a.6502:9:loop"]);
  assert.deepEqual(await editor.definitions("a.6502", "X : BNE loop|"), ["a.6502:14:loop"]);
  assert.deepEqual(await editor.references("a.6502", "|.loop add .n"), ["a.6502:14:loop"]);
  assert.deepEqual(await editor.definitions("a.6502", "JSR |two"), ["a.6502:11:two"]);
});

test("an INCLUDE leads to its file", async (t) => {
  const editor = await start(t, { "a.6502": 'INCLUDE "lib/b.6502"\n', "lib/b.6502": "NOP\n" });
  assert.deepEqual(await editor.definitions("a.6502", "lib/|b"), ["lib/b.6502:1:"]);
});

test("a name in a macro leads to each caller's", async (t) => {
  const editor = await start(t, { "a.6502": acorn });
  assert.deepEqual(await editor.definitions("a.6502", "+ |bias"), ["a.6502:8:bias", "a.6502:13:bias"]);
  assert.deepEqual(await editor.references("a.6502", "add |n"), ["a.6502:4:n", "a.6502:14:n"]);
  assert.deepEqual(await editor.references("a.6502", "MACRO |add"), ["a.6502:9:add", "a.6502:14:add"]);
});

test("a text macro's names are found where they are written", async (t) => {
  const editor = await start(t, { "a.z80s": zilog });
  assert.deepEqual(await editor.references("a.z80s", "|table:"), ["a.z80s:8:table", "a.z80s:9:TABLE"]);
  assert.deepEqual(await editor.references("a.z80s", "|size:"), ["a.z80s:1:size"]);
  assert.deepEqual(await editor.references("a.z80s", "b,|count"), ["a.z80s:3:count", "a.z80s:9:count"]);
  assert.deepEqual(await editor.definitions("a.z80s", "djnz |@next"), ["a.z80s:4:next"]);
  assert.deepEqual(await editor.definitions("a.z80s", "sound.|play"), ["a.z80s:12:play"]);
});

test("a listing's names are found, but not in strings or comments", async (t) => {
  const editor = await start(t, { "a.bas": basic });
  assert.deepEqual(await editor.references("a.bas", "10 |size%"), ["a.bas:5:size%"]);
  assert.deepEqual(await editor.definitions("a.bas", ":|PROCcode"), ["a.bas:3:PROCcode"]);
  assert.deepEqual(await editor.definitions("a.bas", "BNEl|oop"), ["a.bas:5:loop"]);
  assert.match(await editor.hover("a.bas", ".|loop"), /loop = &0900/);
  assert.match(await editor.hover("a.bas", "|ORA"), /`15 70` at &0902\n\n4 cycles/);
});

test("completion offers what is in scope, and what fits", async (t) => {
  const editor = await start(t, { "a.6502": acorn });
  const among = async (marked, names) => (await editor.completions("a.6502", marked)).filter((each) => names.includes(each));
  const names = ["size", "loop", "bias", "n", "add", "LDA"];
  assert.deepEqual((await among("size : BNE |loop", names)).sort(), ["bias", "loop", "size"]);
  assert.deepEqual(await among("JSR |two", names), ["size"]);
  assert.deepEqual(await among("  |JSR two", names), ["add", "LDA"]);
  assert.ok((await among("#|n", names)).includes("n"));
  await editor.replace("a.6502", "size = 3", "size = 3 ; a si");
  assert.deepEqual(await editor.completions("a.6502", "a si|"), []);
});

test("a Zilog word in the first column is followed by an operand, unless it is a label", async (t) => {
  const editor = await start(t, { "a.z80s": lines("dump 1,0", "start ret", "call start", "defw start") });
  const among = async (marked) => (await editor.completions("a.z80s", marked)).filter((each) => ["start", "ret"].includes(each));
  assert.deepEqual(await among("start r|et"), ["ret"]);
  assert.deepEqual(await among("call s|tart"), ["start"]);
  assert.deepEqual(await among("defw s|tart"), ["start"]);
});

test("names are still known while an unfinished line hides them", async (t) => {
  const editor = await start(t, { "a.6502": lines("ORG &2000", "JSR later", "NOP", ".later RTS") });
  assert.notDeepEqual(await editor.replace("a.6502", "NOP", "LDA la\nMACRO m\n"), []);
  assert.ok((await editor.completions("a.6502", "LDA la|")).includes("later"));
  assert.deepEqual(await editor.definitions("a.6502", "JSR |later"), ["a.6502:6:later"]);
});

test("the outline nests", async (t) => {
  const editor = await start(t, { "a.6502": acorn, "a.z80s": zilog });
  const shape = (items) => items.map(({ name, children }) => name + (children.length ? `(${shape(children)})` : "")).join(" ");
  assert.equal(shape(await editor.ask("documentSymbol", "a.6502")), "size add one(bias loop) two(bias loop)");
  await editor.open("a.z80s");
  assert.equal(shape(await editor.ask("documentSymbol", "a.z80s")), "fill(@next) size start sound(play) table");
});

test("a hover gives a value and a page, or bytes, cycles and flags", async (t) => {
  const editor = await start(t, { "a.6502": acorn, "a.z80s": zilog });
  assert.equal(await editor.hover("a.6502", "|size = 3"), "Constant `size = &03 (3)`");
  assert.equal(await editor.hover("a.6502", "|LDA"), "`BD 01 20` at &2006\n\n4-5 cycles. Flags read: none. Flags changed: N Z.");
  assert.match(await editor.hover("a.6502", "|ADC"), /first of 2 times\n\n2 cycles. Flags read: D C. Flags changed: N V Z C\.$/);
  await editor.open("a.z80s");
  assert.equal(await editor.hover("a.z80s", "|start:"), "Label `start = &8000 (32768)`, in page 3 at offset &0010");
  assert.match(await editor.hover("a.z80s", "|djnz"), /`10 FE`[^]*8-13 T-states/);
});

test("a hover shows an overlay's own bytes", async (t) => {
  const editor = await start(t, { "a.6502": lines("ORG &900", "LDA #1", "CLEAR &900, &A00", "ORG &900", "LDX #2") });
  assert.match(await editor.hover("a.6502", "|LDA"), /`A9 01`/);
});

test("each instruction has a hint of its cycles", async (t) => {
  const editor = await start(t, { "a.6502": lines("ORG &900", ".a INC &70 : BNE a  \\ why", "EQUB 1", "RTS", "NOP") });
  const range = { start: { line: 0, character: 0 }, end: { line: 3, character: 3 } };
  const hints = await editor.ask("inlayHint", "a.6502", undefined, { range });
  assert.deepEqual(
    hints.map(({ position, label }) => [position.line, position.character, label]),
    [
      [1, 10, "5c"],
      [1, 18, "2-3c"],
      [3, 3, "6c"],
    ],
  );
});

test("a name from twin8's library leads to its text", async (t) => {
  const editor = await start(t, { "a.6502": lines('INCLUDE "twin8/bbc"', "JSR OSWRCH") });
  const [{ uri, range }] = await editor.ask("definition", "a.6502", "|OSWRCH");
  const { text } = await editor.connection.sendRequest("twin8/libraryText", { uri });
  assert.match(text.split("\n")[range.start.line], /^OSWRCH\s*= &FFEE/);
  await assert.rejects(editor.connection.sendRequest("twin8/libraryText", { uri: editor.uri("a.6502") }));
});

test("a crowded line that runs many times has each of its references once", async (t) => {
  const uses = Array(40).fill("n").join("+");
  const editor = await start(t, { "main.6502": lines("n = 1", "ORG &2000", "FOR i, 1, 3", `EQUB ${uses}`, "NEXT") });
  assert.deepEqual(await editor.references("main.6502", "|n = 1"), Array(40).fill("main.6502:4:n"));
});
