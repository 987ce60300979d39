#!/usr/bin/env bats
# synth, and running what it builds.
load common

setup() {
    enter_test_folder
    echo 'int main(void) { return 0; }' | arm-none-eabi-gcc --specs=rdimon.specs -x c - -o empty.elf
}

@test "synth sends an ELF file to translate" {
    run -1 binhls synth empty.elf
    [[ $output == *'not a bundle'*'binhls translate'* ]]
    [ "$(ls -A)" = empty.elf ]
}

@test "an ELF file has no netlist to run" {
    run -1 binhls run empty.elf --netlist
    [[ $output == *'no circuit for --netlist'* ]]
}

@test "netlists are the same each time, and run as their source does" {
    "$ROOT/examples/demo/build.sh" "$PWD/kernel.elf"
    binhls translate kernel.elf --region 0x8400 -o 'a bündle'
    run -1 binhls run 'a bündle' --netlist
    [[ $output == *'binhls synth'* ]]

    cp -r 'a bündle' copy
    run -0 binhls synth 'a bündle'
    [[ $output == *'fits platform default'* ]]
    XDG_CACHE_HOME=$PWD/empty-cache binhls synth copy --json >printed.json
    diff <(jq . printed.json) <(jq . copy/netlists/summary.json)
    diff -r 'a bündle' copy

    # With room for its LUTs alone, none is left for its LUT RAMs.
    run -0 binhls synth 'a bündle' --set "fabric.luts=$(jq .luts printed.json)"
    [[ $output == *'does not fit platform'* ]]

    # Gates are slow, so both runs end at a cycle limit.
    both=(copy --check --stall-seed 1 --max-cycles 50000)
    run -152 binhls run "${both[@]}" --stats source.json
    run -152 binhls run "${both[@]}" --stats gates.json --netlist --state-seed 1
    grep '"offloads": [1-9]' gates.json
    # Only the source reports on its loops.
    jq -se 'map(del(.account, .regions[].bound_cycles)) | .[0] == .[1]' source.json gates.json
}
