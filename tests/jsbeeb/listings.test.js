// Our own listings give the bytes that they give in real BASIC II.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { RealBasic } from "./real-basic.js";
import { build, scratchPath, sourcePath } from "./twin8.js";

const DISK_SIZE = 200 * 1024;
const AFTER_BOOT_FILE = 0x300;
const LAST_FILE_LENGTH = 0x10c;
const CASES = "../cases/basic-listing";

const listings = [
    "../../examples/demo5/demo5.bas",
    ...fs.readdirSync(sourcePath("listings")).map((name) => `listings/${name}`),
    ...fs.readdirSync(sourcePath(CASES)).map((name) => `${CASES}/${name}/main.bas`),
].filter((name) => fs.existsSync(sourcePath(name)) && !name.includes("/error-"));

function tokenise(path) {
    fs.copyFileSync(path, scratchPath("listing"));
    fs.writeFileSync(scratchPath("put.6502"), 'PUTBASIC "listing", "L"\n');
    const disk = build("put.6502", "put.ssd", "bbc");
    return disk.subarray(AFTER_BOOT_FILE, AFTER_BOOT_FILE + disk.readUInt16LE(LAST_FILE_LENGTH));
}

const blankDisk = Buffer.alloc(DISK_SIZE);
blankDisk.writeUInt16BE(800, 0x106);
const basic = await RealBasic.start(blankDisk);

for (const name of listings) {
    test(name, () => {
        const real = basic.run(tokenise(sourcePath(name)));
        assert.match(real.stop, /^(call|end)$/);
        const start = Math.min(...real.written);
        const ours = build(sourcePath(name), "listing.bin", "bbc");
        assert.ok(Math.max(...real.written) < start + ours.length, "twin8's binary is too short");
        assert.deepEqual(ours, real.ram.subarray(start, start + ours.length));
    });
}
