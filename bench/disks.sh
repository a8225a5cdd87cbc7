# shellcheck shell=sh disable=SC2154 # bench/run sets the folders.
# twin8 beside beebjit and SimCoupe, on real disks. Part of bench/run.
# Each line of the file $DISKS is NAME bbc|master|sam IMAGE [KEY@FRAME]...

acorn_disk_cycles=200000000
sam_disk_frames=5000
acorn_frame_cycles=40000
held_frames=5
# At full speed beebjit would look at the keys only once in many frames, and miss a press.
beebjit_with_keys="$beebjit -opt bbc:cycles-per-run=$acorn_frame_cycles"

# Both sides get the same ROMs: the peers' own, in a folder laid out for TWIN8_ROMS.
link_roms() {
    TWIN8_ROMS=$PWD/twin8-roms
    export TWIN8_ROMS
    mkdir -p "$TWIN8_ROMS/bbc" "$TWIN8_ROMS/master" "$TWIN8_ROMS/sam"
    if has beebjit; then
        link_beebjit_roms beebjit
        cp roms/os12.rom "$TWIN8_ROMS/bbc/os.rom"
        cp roms/basic.rom "$TWIN8_ROMS/bbc/basic.rom"
        cp roms/DFS226 "$TWIN8_ROMS/bbc/dfs.rom"
        for rom in mos dfs viewsht edit basic4 adfs view terminal; do
            cat "roms/mos3.20/$rom.rom"
        done >"$TWIN8_ROMS/master/os.rom"
    fi
    if has simcoupe-headless; then
        cp "$(folder_of simcoupe-headless)/samcoupe.rom" "$TWIN8_ROMS/sam/os.rom"
    fi
}

# key_options KEY@FRAME...
key_options() {
    for key; do printf ' --key %s' "$key"; done
}

# entry_pc RUN: the address at which the program starts.
entry_pc() {
    $1 --cycles 0 --report - 2>/dev/null | sed -n 's/.*"pc": \([0-9]*\).*/\1/p'
}

# beebjit_entry_cycle BEEBJIT PC: it counts cycles from power-on, and twin8 from entry.
beebjit_entry_cycle() {
    $1 -mode interp -debug -commands "b $(printf %x "$2");c;r;q" </dev/null |
        sed -n 's/.*ticks=\([0-9]*\).*/\1/p'
}

# beebjit_key KEY: its code for a letter, a digit, SPACE, RETURN or F0 to F9.
beebjit_key() {
    case $1 in
    SPACE) echo 32 ;;
    RETURN) echo 131 ;;
    F[0-9]) echo $((136 + ${1#F})) ;;
    [A-Z0-9]) printf '%d\n' "'$1" ;;
    *) echo "bench: beebjit cannot be given the key '$1'" >&2 && return 1 ;;
    esac
}

# beebjit_commands ENTRY-CYCLE KEY@FRAME...: presses the keys, and then runs to the end.
beebjit_commands() {
    entry_cycle=$1
    shift
    for key; do
        code=$(beebjit_key "${key%@*}")
        down=$((entry_cycle + ${key#*@} * acorn_frame_cycles))
        up=$((down + held_frames * acorn_frame_cycles))
        printf 'breakat %d;c;keydown %d;breakat %d;c;keyup %d;' "$down" "$code" "$up" "$code"
    done
    printf 'breakat %d;c;q' $((entry_cycle + acorn_disk_cycles))
}

# disk_row NAME PEERS: prints times.txt, which has twin8 with ROMs, each peer, and twin8 with none.
disk_row() {
    awk -v name="$1" -v peers="$2" '
        { time[NR] = $1 }
        END {
            gsub("_", " ", name)
            printf "| %s | %.0f |", name, time[1]
            for (i = 2; i <= peers + 1; i++)
                printf time[i] ? " %.0f (%.1fx) |" : " |", time[i], time[i] / time[1]
            printf time[i] ? " %.0f |\n" : " |\n", time[i]
        }' times.txt
}

# time_disk RUN PEER...: a disk that needs the real ROMs has no time without them.
time_disk() {
    run=$1
    shift
    if $run --rom --report - 2>/dev/null | grep -q '"returned"'; then
        echo "bench: '$run' ends before its time, and the peer would run on" >&2
        return 1
    fi
    if $run >/dev/null 2>&1; then set -- "$@" "$run"; fi
    stopwatch "$ROUNDS" "$run --rom" "$@" >times.txt
}

# race_acorn_disk NAME MACHINE IMAGE KEY@FRAME...
race_acorn_disk() {
    name=$1 machine=$2 image=$3
    shift 3
    run="twin8 run $image --machine $machine"
    model='-1770 -swram 4 -swram 5 -swram 6 -swram 7'
    [ "$machine" = bbc ] || model=-master
    peer="$beebjit_with_keys $model -writeable -0 $image"
    entry_cycle=$(beebjit_entry_cycle "$peer" "$(entry_pc "$run --rom")")
    peer="$peer -commands \"$(beebjit_commands "$entry_cycle" "$@")\""
    run="$run --cycles $acorn_disk_cycles$(key_options "$@")"
    if [ "$machine" = bbc ]; then
        time_disk "$run" "$peer -mode interp" "$peer -mode jit"
    else
        # The JIT has no Master.
        time_disk "$run" "$peer -mode interp"
        awk '{ print } NR == 2 { print 0 }' times.txt >padded.txt
        mv padded.txt times.txt
        name="$name (Master)"
    fi
    disk_row "$name" 2
}

# race_sam_disk NAME MACHINE IMAGE KEY@FRAME...
race_sam_disk() {
    name=$1 image=$3
    shift 3
    options="--frames $sam_disk_frames$(key_options "$@")"
    entry=$(entry_pc "twin8 run $image --rom")
    time_disk "twin8 run $image $options" "simcoupe-headless $image --entry $entry --no-draw $options"
    disk_row "$name" 1
}

# race_disks FAMILY MACHINES
race_disks() {
    grep -E "^[^# ]+ +($2) " "$DISKS" | while read -r line; do
        # shellcheck disable=SC2086 # Each word is an argument.
        "race_$1_disk" $line
    done
}

table_disks() {
    [ -n "${DISKS:-}" ] || return 0
    link_roms
    if has beebjit && grep -qE ' (bbc|master) ' "$DISKS"; then
        heading 'Acorn disks' '200 million cycles of' 'twin8, ms' "beebjit's interpreter, ms" \
            'Its JIT, ms' 'twin8 with no ROM, ms'
        race_disks acorn 'bbc|master'
    fi
    if has simcoupe-headless && grep -q ' sam ' "$DISKS"; then
        heading 'SAM disks' '5,000 frames of' 'twin8, ms' 'SimCoupe, ms' 'twin8 with no ROM, ms'
        race_disks sam sam
    fi
}
