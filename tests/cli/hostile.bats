#!/usr/bin/env bats
# Input that is wrong, huge, untidy or malicious, and programs that never end.
# shellcheck disable=SC2016 # Backquotes and dollars are text here.
load common

setup_file() {
    compile_for linux.thumb2 -O2 "$PROGRAMS/hostile/endless.c" -o "$BATS_FILE_TMPDIR/endless.elf"
    compile_for linux.thumb2 -O1 -Wno-error "$PROGRAMS/sim/linux.c" -o "$BATS_FILE_TMPDIR/linux.elf"
}

setup() {
    enter_test_folder
    cp "$BATS_FILE_TMPDIR"/*.elf .
}

translate_endless() {
    translate_regions endless.elf count circle --always-offload
}

# assemble NAME LINE...: a bare-metal program.
assemble() {
    printf '%s\n' '.global _start' '_start: nop' "${@:2}" 'b _start' |
        arm-none-eabi-gcc -nostdlib -x assembler - -o "$1"
}

@test "files that are past a limit, or have no end, are refused" {
    mkfifo pipe.elf
    refused '*not a regular file*' binhls loops pipe.elf
    truncate -s 513M huge.elf
    refused '*the limit is 512 MB*' binhls loops huge.elf
    refused '*limit of 1 MB*' binhls translate endless.elf --regions /dev/zero
    refused '*limit of 1 MB*' binhls run endless.elf --platform huge.elf
}

@test "regions past a limit are refused" {
    assemble long.elf 'long: .rept 9000' 'add r0, r1' .endr 'subs r2, #1' 'bne long' 'bx lr'
    refused '*too-large*8192 instructions*' translate_regions long.elf long
    binhls loops long.elf | grep -F '[too-large]'

    assemble busy.elf 'busy: .rept 2000' 'str r0, [r1], #4' .endr 'subs r2, #1' 'bne busy' 'bx lr'
    refused '*too-large*1024*accesses*' translate_regions busy.elf busy

    assemble many.elf '.rept 257' '1: subs r0, #1' 'bne 1b' .endr 'bx lr'
    refused '*at most 256 regions*' translate_regions many.elf _start
}

@test "a nest of 2,000 loops is listed, and refused" {
    assemble deep.elf "$(seq -f 'l%g: add r1, #1' 2000)" \
        "$(seq -f 'tst r1, r2; bne l%g' 2000 -1 1)" 'bx lr'
    binhls loops deep.elf --json | jq -e '[.loops[].depth] | max == 32'
    binhls loops deep.elf | grep -E 'too-large.*nest'
    refused '*too-large*nest*64*' translate_regions deep.elf l1
}

@test "a program that wants too much memory ends the simulation" {
    run -125 binhls run linux.elf --stats stats.json -- memory 600000000
    [[ $output == *'more than 1024 MB'* ]]
    stats_hold '.exit_status == 125 and .cycles > 0'
}

@test "--max-cycles stops a circuit that never ends, with statistics" {
    translate_endless
    for engine in verilator interpreter; do
        run -152 binhls run endless.binhls --check --engine $engine --max-cycles 300000 \
            --stats stats.json -- count
        stats_hold '.exit_status == 152 and .cycles >= 300000 and .cycles < 305000'
        (($(total count hardware_cycles) > 200000))
    done
}

@test "Ctrl-C stops it too, with statistics" {
    translate_endless
    binhls run endless.binhls --stats stats.json -- count >output.txt 2>summary.txt &
    await grep -q started output.txt
    kill -INT $!
    ends_with 130 wait $!
    stats_hold '.exit_status == 130 and .cycles > 0'
    grep 'interrupted at' summary.txt
}

@test "a long profile shows its progress on a terminal, and Ctrl-C gives what it has" {
    status=0
    { await grep -qs 'simulating: [0-9,]* cycles' screen.txt && printf '\3' &&
        await grep -q 'lists all' screen.txt; } |
        script -qefc 'exec binhls loops endless.elf --profile -- count' screen.txt || status=$?
    ((status == 130))
    grep 'did not finish: interrupted' screen.txt
    grep -E '^0x[0-9a-f]+ +count\+0x.*translatable' screen.txt
}

@test "a stuck circuit is named" {
    translate_endless
    run -125 binhls run endless.binhls --stats stats.json -- circle
    [[ $output == *"in circle"*"$(jq -r '.regions[1].address' stats.json)"*"it is stuck"* ]]
}

@test "a reader that leaves ends the program, with statistics" {
    run -141 bash -c 'set -o pipefail
        binhls run linux.elf --stats stats.json --call greet -- 1000000 greeting | head -c 1'
    stats_hold '.exit_status == 141'
}

@test "a program reaches only the working directory and what --dir grants" {
    mkdir work granted
    echo secret | tee secret.txt >granted/shared.txt
    cd work
    ln -s ../secret.txt link
    paths=(wown.txt r../granted/shared.txt r../secret.txt rlink wlink w../new.txt)
    [[ $(binhls run ../linux.elf -- paths "${paths[@]}") == 'ok EACCES EACCES EACCES EACCES EACCES ' ]]
    [[ $(binhls run ../linux.elf --dir ../granted -- paths "${paths[@]}") == 'ok ok EACCES'* ]]
    refused "*may not open ../granted/shared.txt; *--dir" binhls translate ../linux.elf --auto -- paths "${paths[@]}"
    [[ ! -e ../new.txt && $(binhls run ../linux.elf -- outside) == 'ENOSYS ENOSYS ENOSYS ' ]]
}

@test "a profiling run leaves files as they were" {
    echo kept >kept.txt
    echo doomed >doomed.txt
    before=$(folder_state)
    binhls loops linux.elf --profile -- files more
    binhls translate linux.elf --region print_chance -o "$BATS_FILE_TMPDIR/out.binhls" -- files more
    [[ $(folder_state) == "$before" ]]
    binhls run linux.elf -- files more
    [[ ! -e doomed.txt ]]
}

@test "names from the program stay text" {
    name=$'*/ EVIL"];\\\n`include\t$(touch x) %n\e[2J\xff\xc2\x9b'
    { printf '#line 1 "%s"\n' '*/ EVIL\"\n\033[2J.c' && cat "$PROGRAMS/hostile/endless.c"; } >named.c
    compile_for linux.thumb2 -O2 named.c -o endless.elf
    arm-linux-gnueabihf-objcopy --redefine-sym "count=$name" endless.elf
    address=$(binhls loops endless.elf --json |
        jq -r '.loops[] | select((.name + .source) | test("EVIL.*EVIL")) | .address')
    {
        binhls loops endless.elf --profile
        translate_regions endless.elf "$address" circle --always-offload
        run_checked endless.binhls
        ends_with 152 binhls run endless.binhls --max-cycles 300000 -- count
        ends_with 1 binhls translate endless.elf --region "$address+"
    } >screen.txt 2>&1
    (($(grep -c EVIL screen.txt) >= 5))
    LC_ALL=C run -1 grep '[^[:print:]]' screen.txt
    stats_hold '.regions[0].name | startswith("*/ EVIL\"];\\?`include?$(touch x) %n?[2J???+0x")'

    # No name at all goes into Verilog, C or DOT.
    [[ $(grep -rlI EVIL endless.binhls) == endless.binhls/manifest.json ]]
    jq -e '.regions[0].source | startswith(" EVIL\"??[2J.c:")' endless.binhls/manifest.json
}

