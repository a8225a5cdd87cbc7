# shellcheck shell=sh disable=SC2154 # bench/run sets the folders.
# Every command and option on a small input, then on ten and a hundred times as much. Part of
# bench/run. Each input_KIND function makes, in the working folder, an input of size $1.

# repeat COUNT TEXT: the text for each number from 1, which takes the place of any @.
repeat() {
    awk -v count="$1" -v text="$2" 'BEGIN {
        pieces = split(text, piece, "@")
        for (n = 1; n <= count; n++)
            for (i = 1; i <= pieces; i++)
                printf "%s%s", piece[i], i < pieces ? n : ""
    }'
}

# acorn and zilog make a source of their standard input.
acorn() {
    { printf 'ORG &2000\n.start RTS\n' && cat; } >in.6502
}

zilog() {
    { printf ' org 32768\n dump 1,0\n ret\n' && cat; } >in.z80s
}

input_6502() { generate beebasm plain "$1" "$SEED" >in.6502; }
input_z80() { generate pyz80 plain "$1" "$SEED" >in.z80s; }
input_symbols() { repeat "$1" 'name@ = @\n.label@\n' | acorn; }
input_forward() { repeat "$1" 'a@: equ b@ + 1\nb@: equ c@ + 1\nc@: equ @\n' | zilog; }
input_scopes() { repeat "$1" '{\n.here\nn = here + @\n}\n' | acorn; }
input_locals() { repeat "$1" '%a:\ng@: equ %-a\n' | tr % @ | zilog; }
input_depth() { { repeat "$1" '{\nn@ = start + @\n' && repeat "$1" '}\n'; } | acorn; }
input_line() { { repeat "$1" 'n@ = @ : ' && echo NOP; } | acorn; }
input_sum() { { printf 'n = start' && repeat "$1" ' + start' && echo; } | acorn; }
input_turns() { printf 'FOR i, 1, %d\nn = SIN(i) * i\nNEXT\n' "$1" | acorn; }
input_macros() { repeat "$1" 'MACRO m@ n\nk = n + @\nENDMACRO\nm@ 1\n' | acorn; }
input_text_macros() { repeat "$1" 'm@: macro\nk@: equ \\0 + 1\n endm\n m@ @\n' | zilog; }
input_aliases() { repeat "$1" 'SOURCELINE @\n.label@\n' | acorn; }
input_lone_labels() { repeat "$1" 'label@\n' | zilog; }
input_errors() { repeat "$1" 'n@ = missing@\n' | acorn; }

input_includes() {
    for n in $(seq "$1"); do
        echo "n$n = $n" >"$n.inc"
    done
    repeat "$1" 'INCLUDE "@.inc"\n' | acorn
}

input_miscased() {
    input_includes "$1"
    repeat "$1" 'INCLUDE "@.INC"\n' | acorn
}

input_basic() {
    {
        printf 'FOR I%%=0 TO 2 STEP 2\nP%%=&7000\n[OPT I%%\n'
        repeat "$1" '.l@ BNE l@\n'
        printf ']\nNEXT\n'
    } >in.bas
}

input_pictures() {
    cp "$examples/demo5/demo5.png" .
    repeat "$1" 'ORG &3000 : CLEAR &3000, &5800 : INCIMAGE "demo5.png", 5\n' | acorn
}

input_tests() {
    repeat "$1" 'TEST "@"\nLDA #LO(@)\nJSR start\nEXPECT REG(A) == LO(@)\nENDTEST\n' | acorn
}

input_sam_tests() {
    repeat "$1" ' TEST "@"\n ld hl,@\n call 32768\n EXPECT REG(HL) == @\n ENDTEST\n' | zilog
}

input_routines() {
    {
        printf 'ORG &1000\n.start SEI\n'
        repeat "$1" 'JSR r@\n'
        echo 'JMP start'
        repeat "$1" '.r@ INX : RTS\n'
    } >in.6502
}

input_repeats() { printf 'REPT %d, i\n.here\nn = here + i\nENDR\n' "$1" | acorn; }

input_pixels() {
    cp "$examples/demo5/demo5.png" .
    printf 'FOR i, 1, %d\nn = PIXEL("demo5.png", 5, i MOD 160, i MOD 256)\nNEXT\n' "$1" | acorn
}

input_file_bytes() {
    repeat 128 'byte... ' >file
    printf 'FOR i, 1, %d\nn = FILEBYTE("file", i MOD FILESIZE("file"))\nNEXT\n' "$1" | acorn
}

