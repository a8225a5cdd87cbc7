# shellcheck shell=sh disable=SC2154 # bench/run sets the folders.
# The debugger: steps back after an hour of machine time. Part of bench/run.

list_debugged() {
    echo "Spin 0 SPACE $examples/spin/spin.z80s"
    echo "Pearls,_waiting 0 RETURN $examples/pearls/pearls.6502"
    echo "Pearls,_in_play 3600 RETURN,Z,SPACE,X $examples/pearls/pearls.6502"
    echo "Starfall,_waiting 0 SPACE $examples/starfall/starfall.z80s"
    echo "Starfall,_in_play 3600 SPACE,LEFT,RIGHT $examples/starfall/starfall.z80s"
    [ -z "${DEBUGGED:-}" ] || cat "$DEBUGGED"
}

table_debugging() {
    heading Debugging Program Steps 'Longest, in machine seconds' 'Median, ms' 'Slowest, ms' \
        '50 frames, ms' '50 plain frames, ms' 'Longest search, ms' 'Peak MB'
    list_debugged | while read -r name arguments; do
        # shellcheck disable=SC2086 # They are several words.
        echo "| $(echo "$name" | tr _ ' ') | $(stepping $arguments) |"
    done
    has npm && [ -e /proc/self/status ] || return 0
    (cd "$bench/../tests/dap" && npm ci --silent)
    heading 'Debugging through the protocol' Program 'Median, ms' 'Slowest, ms' '50 frames, ms' \
        '50 plain frames, ms' 'Peak MB'
    TWIN8=$build/twin8 node "$bench/../tests/dap/speed.js" "$examples/spin/spin.z80s"
}
