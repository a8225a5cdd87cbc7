// Runs a listing in real BASIC II, as far as twin8 would, and notes what it assembles and pokes.
import { Beeb } from "./beeb.js";

const PAGE = 0x1900;
const RAM_SIZE = 0x8000;
const ADDRESS_COUNT = 0x10000;
const BASIC_SLOT = 15;
const PAGED_ROM = 0xf4;

// Places in the BASIC II ROM.
const PROMPT = 0x8af6;
const OLD_AND_CLEAR = 0xbe6f;
const RUN = 0xbd14;
const CALL = 0x8f1e;
const ERROR = 0xb402;
const KEY_WAITS = [0xafb9, 0xafbf, 0xba44];
const CHAIN = 0xbf2a;
const STORE_CODE = 0x865b;
const STORE_NUMBER = 0xb4c6;
const STORE_TEXT = 0x8ca2;

export class RealBasic {
    static async start(blankDisk) {
        const basic = new RealBasic();
        basic.beeb = await Beeb.boot("bbc", blankDisk, { hasVideo: false });
        basic.beeb.runTo(0xffe0);
        basic.state = basic.beeb.cpu.snapshotState();
        return basic;
    }

    word(address) {
        return this.beeb.read(address, 2).readUInt16LE();
    }

    // The store of ! cannot be told from that of an integer variable, so it is not noted.
    watch(result) {
        const mark = (address, length) => {
            for (let i = address; i < Math.min(address + length, RAM_SIZE); i++) {
                result.written.add(i);
            }
        };
        const byte = (address) => this.beeb.cpu.peekmem(address);
        return {
            [STORE_CODE]: () => mark(this.word(0x3a) + this.beeb.cpu.y, 1),
            [STORE_NUMBER]: () => byte(0x39) === 0 && mark(this.word(0x37), 1),
            [STORE_TEXT]: () => mark(this.word(0x2a), byte(0x36) + 1),
            [CALL]: () => this.word(0x2a) < RAM_SIZE && "call",
            [ERROR]: () => "error",
            [PROMPT]: () => "end",
            [CHAIN]: () => "chain",
            ...Object.fromEntries(KEY_WAITS.map((address) => [address, () => "key"])),
        };
    }

    // Returns why it stopped, all of RAM, and the addresses that the assembler, ? and $ wrote.
    run(tokens, seconds = 60) {
        const { beeb } = this;
        const result = { stop: "timeout", written: new Set() };
        beeb.cpu.restoreState(this.state);
        beeb.write(PAGE, tokens);
        beeb.write(0x900, [0x20, OLD_AND_CLEAR & 0xff, OLD_AND_CLEAR >> 8]);
        beeb.jump(0x900);
        beeb.runTo(0x903);
        beeb.write(0x900, [0, 0, 0]);
        beeb.cpu.x = 0;
        beeb.jump(RUN);

        const handlers = Object.assign(new Array(ADDRESS_COUNT).fill(null), this.watch(result));
        const hook = beeb.cpu.debugInstruction.add((pc) => {
            const stop = handlers[pc] && this.isInBasic() && handlers[pc]();
            result.stop = stop || result.stop;
            return Boolean(stop);
        });
        beeb.run(seconds * 2_000_000);
        hook.remove();
        return { ...result, ram: beeb.read(0, RAM_SIZE) };
    }

    isInBasic() {
        return this.beeb.cpu.peekmem(PAGED_ROM) === BASIC_SLOT;
    }
}
