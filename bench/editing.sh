# shellcheck shell=sh
# The language server: from an edit to its diagnostics, beside a build. Part of bench/run.
# $EDITED is FOLDER SOURCE [OPTION...], $EDITED_FILE is a file that SOURCE includes, to edit in its
# place, and $PEER_LSP is a command that starts another server.
# shellcheck disable=SC2086,SC2154 # The settings are several words, and bench/run sets `bench`.

# time_edits NAME COUNT SERVER...: a line for each way to send an edit, with what measure.js prints.
time_edits() (
    name=$1 count=$2
    shift 2
    cd "$folder" || exit
    for sent in range whole; do
        printf '%s %s ' "$name" "$sent"
        EDITS=$count node "$bench/../tests/editor/lsp/measure.js" "$sent" "$source" "${EDITED_FILE:-$source}" "$@"
    done
)

table_editing() {
    has npm && [ -e /proc/self/schedstat ] || return 0
    (cd "$bench/../tests/editor/lsp" && npm ci --silent)
    set -- ${EDITED:-$examples/spin spin.z80s}
    folder=$1 source=$2
    shift 2
    output=$PWD/files/
    [ "${source%.z80s}" = "$source" ] || output=$PWD/disk.dsk
    built=$(cd "$folder" && stopwatch "$ROUNDS" "twin8 build $source ${*:+$* }-o $output")
    heading Editing Server Sent 'Edit to diagnostics, ms' 'Its CPU time, ms' 'Against a build' 'MB, early' 'MB, at the end'
    {
        time_edits twin8 "${EDITS:-10000}" twin8 lsp "$@"
        [ -z "${PEER_LSP:-}" ] || time_edits peer "$ROUNDS" $PEER_LSP
    } | awk -v built="${built%% *}" '{ printf "| %s | %s | %s | %s | %.1fx | %s | %s |\n", $1, $2, $3, $4, $4 / built, $5, $6 }'
}