@test "a bundle whose parts do not belong together is refused" {
    translate_endless
    translate_regions endless.elf count --ordered -o other.binhls
    for part in program.elf rtl/accelerator.sv; do
        cp -r endless.binhls mixed.binhls
        cp "other.binhls/$part" "mixed.binhls/$part"
        refused "*$part does not match*binhls translate*" binhls run mixed.binhls
        refused "*$part does not match*binhls translate*" binhls synth mixed.binhls
        rm -r mixed.binhls
    done
    truncate -s 100 endless.binhls/manifest.json
    refused '*manifest.json: line *' binhls run endless.binhls
}

@test "region lists and platform files give one bundle, however they were saved" {
    printf 'count\ncircle\n' >regions.txt
    printf '[platform]\nname = small\n[dcache]\nsize = 4096\n' >platform.ini
    binhls translate endless.elf --regions regions.txt --platform platform.ini -o clean.binhls

    address=$(jq -r '.regions[1].entry[2:]' clean.binhls/manifest.json)
    { printf '\xef\xbb\xbf# caf\xc3\xa9\n\n  COUNT  # hot\n' && arm-linux-gnueabihf-objdump -d endless.elf |
        grep "^ *$(printf %x $((0x$address - 1))):"; } | sed 's/$/\r/' >regions.txt
    printf '; ours\r\n[Platform]\r\nName=small\r\n\r\n[ DCACHE ]\r\nSize = 4 KB # less' |
        iconv -t UTF-16 >platform.ini
    binhls translate endless.elf --regions regions.txt --platform platform.ini -o untidy.binhls
    diff -r clean.binhls untidy.binhls

    printf 'count\r\n\r\ncircel\r\n' >regions.txt
    refused '*regions.txt:3: *did you mean `circle`?' binhls translate endless.elf --regions regions.txt
    printf '[dcache]\r\n\r\nsize = 4,096\r\n' >platform.ini
    refused '*platform.ini:3: dcache.size must be a number*' binhls run endless.elf --platform platform.ini
}

# Slow branches bring the trial to its limit in few instructions.
@test "--auto writes no bundle of a program that halts when it finds its code changed" {
    compile_for bare.a32 -O2 -DSEAL=0 "$PROGRAMS/hostile/sealed.c" -o sealed.elf
    seal=$(binhls run -q sealed.elf)
    compile_for bare.a32 -O2 "-DSEAL=$seal" "$PROGRAMS/hostile/sealed.c" -o sealed.elf
    refused "*did not give the original's output*reads its own code*" \
        binhls translate sealed.elf --auto --exclude memset --set core.branch_penalty=200
}
