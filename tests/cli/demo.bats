#!/usr/bin/env bats
# What a newcomer sees first.
# shellcheck disable=SC2154,SC2016 # bats sets stderr, and quoted dollars are for jq and grep.
load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    "$ROOT/examples/demo/build.sh" "$PWD/kernel.elf"
    binhls translate kernel.elf --region 0x8400
}

setup() {
    enter_test_folder
    cp -r "$BATS_FILE_TMPDIR"/kernel.{elf,binhls} .
}

@test "make demo shows the output, an interval of 1, cycles before and after, and the area" {
    run -0 make -s -C "$ROOT" demo
    [[ $(grep -cFx "$(emulate kernel.elf)" <<<"$output") == 2 ]]
    [[ $output == *'loop 0x8400: initiation interval 1,'* ]]
    grep -E '^[0-9,]+ cycles before, [0-9,]+ after: speedup ([5-9]|[1-9][0-9])\.' <<<"$output"
    [[ $output == *'check passed: 200 entries'* ]]
    grep -E '^total +[1-9]' <<<"$output"
    jq -e '.luts > 0 and .multipliers > 0' "$ROOT/build/demo/kernel.binhls/netlists/summary.json"
}

@test "standard output is the program's alone, and --check changes no cycle" {
    run --separate-stderr -0 binhls run kernel.binhls --stats unchecked.json
    [[ $output == "$(emulate kernel.elf)" && $stderr == *speedup* ]]
    run_checked kernel.binhls
    stats_hold '.cycles == $other[0].cycles' --slurpfile other unchecked.json
    stats_hold '.regions[0] | .address == "0x8400" and .offloads == 200 and
        .hardware_cycles - .stall_cycles <= 200 * 1500 * 1.01'

    binhls run kernel.elf --stats stats.json
    stats_hold '.cycles == $other[0].original_cycles' --slurpfile other unchecked.json
}

@test "--ordered keeps the edges on, and is slower" {
    binhls run kernel.binhls --stats optimised.json
    binhls translate kernel.elf --region 0x8400 --ordered
    run_checked kernel.binhls
    stats_hold '.cycles > 1.5 * $other[0].cycles' --slurpfile other optimised.json
}

@test "--wave records the region's signals" {
    run -152 binhls run kernel.binhls --wave wave.vcd --max-cycles 80000
    grep -q '^ *\$scope module .*8400' wave.vcd
    (($(grep -c '^#' wave.vcd) > 1500))
}
