// Errors as you type, and how a file finds its program.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";
import { Editor, lines, start } from "./client.js";

test("an error in unsaved text comes and goes, and the file is untouched", async (t) => {
  const source = lines("ORG &2000", ".loop JMP loop");
  const editor = await start(t, { "a.6502": source });
  const [error] = await editor.replace("a.6502", "JMP loop", "JMP lop");
  assert.equal(editor.show({ uri: editor.uri("a.6502"), ...error }), "a.6502:2:lop");
  assert.equal(error.code, "undefined-symbol");
  assert.equal(error.severity, 1);
  assert.equal(editor.diagnostics.get("a.6502").version, 2);
  assert.equal(fs.readFileSync(path.join(editor.folder, "a.6502"), "utf8"), source);
  assert.deepEqual(await editor.replace("a.6502", "lop", "loop"), []);
});

for (const end of ["\n", "\r\n", "\r"]) {
  test(`positions are in UTF-16, in lines that end ${JSON.stringify(end)}`, async (t) => {
    const editor = await start(t, { "a.6502": `ORG 0${end}EQUS "é😀"\u00a0: EQUB 1${end}` });
    const [error] = await editor.replace("a.6502", "EQUB 1", "EQUB nine");
    assert.deepEqual(error.range, { start: { line: 1, character: 18 }, end: { line: 1, character: 22 } });
  });
}

test("a note is related information, and a warning has its name", async (t) => {
  const editor = await start(t, { "a.6502": lines('INCLUDE "b.6502"', ".twice", "LDA 'A'"), "b.6502": ".twice\n" });
  const [error, warning] = editor.diagnostics.get("a.6502").diagnostics;
  assert.match(editor.show(error.relatedInformation[0].location), /^b\.6502:1:/);
  assert.deepEqual([warning.severity, warning.code], [2, "missing-hash"]);
  assert.doesNotMatch(warning.message, /\[missing-hash\]/);
});

test("a first line's -W is followed", async (t) => {
  const editor = await start(t, { "a.6502": lines("; twin8: -Wno-missing-hash", "LDA 'A'") });
  assert.deepEqual(editor.diagnostics.get("a.6502").diagnostics, []);
  assert.equal((await editor.replace("a.6502", "-Wno-missing-hash", "-Werror"))[0].severity, 1);
});

test("an included file finds its main file, its machine and the folder to build from", async (t) => {
  const editor = await start(t, {
    "lib/deep/draw.asm": lines("draw: ld a,COLOUR", " ret"),
    "lib/all.asm": lines(' include "lib/deep/draw.asm"'),
    "src/game.asm": lines("COLOUR: equ 7", " call draw", ' include "lib/all.asm"'),
    "other/draw.asm": lines(" nop"),
    "other/main.asm": lines(' include "draw.asm"'),
  });
  assert.deepEqual(editor.diagnostics.get("lib/deep/draw.asm").diagnostics, []);
  const main = await editor.ask("twin8/mainFile", "lib/deep/draw.asm");
  assert.equal(editor.nameOf(main.uri), "src/game.asm");
  assert.deepEqual([main.args, main.syntax], [["--machine", "sam", "-I", editor.folder], "zilog"]);

  const elsewhere = editor.published("src/game.asm");
  await editor.replace("lib/deep/draw.asm", "draw:", "paint:");
  assert.match((await elsewhere)[0].message, /'draw' is not defined/);
  const cleared = editor.published("src/game.asm");
  await editor.replace("lib/deep/draw.asm", "paint:", "draw:");
  assert.deepEqual(await cleared, []);
});

test("a program is its own main file though a test includes it, and each test is listed once", async (t) => {
  const editor = await start(t, {
    "game.6502": lines("ORG &2000", ".start RTS", 'TEST "own"', "EXPECT 1 == 1", "ENDTEST"),
    "game_test.6502": lines('INCLUDE "game.6502"', 'TEST "outer"', "JSR start", "ENDTEST"),
  });
  assert.equal(editor.nameOf((await editor.ask("twin8/mainFile", "game.6502")).uri), "game.6502");
  const tests = await editor.connection.sendRequest("twin8/tests");
  assert.deepEqual(
    tests.map((each) => [each.name, each.location.range.start.line, editor.nameOf(each.program.uri)]),
    [
      ["own", 2, "game.6502"],
      ["outer", 1, "game_test.6502"],
    ],
  );
});

