// Disks that twin8 builds boot in jsbeeb, on the real OS and DFS, and leave the screen that they
// leave in twin8: on its stand-in OS, and with --rom on the same ROMs.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { Beeb } from "./beeb.js";
import { romOptions } from "./roms.js";
import { assertSameMemory, build, run, scratchPath, sourcePath } from "./twin8.js";

const SCREEN = [[0x5800, 0x2800]];

function assertSameScreen(report, beeb) {
    assert.ok(new Set(report.memory[0]).size > 1, "the screen is blank");
    assertSameMemory(report, beeb, SCREEN);
}

test("DEMO5", async (t) => {
    const source = sourcePath("../../examples/demo5/demo5.6502");
    const onStandIn = run(source, "bbc", SCREEN, "--until", "done");
    const beeb = await Beeb.boot("bbc", build(source, "demo5.ssd", "bbc"));
    beeb.runTo(onStandIn.pc);

    await t.test("on the stand-in OS", () => assertSameScreen(onStandIn, beeb));
    await t.test("with --rom but no BASIC", () => {
        const options = romOptions("bbc");
        options.splice(options.findIndex((word) => word.startsWith("basic=")) - 1, 2);
        assert.throws(() => run("demo5.ssd", "bbc", SCREEN, ...options), /needs a language/);
    });
    await t.test("with --rom", () => {
        const options = ["--until", onStandIn.pc, ...romOptions("bbc")];
        assertSameScreen(run("demo5.ssd", "bbc", SCREEN, ...options), beeb);
    });
});

test("the fast DEMO5", async () => {
    const source = sourcePath("../../examples/demo5/fast.6502");
    const report = run(source, "bbc", SCREEN, "--until", "done");
    const beeb = await Beeb.boot("bbc", build(source, "fast.ssd", "bbc"));
    beeb.runTo(report.pc);
    assertSameScreen(report, beeb);
});

for (const machine of ["bbc", "master"]) {
    test(`a BASIC program that writes and reads a file, with --rom on the ${machine}`, async () => {
        const done = 0x3000;
        const image = build(sourcePath("basic.6502"), "basic.ssd", machine, "--boot", "LOADER");
        const beeb = await Beeb.boot(machine, image);
        beeb.runTo(done);
        const options = ["--until", done, ...romOptions(machine)];
        assertSameScreen(run("basic.ssd", machine, SCREEN, ...options), beeb);
    });
}

for (const machine of ["bbc", "master"]) {
    test(`sideways banks are loaded before entry on the ${machine}`, async () => {
        const source = sourcePath("../cases/files/banks/main.6502");
        const [slots, results] = [0x70, 0x80];
        const ranges = [[slots, 2], [results, 2]];
        const report = run(source, machine, ranges, "--until", "done", ...romOptions(machine));
        assert.deepEqual([...report.memory[1]], [11, 22]);
        assert.ok(report.cycles_since_entry < 5000, "the loader's time was counted");

        const beeb = await Beeb.boot(machine, build(source, "banks.ssd", machine));
        beeb.runTo(report.pc);
        assert.deepEqual([...beeb.read(results, 2)], [11, 22]);
        assert.equal(new Set(beeb.read(slots, 2)).size, 2);
    });
}

test("a BASIC program that ends at the real prompt leaves a picture", () => {
    fs.writeFileSync(scratchPath("ends.bas"), '10 PRINT "Done"\n');
    const report = run("ends.bas", "bbc", [], "--png", "ends.png", ...romOptions("bbc"));
    assert.equal(report.stop, "returned");
    assert.ok(fs.existsSync(scratchPath("ends.png")));
});
