# shellcheck shell=sh
# twin8 beside each assembler on PATH, on generated programs. Part of bench/run.

# The command that makes out.bin from PEER.asm.
assembly_command() {
    case $1 in
    64tass) echo "64tass --quiet --nostart $1.asm -o out.bin" ;;
    acme) echo "acme --format plain -o out.bin $1.asm" ;;
    beebasm) echo "beebasm -i $1.asm" ;;
    dasm) echo "dasm $1.asm -oout.bin -f3" ;;
    pasmo) echo "pasmo --bin $1.asm out.bin" ;;
    pyz80) echo "pyz80 -o out.dsk --obj=out.bin $1.asm" ;;
    rasm) echo "rasm $1.asm -ob out.bin" ;;
    sjasmplus) echo "sjasmplus --raw=out.bin $1.asm" ;;
    xa) echo "xa -M $1.asm -o out.bin" ;;
    z80asm) echo "z80asm $1.asm -o out.bin" ;;
    esac
}

# race_assemblers WORK KIND SIZE PEERS: twin8 stands in for the first. All must give its bytes.
race_assemblers() {
    work=$1 kind=$2 size=$3 entrants=$4
    generate "${entrants%% *}" "$kind" "$size" "$SEED" >"${entrants%% *}.asm"
    ours="twin8 $(assembly_command "${entrants%% *}")"
    stopwatch 1 "$ours" >/dev/null
    mv out.bin ours.bin
    set --
    for peer in $entrants; do
        has "$peer" || continue
        generate "$peer" "$kind" "$size" "$SEED" >"$peer.asm"
        stopwatch 1 "$(assembly_command "$peer")" >/dev/null
        cmp ours.bin out.bin
        rm out.bin
        set -- "$@" "$peer" "$(assembly_command "$peer")"
    done
    race "$work" "$ours" "$@"
}

table_assemblers() {
    heading Assemblers Work 'twin8, ms' 'Peers, ms'
    race_assemblers '6502, 1,000 lines' plain 50 'beebasm 64tass acme dasm xa'
    race_assemblers '6502, 24,000 lines' plain 1200 'beebasm 64tass acme dasm xa'
    race_assemblers '6502, 3,000 macro calls' macros 500 'beebasm 64tass acme dasm'
    race_assemblers 'Z80, 1,000 lines' plain 50 'pyz80 pasmo rasm sjasmplus z80asm'
    race_assemblers 'Z80, 24,000 lines' plain 1200 'pyz80 pasmo rasm sjasmplus z80asm'
    race_assemblers 'Z80, 3,000 macro calls' macros 500 'pyz80 pasmo rasm sjasmplus'
}