input_packed_blocks() {
    block='COMPRESS "zx02"\nFOR i, 1, 32 : LDA #LO(i * @ DIV 7) : STA end : NEXT\nENDCOMPRESS\n'
    { repeat "$1" "$block" && echo .end; } | acorn
}

input_saves() {
    repeat "$1" 'CLEAR &3000, &3100 : ORG &3000 : SKIP 99 : EQUW @\nSAVE "F@", &3000, P%\n' | acorn
}

input_basic_sums() { printf '10 FOR I=1 TO %d:A=SQR(I)*SIN(I):NEXT\n' "$1" >in.bas; }
input_basic_text() { printf '10 MODE 1:FOR I=1 TO %d:PRINT "Line ";I/7:NEXT\n' "$1" >in.bas; }

# game makes a source of a program that counts frames, and then its standard input.
game() {
    printf 'ORG &2000\n.start LDA #10 : STA &FE00 : LDA #32 : STA &FE01 ; no cursor\n' >in.6502
    printf '.loop LDA #19 : JSR &FFF4 : INC n : JMP loop\n.n EQUB 0\nSAVE "G", start, P%%\n' >>in.6502
    cat >>in.6502
}

# one_booted_test COUNT TEXT
one_booted_test() {
    { echo 'TEST "long" : BOOT' && repeat "$@" && echo 'EXPECT FRAME() > 0 : ENDTEST'; } | game
}

input_booted_tests() {
    test='TEST "@" : BOOT : RUNFRAMES 20 : POKE n, LO(@) : RUNTO loop, 3'
    repeat "$1" "$test : EXPECT PEEK(n) <> LO(@) : ENDTEST\\n" | game
}

input_presses() {
    one_booted_test "$1" 'PRESS "X" : RUNTO loop : RELEASE "X" : CAPTURE c@ = PEEK(n) : SHOW c@\n'
}

input_frame_checks() {
    one_booted_test "$1" 'RUNFRAMES 2 : EXPECTFRAME "frame.png"\n'
    twin8 test in.6502 --update >/dev/null
}

input_demo5() { twin8 build "$examples/demo5/demo5.6502" -o in.ssd; }
input_spin() { twin8 build "$examples/spin/spin.z80s" -o in.dsk; }
input_6502_code() { input_6502 "$1" && twin8 build in.6502 -o in.bin; }
input_z80_code() { input_z80 "$1" && twin8 build in.z80s -o in.bin; }

input_disk() {
    repeat "$1" "$(repeat 128 'byte... ')" >file
    twin8 disk new in.dsk
    twin8 disk put in.dsk file
}

# grow WORK KIND SIZE COMMAND: the command's @ is the size. A mark shows growth beyond the input's.
grow() {
    work=$1 kind=$2 smallest=$3 command=$4
    for size in "$smallest" "${smallest}0" "${smallest}00"; do
        mkdir input
        (cd input && "input_$kind" "$size" && stopwatch 3 "$(echo "$command" | sed "s/@/$size/")")
        rm -r input
    done >times.txt
    awk -v work="$work" -v size="$smallest" '
        { row = row sprintf(" %.1f |", $1); mark = $1 > 15 * ms || $2 > 15 * mb; ms = $1; mb = $2 }
        END { printf "| %s | %d |%s %.0f%s |\n", work, size, row, mb, mark ? " **grows**" : "" }' times.txt
}

