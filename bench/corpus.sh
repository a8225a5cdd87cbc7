# shellcheck shell=sh
# twin8 beside BeebAsm and pyz80, on real projects. Part of bench/run.
# Each line of the file $CORPUS is NAME FOLDER beebasm|pyz80 ARGUMENT..., and is built in its folder.

# time_project NAME FOLDER TOOL ARGUMENTS: adds "TOOL OURS MEGABYTES THEIRS NAME" to `projects`.
time_project() {
    times=$(cd "$2" && stopwatch "$ROUNDS" "twin8 $3 $4" "$3 $4")
    echo "$times" | awk -v tool="$3" -v name="$1" '
        NR == 1 { ours = $0 }
        NR == 2 { print tool, ours, $1, name }' >>projects
}

table_corpus() {
    [ -n "${CORPUS:-}" ] || return 0
    heading 'Real projects' Projects 'twin8, ms' 'Peer, ms' 'Lead' 'Least lead' 'Most memory, MB'
    : >projects
    while read -r name folder tool arguments; do
        has "$tool" || continue
        time_project "$name" "$folder" "$tool" "$arguments"
        [ "$tool" != beebasm ] || time_project "$name" "$folder" "$tool" "$arguments -v"
    done <"$CORPUS"
    # A project's second line is its run with -v.
    awk '{ kind = $1 (seen[$1, $5]++ ? " -v" : ""); count[kind]++; ours[kind] += $2; theirs[kind] += $4 }
        !least[kind] || $4 / $2 < least[kind] { least[kind] = $4 / $2; slowest[kind] = $5 }
        $3 > most[kind] { most[kind] = $3 }
        END {
            for (kind in count)
                printf "| %d for %s | %.0f | %.0f | %.1fx | %.1fx, %s | %.0f |\n", count[kind], kind,
                    ours[kind], theirs[kind], theirs[kind] / ours[kind], least[kind], slowest[kind],
                    most[kind]
        }' projects | sort -k 4
}
