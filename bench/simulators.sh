# shellcheck shell=sh disable=SC2154 # bench/run sets the folders.
# twin8 beside other simulators and bare CPU cores. Part of bench/run.

loop_cycles=300000000
sam_frame_cycles=119808
drawn_frames=1000

# race_present WORK TWIN8'S-COMMAND [PEER COMMAND]...: leaves out the peers that are not on PATH.
race_present() {
    work=$1 ours=$2
    shift 2
    for _ in $(seq $(($# / 2))); do
        program=${2#[0-9]* }
        program=${program#setarch -R }
        if has "${program%% *}"; then set -- "$@" "$1" "$2"; fi
        shift 2
    done
    race "$work" "$ours" "$@"
}

# make_loop ASSEMBLER SOURCE [FILE]: takes the user's file if there is one.
make_loop() {
    if [ -n "$3" ]; then cp "$3" "$2"; else generate "$1" loop 300 "$SEED" >"$2"; fi
}

race_bbc() {
    make_loop beebasm loop.6502 "${LOOP_6502:-}"
    twin8 build loop.6502 -o loop.ssd
    twin8 build loop.6502 -o loop.bin
    twin8 build "$bench/raster.6502" -o raster.ssd
    twin8 build "$examples/demo5/demo5.6502" -o demo5.ssd
    cp -R "$examples/demo5" .
    # sim65's header: its version, the CPU, a stack pointer, then &2000 to load at and to start at.
    printf 'sim65\002\000\000\000\040\000\040' | cat - loop.bin >loop.sim
    if has beebjit; then link_beebjit_roms beebjit; fi
    # It draws only if it might have to save a frame.
    drawing="-opt video:always-render -frame-cycles $loop_cycles"

    race_present 'BBC loop, 300 million cycles' \
        "twin8 run loop.6502 --cycles $loop_cycles --png last.png" \
        sim65 "126 sim65 -x $loop_cycles loop.sim" \
        "beebjit's interpreter" "$beebjit -0 loop.ssd -cycles $loop_cycles -mode interp" \
        'its JIT' "$beebjit -0 loop.ssd -cycles $loop_cycles -mode jit"
    race_present 'BBC devices, 100 million cycles' 'twin8 run raster.ssd --cycles 100000000' \
        "beebjit's interpreter" "$beebjit -0 raster.ssd -cycles 100000000 -mode interp" \
        'its JIT' "$beebjit -0 raster.ssd -cycles 100000000 -mode jit"
    race_present 'DEMO5, from source to its end and a picture' \
        'twin8 run demo5/demo5.6502 --until done --png last.png' \
        "beebjit's JIT, from the disk and with no picture" "$beebjit -0 demo5.ssd -cycles 50000000"
    race_present 'DEMO5, drawing 1,000 frames' "draw bbc demo5.ssd $drawn_frames" \
        "beebjit's interpreter" "$beebjit -0 demo5.ssd -cycles 40000000 $drawing -mode interp" \
        'its JIT' "$beebjit -0 demo5.ssd -cycles 40000000 $drawing -mode jit"
}

race_sam() {
    make_loop pyz80 loop.z80s "${LOOP_Z80:-}"
    twin8 build loop.z80s -o loop.dsk
    twin8 build loop.z80s -o loop.bin
    twin8 build "$examples/spin/spin.z80s" -o spin.dsk
    # shellcheck disable=SC2086 # CC may be several words.
    ${CC:-cc} -O2 -o z80ex_loop "$bench/z80ex_loop.c" -lz80ex 2>/dev/null || true
    frames=$((loop_cycles / sam_frame_cycles))
    entry='--entry 0x8000'

    race_present 'SAM loop, 300 million T-states' \
        "twin8 run loop.z80s --cycles $loop_cycles --png last.png" \
        libz80ex "./z80ex_loop loop.bin $loop_cycles" \
        SimCoupe "simcoupe-headless loop.dsk $entry --frames $frames --no-draw"
    race_present 'Spin, 2,500 frames' 'twin8 run spin.dsk --frames 2500 --png last.png' \
        SimCoupe "simcoupe-headless spin.dsk $entry --frames 2500 --no-draw"
    race_present 'Spin, drawing 1,000 frames' "draw sam spin.dsk $drawn_frames" \
        SimCoupe "simcoupe-headless spin.dsk $entry --frames $drawn_frames"
}

# race_bbc_sound WORK NAME: beebjit-wav must not wait for real time; docs/performance.md says how.
race_bbc_sound() {
    twin8 build "$bench/$2.6502" -o "$2.ssd"
    peer="beebjit-wav -headless -autoboot -0 $2.ssd -cycles 120000000 -opt sound:dev=peer.wav"
    race_present "$1" "twin8 run $2.ssd --frames 3000 --wav ours.wav" \
        "beebjit's interpreter" "$peer -mode interp" 'its JIT' "$peer -mode jit"
}

table_sound() {
    heading Sound 'A minute of' 'twin8, ms' 'Peers, ms'
    if has beebjit-wav; then link_beebjit_roms beebjit-wav; fi
    race_bbc_sound 'A BBC tune' tune
    race_bbc_sound 'BBC samples at 10 kHz' samples
    twin8 build "$bench/tune.z80s" -o tune.dsk
    race_present 'A SAM tune' 'twin8 run tune.dsk --frames 3000 --wav ours.wav' \
        SimCoupe 'simcoupe-headless tune.dsk --entry 0x8000 --frames 3000 --no-draw --wav peer.wav'
}

# race_profile WORK ARGUMENTS
race_profile() {
    race "$1" "twin8 run $2" profiled "twin8 run $2 --profile"
}

# race_checks WORK ARGUMENTS
race_checks() {
    race "$1" "twin8 run $2" --no-check "twin8 run $2 --no-check" --check "twin8 run $2 --check"
}

# race_tests WORK SOURCE
race_tests() {
    race "$1" "twin8 test $2" --no-check "twin8 test $2 --no-check"
}

table_simulators() {
    heading Simulators Work 'twin8, ms' 'Peers, ms'
    race_bbc
    race_sam
    heading Profiling Work 'Plain, ms' 'With --profile, ms'
    race_profile 'BBC loop, 100 million cycles' 'loop.6502 --cycles 100000000'
    race_profile DEMO5 'demo5/demo5.6502 --until done'
    race_profile 'SAM loop, 100 million T-states' 'loop.z80s --cycles 100000000'
    race_profile 'Spin, 1,000 frames' 'spin.dsk --frames 1000'
    heading Checks Work 'By default, ms' 'With the option, ms'
    race_checks DEMO5 'demo5/demo5.6502 --until done'
    race_checks 'BBC devices, 100 million cycles' 'raster.ssd --cycles 100000000'
    race_checks 'Spin, 1,000 frames' 'spin.dsk --frames 1000'
    race_tests '1,000 small tests, BBC' "$bench/thousand_tests.6502"
    race_tests '1,000 small tests, SAM' "$bench/thousand_tests.z80s"
}
