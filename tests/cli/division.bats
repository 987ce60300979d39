#!/usr/bin/env bats
# Calls to the run-time library's division routines become the shell's divider.
load common

# divisions_in FUNCTION: how many the graph of its region has.
divisions_in() {
    local entry
    entry=$(jq -r --arg name "$1" '.regions[] | select(.name | startswith($name)) | .entry' \
        divide.binhls/manifest.json)
    grep -c '= [su]div ' "divide.binhls/regions/$(printf '0x%x' $((entry & ~1)))/dataflow.txt" || true
}

@test "the library's divisions use the divider, and a routine with a special case does not" {
    for target in linux.a32 linux.thumb2 bare.a32; do
        compile_for $target -O2 "$PROGRAMS/division/divide.c" -o divide.elf
        translate_regions divide.elf library impostor wrappers related --always-offload
        [[ $(divisions_in library) == 4 ]]
        [[ $(divisions_in impostor) == 0 ]]
        run_checked divide.binhls --engine interpreter
    done
    run_checked divide.binhls --stall-seed 1
}

@test "they are found in a stripped program too" {
    compile_for linux.thumb2 -O2 "$PROGRAMS/division/divide.c" -o divide.elf
    address=$(arm-none-eabi-nm divide.elf | awk '$3 == "library" { print $1 }')
    arm-none-eabi-strip divide.elf
    translate_regions divide.elf "function:$address"
    [[ $(cat divide.binhls/regions/*/dataflow.txt | grep -c '= [su]div ') == 4 ]]
    run_checked divide.binhls --engine interpreter
}
