#!/usr/bin/env bats
# binhls loops, on tests/programs/code/nest.c.
# shellcheck disable=SC2154 # bats sets stderr.
load common

SOURCE=$ROOT/tests/programs/code/nest.c

compile() {
    arm-linux-gnueabihf-gcc -g -O1 "$@" "$SOURCE" -o nest.elf
}

# loop FUNCTION DEPTH: the loops of that depth in loops.json.
loop() {
    jq --arg name "$1+" --argjson depth "$2" \
        '.loops[] | select((.name // "" | startswith($name)) and .depth == $depth)' loops.json
}

@test "each loop has its address, function, source line, size and verdict" {
    compile
    run --separate-stderr -0 binhls loops nest.elf
    grep -E '^0x[0-9a-f]+ +nest\+0x[0-9a-f]+ +nest\.c:1[56] +2 +[0-9]+ +translatable$' <<<"$output"
    grep -E ' barriers\+0x.*\[unsupported-instruction\] .dmb' <<<"$output"
    [[ $stderr == *"loops are translatable"* ]]
}

@test "JSON links an inner loop to its parent" {
    compile
    binhls loops --json nest.elf >loops.json
    [[ $(loop nest 2 | jq -e .parent) == "$(loop nest 1 | jq -e .address)" ]]
    loop nest 1 | jq -e '.parent == null and .thumb and .translatable and .reason == null'
    loop barriers 1 | jq -e '.translatable == false and (.reason | contains("dmb"))'
}

@test "a stripped program has the same loops" {
    compile
    binhls loops --json nest.elf | jq -e '[.loops[] | [.address, .bytes]]' >with-symbols
    arm-linux-gnueabihf-strip nest.elf
    binhls loops --json nest.elf | jq -e '[.loops[] | [.address, .bytes]]' | diff with-symbols -
    [[ $(jq length with-symbols) -ge 6 ]]
}

@test "a profile counts entries and iterations, and ranks by cycles" {
    compile -static
    binhls loops --profile --json nest.elf -- 7 >loops.json
    loop nest 1 | jq -e '.entries == 1 and .iterations == 7'
    loop nest 2 | jq -e '.entries == 7 and .iterations == 14000 and .cycles > .own_cycles'
    jq -e '.functions[] | select(.name == "leaf") | .calls == 14000' loops.json
    jq -e '[.loops[].cycles] | . == (sort | reverse)' loops.json
    run -0 binhls loops --profile nest.elf -- 7
    grep -E ' nest\+0x.* 7 +2000\.0 +translatable$' <<<"$output"
}

@test "recursion counts no cycle twice" {
    compile -static
    binhls loops --profile --json nest.elf >loops.json
    jq -e '.functions[] | select(.name == "recurse") | .cycles == .own_cycles and .calls == 1957' \
        loops.json
}

@test "a position-independent program is profiled at its link-time addresses" {
    compile -pie
    binhls loops --profile --json nest.elf >loops.json
    loop nest 2 | jq -e '.iterations == 10000'
}

@test "--max-cycles ends a profile, and says so" {
    compile -static
    run --separate-stderr -0 binhls loops --profile --max-cycles 300k nest.elf -- 1000000000
    [[ $stderr == *"did not finish"*"limit of 300,000 cycles"* && $output == *nest+0x* ]]
}

@test "--call profiles one function" {
    arm-none-eabi-gcc -O1 -march=armv7-a --specs=rdimon.specs "$SOURCE" -o nest.elf
    binhls loops --profile --call nest --json nest.elf -- 3 5 >loops.json
    loop nest 2 | jq -e '.entries == 3 and .iterations == 15'
    loop two_loops 1 | jq -e '.cycles == 0'
}

@test "a shared library is listed, but cannot be profiled" {
    compile -shared -fPIC -s
    binhls loops --json nest.elf >loops.json
    loop nest 2 | jq -e '.instructions > 0'
    refused '*shared library*driver*' binhls loops --profile nest.elf
}

@test "control characters in a name reach neither the table nor the JSON" {
    compile
    arm-linux-gnueabihf-objcopy --redefine-sym $'nest=a\e[2J\t\xffb' nest.elf
    binhls loops nest.elf | grep -F 'a?[2J??b+0x'
    binhls loops --json nest.elf | jq -e 'any(.loops[]; .name // "" | startswith("a?[2J??b+0x"))'
}

@test "arguments without --profile are a mistake" {
    run -2 binhls loops nest.elf -- 7
    [[ $output == *"need --profile"* ]]
}

@test "a loop with one short way round may still be too large with its callees" {
    {
        echo '#define APART __attribute__((noipa))'
        echo 'APART void small(void) {}'
        for n in {1..24}; do
            printf 'APART void large%d(void) { __asm__(".rept 500\\n nop\\n .endr"); }\n' "$n"
        done
        echo 'void _start(char *text) { while (*text) { small(); switch (*text++) {'
        for n in {1..24}; do echo "case $n: large$n(); break;"; done
        echo '} } }'
    } >wide.c
    arm-linux-gnueabihf-gcc -O1 -marm -static -nostdlib wide.c -o wide.elf
    binhls loops --json wide.elf | jq -e '.loops[0].reason | startswith("[too-large]")'
}
