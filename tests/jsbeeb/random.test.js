// Seeded random programs take the same cycles, leave the same memory and draw the same picture in
// twin8 and in jsbeeb. SEEDS=1000 tries more of them.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { PNG } from "pngjs";
import { Beeb, FRAME_WIDTH } from "./beeb.js";
import { pictureProgram, teletextProgram, timingProgram } from "./random-program.js";
import { assertSameMemory, build, run, scratchPath, sourcePath } from "./twin8.js";

const SEEDS = Number(process.env.SEEDS ?? 12);
const LINES = 600;
const PASSES = 6;

// As idle.6502 and random-frame.6502 lay them out.
const [IDLE, START, FROM, DONE] = [0x1900, 0x0e00, 0x0e03, 0x0e06];
const RANGES = [
    [0x2f00, 0x5300],
    [0x0000, 0x84],
];

function buildProgram(machine, body, output) {
    fs.writeFileSync(scratchPath("body.inc"), body);
    const defines = ["-D", `IS_MASTER=${Number(machine === "master")}`, "-D", `PASSES=${PASSES}`];
    return build(sourcePath("random-frame.6502"), output, machine, ...defines);
}

function compareRuns(beeb, machine, body, ...options) {
    beeb.write(START, buildProgram(machine, body, "random.bin"));
    beeb.jump(START);
    const from = beeb.runTo(FROM);
    const cycles = beeb.runTo(DONE) - from;

    buildProgram(machine, body, "random.ssd");
    const report = run("random.ssd", machine, RANGES, "--from", FROM, "--until", DONE, ...options);
    assert.equal(report.cycles, cycles);
    assertSameMemory(report, beeb, RANGES);
}

// Compares which of red, green and blue are lit, at each pixel for which `isCompared(x, y)`.
function comparePictures(beeb, machine, body, isCompared) {
    compareRuns(beeb, machine, body, "--png", "random.png", "--border");
    const { width, data } = PNG.sync.read(fs.readFileSync(scratchPath("random.png")));
    assert.equal(width, FRAME_WIDTH);
    const ours = new Uint32Array(new Uint8Array(data).buffer);
    const place = (i) => [i % width, Math.floor(i / width)];
    const differs = (pixel, i) => (pixel ^ beeb.frame[i]) & 0x808080 && isCompared(...place(i));
    const at = ours.findIndex(differs);
    assert.ok(ours.some((pixel) => pixel !== ours[0]), "the picture is blank");
    assert.equal(at, -1, `pixel ${place(at)} differs`);
}

// Beyond these columns a monitor is flying back, and the two draw different things.
const isVisible = (x) => x >= 80 && x < 976;

// jsbeeb smooths the edges of teletext dots. These pixels are clear of that: one in the gap of a
// separated mosaic, and one in its body.
const isInsideDot = (x) => x % 8 === 0 || x % 8 === 6;

const KINDS = [
    ["timing", timingProgram, compareRuns, SEEDS],
    ["picture", pictureProgram, (...run) => comparePictures(...run, isVisible), SEEDS],
    ["teletext", teletextProgram, (...run) => comparePictures(...run, isInsideDot), SEEDS / 4],
];

for (const machine of ["bbc", "master"]) {
    // jsbeeb boots only once: the programs need nothing of the OS but its IRQ entry.
    const beeb = await Beeb.boot(machine, build(sourcePath("idle.6502"), "idle.ssd", machine));
    beeb.runTo(IDLE);

    for (const [kind, generate, compare, seeds] of KINDS) {
        await test(`random ${kind} programs on the ${machine}`, () => {
            for (let seed = 1; seed <= seeds; seed++) {
                const body = generate(seed, beeb.opcodes, machine === "master", LINES);
                try {
                    compare(beeb, machine, body);
                } catch (error) {
                    throw new Error(`seed ${seed}: ${error.message}`, { cause: error });
                }
            }
        });
    }
}
