# shellcheck shell=sh disable=SC2154 # bench/run sets the folders.
# A hundred tests that play one BBC game, beside beebjit making the same runs; and a reload
# in `twin8 play`. Part of bench/run.

# In frames. SPACE is held to start the game, all the tests share ten seconds of it, and then each
# has a second in which it holds a letter for a time of its own.
start_frame=50
play_frame=300
parting_frame=800
end_frame=850
letters='A B C D E F G H I J K L M N O P Q R S T'
holds='5 15 25 35 45'

write_playing_tests() {
    echo "INCLUDE \"$GAME\""
    for letter in $letters; do
        for hold in $holds; do
            echo "TEST \"$letter for $hold frames\" : BOOT : RUNFRAMES $start_frame"
            echo "PRESS \"SPACE\" : RUNFRAMES $((play_frame - start_frame)) : RELEASE \"SPACE\""
            echo "RUNFRAMES $((parting_frame - play_frame))"
            echo "PRESS \"$letter\" : RUNFRAMES $hold : RELEASE \"$letter\""
            echo "RUNFRAMES $((end_frame - parting_frame - hold))"
            echo "EXPECT FRAME() == $end_frame : ENDTEST"
        done
    done
}

# at_frame FRAME: beebjit's commands to run on until then.
at_frame() {
    printf 'breakat %d;c;' $((entry_cycle + $1 * acorn_frame_cycles))
}

write_beebjit_runs() {
    entry_cycle=$(beebjit_entry_cycle "$beebjit -0 game.ssd" "$(entry_pc 'twin8 run game.ssd')")
    shared="$(at_frame $start_frame)keydown 32;$(at_frame $play_frame)keyup 32;$(at_frame $parting_frame)"
    # It gives up at its start if the heap happens to lie where it wants its own memory.
    echo 'set -e; run() { "$@" || "$@" || "$@"; }'
    for letter in $letters; do
        key=$(printf %d "'$letter")
        for hold in $holds; do
            own="keydown $key;$(at_frame $((parting_frame + hold)))keyup $key;$(at_frame $end_frame)"
            echo "run $beebjit_with_keys -0 game.ssd -commands '${shared}${own}q' </dev/null"
        done
    done
}

table_playing() {
    [ -n "${GAME:-}" ] || return 0
    write_playing_tests >game_test.6502
    twin8 build "$GAME" --machine bbc -o game.ssd
    heading 'Tests that play' Work 'twin8, ms' 'Peers, ms'
    tests='twin8 test game_test.6502 --machine bbc'
    set -- "$tests" 'twin8 --no-check' "$tests --no-check"
    if has beebjit; then
        link_beebjit_roms beebjit
        write_beebjit_runs >beebjit_runs.sh
        set -- "$@" "beebjit's JIT" 'sh beebjit_runs.sh'
    fi
    race '100 tests of 17 seconds, of which 16 are alike' "$@"
    awk 'NR == 1 { printf "\ntwin8 needs at most %s MB.\n", $2 }' times.txt
}

table_reload() {
    heading 'Reloading in twin8 play' Game 'Reload after five minutes, ms' 'A step of a rewind, ms'
    echo "| starter-sam | $(reload "$examples/starter-sam/game.z80s") |"
    [ -z "${GAME:-}" ] || echo "| $(basename "$GAME") | $(reload "$GAME" --machine bbc) |"
}