grow_assembly() {
    grow '6502 routines' 6502 12 'twin8 build in.6502'
    grow 'with --listing' 6502 12 'twin8 build in.6502 --listing out.txt'
    grow 'with --symbols and --deps' 6502 12 'twin8 build in.6502 --symbols out.json --deps out.d'
    grow 'as beebasm -v -dd' 6502 12 'twin8 beebasm -i in.6502 -v -dd -labels out.txt'
    grow 'Z80 routines' z80 12 'twin8 build in.z80s'
    grow 'with --listing' z80 12 'twin8 build in.z80s --listing out.txt'
    grow 'as pyz80, with every file' z80 12 \
        'twin8 pyz80 --lstfile=out.txt --mapfile=out.map --exportfile=out.sym in.z80s'
    grow 'Pairs of symbols, with --symbols' symbols 1000 'twin8 build in.6502 --symbols out.json'
    grow 'Chains of forward references' forward 1000 'twin8 build in.z80s'
    grow 'Scopes' scopes 1000 'twin8 build in.6502'
    grow 'Local labels of one name' locals 1000 'twin8 build in.z80s'
    grow 'Nested scopes' depth 2 'twin8 build in.6502'
    grow 'Statements on one line' line 1000 'twin8 build in.6502'
    grow 'with --listing' line 1000 'twin8 build in.6502 --listing out.txt'
    grow 'SOURCELINEs, with --listing' aliases 1000 'twin8 build in.6502 --listing out.txt'
    grow 'Terms of one sum' sum 9 'twin8 build in.6502'
    grow 'Turns of a FOR' turns 10000 'twin8 build in.6502'
    grow 'Acorn macros' macros 1000 'twin8 build in.6502'
    grow 'Zilog macros' text_macros 1000 'twin8 build in.z80s'
    grow 'Errors' errors 1000 '1 twin8 build in.6502'
    grow 'Warnings' lone_labels 1000 'twin8 build in.z80s'
    grow 'INCLUDEs, with --deps' includes 50 'twin8 build in.6502 --deps out.d'
    grow 'in the wrong letter case' miscased 50 'twin8 build in.6502'
    grow 'Lines of a BASIC listing' basic 5 'twin8 build in.bas'
    grow 'INCIMAGEs of a screen' pictures 1 'twin8 build in.6502'
    grow 'PIXELs' pixels 1000 'twin8 build in.6502'
    grow 'FILEBYTEs' file_bytes 1000 'twin8 build in.6502'
    grow 'Turns of a REPT' repeats 1000 'twin8 build in.6502'
    grow 'COMPRESS blocks' packed_blocks 2 'twin8 build in.6502'
    grow 'SAVEs to a folder, with --map' saves 5 'twin8 build in.6502 -o out/ --map out.txt'
    grow 'to a tape' saves 5 'twin8 build in.6502 -o out.uef'
}

# grow_runs NAME KIND DISK
grow_runs() {
    run="twin8 run $3 --frames @"
    grow "Frames of $1, with --png and --report" "$2" 10 "$run --png out.png --report out.json"
    grow 'with --gif' "$2" 10 "$run --gif out.gif"
    grow 'with --profile=F' "$2" 10 "$run --profile=out.callgrind"
    grow 'with --raster' "$2" 10 "$run --raster out.png"
    grow 'with --watch' "$2" 10 "$run --watch 0x7000"
    grow 'with --watch-read' "$2" 10 "$run --watch-read 0x7000"
    grow 'with --check' "$2" 10 "$run --check"
    grow 'with --wav and --vgm' "$2" 10 "$run --wav out.wav --vgm out.vgm"
    grow 'with --trace' "$2" 1 "$run --trace out.txt"
}

grow_tools() {
    grow 'BBC tests' tests 10 'twin8 test in.6502'
    grow 'with --coverage and --junit' tests 10 'twin8 test in.6502 --coverage out.info --junit out.xml'
    grow 'SAM tests' sam_tests 10 'twin8 test in.z80s'
    grow 'Tests that boot' booted_tests 10 'twin8 test in.6502'
    grow 'Keys, CAPTUREs and SHOWs in one test' presses 100 'twin8 test in.6502'
    grow 'with --profile and --gif' presses 10 'twin8 test in.6502 --profile --gif out.gif'
    grow 'EXPECTFRAMEs' frame_checks 2 'twin8 test in.6502'
    grow 'Sums in BASIC' basic_sums 200 'twin8 run in.bas --frames 100000'
    grow 'Lines printed by BASIC' basic_text 50 'twin8 run in.bas --frames 100000'
    grow 'Routines in a profile' routines 30 'twin8 run in.6502 --frames 5 --profile=out.callgrind'
    grow '6502 routines, disassembled' 6502_code 12 'twin8 disasm in.bin --machine bbc --org 2048'
    grow 'Z80 routines, disassembled' z80_code 12 'twin8 disasm in.bin --machine sam --org 2048'
    grow 'Kilobytes in disk get' disk 3 'twin8 disk get in.dsk file -o out --force'
    grow 'in disk put' disk 3 'twin8 disk put in.dsk file --force'
    grow 'in disk ls' disk 3 'twin8 disk ls in.dsk --json'
    grow 'in disk check' disk 3 'twin8 disk check in.dsk'
}

table_growth() {
    heading Growth Work N 'N, ms' '10 N, ms' '100 N, ms' '100 N, MB'
    grow_assembly
    grow_runs DEMO5 demo5 in.ssd
    grow_runs spin spin in.dsk
    grow_tools
}