test("a driver with code of its own is the main file only of what cannot do without it", async (t) => {
  const editor = await start(t, {
    "part.z80s": lines("part: jp start"),
    "rom.z80s": lines(" dump 1,0", " org 0", "start: nop", ' include "part.z80s"'),
    "romtest.z80s": lines(" org 28672", " dump $", "compare: ret", ' include "helper.z80s"', ' include "rom.z80s"'),
    "helper.z80s": lines(" jp compare"),
  });
  const mainOf = async (name) => editor.nameOf((await editor.ask("twin8/mainFile", name)).uri);
  assert.equal(await mainOf("part.z80s"), "rom.z80s");
  await editor.open("helper.z80s");
  assert.equal(await mainOf("helper.z80s"), "romtest.z80s");
});

test("a loader belongs to the program that puts it on the disk, and may load that one's files", async (t) => {
  const loader = lines("10 DIM code 9:P%=code:[OPT 2:RTS:]", "20 *LOAD DATA 3000", "30 CALL code");
  const editor = await start(t, {
    "loader.bas": loader,
    "alone.bas": loader,
    "game.6502": lines("\\ Not alone.bas.", 'PUTBASIC "loader.bas", "LOADER"', "ORG &3000", "RTS", 'SAVE "DATA", &3000, P%'),
  });
  assert.deepEqual(editor.diagnostics.get("loader.bas").diagnostics, []);
  assert.equal(editor.nameOf((await editor.ask("twin8/mainFile", "loader.bas")).uri), "game.6502");
  assert.match((await editor.open("alone.bas"))[0].message, /does not make 'DATA'/);
  assert.equal(editor.nameOf((await editor.ask("twin8/mainFile", "alone.bas")).uri), "alone.bas");
});

test("a change on the disk is noticed", async (t) => {
  const editor = await start(t, { "a.6502": lines('INCLUDE "b.6502"', "LDA #size"), "b.6502": "size = 1\n" });
  fs.writeFileSync(path.join(editor.folder, "b.6502"), "size = 1000\n");
  assert.equal((await editor.published("a.6502"))[0].range.start.line, 1);
});

test("a new file has no error, and takes the syntax that is typed into it", async (t) => {
  const editor = await start(t, { "new.asm": "" });
  assert.deepEqual(editor.diagnostics.get("new.asm").diagnostics, []);
  assert.deepEqual(await editor.change("new.asm", { text: " ld a,1\n" }), []);
});

test("a listing's error is on its line", async (t) => {
  const editor = await start(t, { "a.bas": lines("10 P%=&900", "20 [OPT 2", "30 LDA #1", "40 ]") });
  assert.equal((await editor.replace("a.bas", "#1", "#300"))[0].range.start.line, 2);
});

test("a runaway source is cut off", async (t) => {
  const editor = await start(t, { "a.6502": lines("MACRO m", "m", "ENDMACRO", "m") });
  assert.equal(editor.diagnostics.get("a.6502").diagnostics[0].code, "limit");
});

test("a source cannot read the server's input", async (t) => {
  const editor = await start(t, { "a.6502": lines('INCBIN "/dev/stdin"') });
  assert.match(editor.diagnostics.get("a.6502").diagnostics[0].message, /cannot read/);
});

test("no source among the examples has an error", async (t) => {
  const editor = new Editor(fileURLToPath(new URL("../../../examples", import.meta.url)));
  t.after(() => editor.stop());
  await editor.initialize();
  const names = fs.readdirSync(editor.folder, { recursive: true }).filter((name) => /\.(6502|z80s|bas)$/.test(name));
  assert.ok(names.length > 20);
  for (const name of names) {
    assert.deepEqual((await editor.open(name)).filter((each) => each.severity === 1), [], name);
  }
});
