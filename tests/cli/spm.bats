#!/usr/bin/env bats
# binhls spm: every mode keeps a program's output, on the profiled input and on others.
load common

SPM=$PROGRAMS/spm
EXAMPLE=$ROOT/examples/firmware
EVICTING=(--size 4K --buffer 256 --page-all)

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    local build
    for build in $(hazard_builds); do
        compile_for "${build%.*}" "-${build##*.}" "$SPM/hazards.c" -o "$build.elf"
    done
}

hazard_builds() {
    by_length "linux.thumb2.O2 linux.a32.Os bare.a32.O2" "$ALL_BUILDS linux.thumb2.O2" |
        tr ' ' '\n' | sort -u
}

# place ELF OPTION...: writes placed.binhls, and may not warn.
place() {
    run --separate-stderr -0 binhls spm "$1" --platform no-dcache -o placed.binhls -q "${@:2}"
    [[ -z $stderr ]] || fail "$stderr"
}

placement_holds() {
    jq -e "$1" placed.binhls/spm/placement.json >/dev/null || fail "not true: $1"
}

# same_output [OPTION...] [-- ARGS...]: as the original's under qemu-arm. Leaves stats.json.
same_output() {
    local options=()
    while [[ $# -gt 0 && $1 != -- ]]; do
        options+=("$1")
        shift
    done
    binhls run placed.binhls -q --no-compare --max-cycles 1G --stats stats.json "${options[@]}" "$@" \
        >output.txt
    emulate placed.binhls/original.elf "${@:2}" | diff - output.txt
}

# Paged code lies outside the window, unless there is an MMU.
sizes_add_up() {
    # shellcheck disable=SC2016 # The variables are jq's.
    placement_holds '(.mode == "mmu") as $mmu | all(.units[]; .bytes > 0) and
        ([.units[] | select(.place == if $mmu then "paged" else "pinned" end).bytes] | add) +
        (if $mmu then 0 else .stack_bytes + .buffer_bytes end) <= .used_bytes'
}

runs_from_scratchpad() {
    stats_hold '.scratchpad.fetches > .instructions / 2'
}

cycles() {
    binhls run -q --no-compare --stats stats.json "$@" >/dev/null
    jq .cycles stats.json
}

# survives_hazards OPTION...: trained on the smallest scale, and run on that and on a far larger one.
survives_hazards() {
    local build
    for build in $(hazard_builds); do
        echo "$build:"
        place "$BATS_FILE_TMPDIR/$build.elf" "$@"
        sizes_add_up
        same_output -- 150
        same_output --check
        runs_from_scratchpad
        stats_hold '.scratchpad.checked_accesses >= .instructions'
    done
}

@test "static: recursion, callbacks, longjmp, tables, tail calls and stack arguments" {
    survives_hazards --size 4K --mode static
    placement_holds '.mode == "static" and .stack_bytes > 0'
}

@test "paged: the same, with a buffer that evicts constantly" {
    survives_hazards "${EVICTING[@]}"
    stats_hold '.scratchpad.copies > 1000'
}

@test "mmu: the same, with few frames" {
    survives_hazards --size 2K --mode mmu
    stats_hold '.scratchpad.page_faults > 100'
}

@test "a stripped program is placed as well" {
    arm-none-eabi-strip "$BATS_FILE_TMPDIR/linux.thumb2.O2.elf" -o stripped.elf
    place stripped.elf "${EVICTING[@]}"
    same_output -- 150
    same_output
    runs_from_scratchpad
}

@test "so are Thumb-1, ARMv4T and position-independent programs" {
    arm-linux-gnueabi-gcc -static -mthumb -Os "$SPM/hazards.c" -o thumb1.elf
    arm-none-eabi-gcc --specs=rdimon.specs -march=armv4t -marm -O2 "$SPM/hazards.c" -o v4t.elf
    place thumb1.elf "${EVICTING[@]}"
    same_output -- 150
    place v4t.elf "${EVICTING[@]}"
    same_output -- 150
    stats_hold '.scratchpad.copies > 1000'
    compile_for pie.thumb2 -O2 "$SPM/hazards.c" -o pie.elf
    binhls spm pie.elf --size 2K --mode mmu --platform no-dcache -o placed.binhls
    same_output -- 150
    run -0 binhls spm pie.elf --size 4K --platform no-dcache -o placed.binhls
    [[ $output == *'falling back to static placement: the program is position-independent'* ]]
    [[ $output == *'stays, '*': it is in a shared library'* ]]
    same_output -- 150
}

@test "on bare metal, only a call tree of proved depth gets the stack" {
    place "$BATS_FILE_TMPDIR/bare.a32.O2.elf" --size 8K --mode static
    placement_holds '[.stack_roots[].name] | index("bounded") and (index("recursion") | not)'
    # A DMA engine could not reach a buffer there.
    placement_holds '[.stack_roots[].name] | index("transferring") | not'
    # That counts the frame of deep_leaf, which the training run never calls.
    placement_holds '.stack_bytes >= 4 * (8 + 40)'
}

@test "a program may compare and scan addresses of its stack, also if the training run does not" {
    local build mode
    for build in linux.thumb2 bare.a32; do
        compile_for "$build" -O2 "$SPM/stack_address.c" -o depth.elf
        for mode in static paged; do
            place depth.elf --size 4K --mode "$mode"
            placement_holds '.stack_bytes > 0'
            same_output --check -- look
            stats_hold '.scratchpad.reads > 4000'
        done
    done
}

@test "longjmp finds its way back to evicted code, also if many places call setjmp" {
    compile_for bare.a32 -O2 "$SPM/many_setjmps.c" -o jumps.elf
    place jumps.elf "${EVICTING[@]}" --code-only
    same_output -- jump
    stats_hold '.scratchpad.copies > 1000'
}

@test "a C++ exception passes through moved code, also if the training run threw none" {
    arm-linux-gnueabihf-g++ -static -O2 -Wall -Werror "$SPM/exceptions.cpp" -o throws.elf
    local options
    for options in "--size 4K --mode static -- 0" "${EVICTING[*]} -- 0" "--size 2K --mode mmu -- 0" \
        "--size 16K --buffer 512 --page-all -- 29"; do
        # shellcheck disable=SC2086 # They are several words.
        place throws.elf $options
        placement_holds 'any(.units[]; .name == "_ZL4leafj" and (.place | IN("pinned", "paged")))'
        same_output -- 13
    done
}

@test "a signal handler may run the paged code that it interrupts, and threads need no scratchpad" {
    compile_for linux.thumb2 -O2 -pthread "$SPM/signals.c" -o signals.elf
    place signals.elf "${EVICTING[@]}" -- threads
    same_output --check -- signals
    stats_hold '.scratchpad.copies > 1000'
    emulate placed.binhls/program.elf threads | diff - output.txt
    place signals.elf --size 2K --mode mmu -- threads
    same_output --check -- signals
}

@test "a Linux program still runs with no scratchpad, or with one that is too small" {
    place "$BATS_FILE_TMPDIR/linux.thumb2.O2.elf" "${EVICTING[@]}"
    runs_without_accelerator placed.binhls
    same_output --set scratchpad.size=1K
    stats_hold '.scratchpad.fetches == 0'
}

@test "an mmu program adapts to the scratchpad that it finds" {
    place "$BATS_FILE_TMPDIR/linux.thumb2.O2.elf" --size 4K --mode mmu
    runs_without_accelerator placed.binhls
    same_output --set scratchpad.size=256
    stats_hold '.scratchpad.page_faults == 0'
    same_output --set scratchpad.size=1K
    local few
    few=$(jq .scratchpad.page_faults stats.json)
    same_output --set scratchpad.size=16K
    stats_hold ".scratchpad.page_faults > 0 and .scratchpad.page_faults < $few / 10"
}

firmware() {
    arm-none-eabi-gcc -O2 -Wall -Werror -nostartfiles -T "$EXAMPLE/chip.ld" "$@" -o firmware.elf
}

place_firmware() {
    binhls spm firmware.elf --platform "$EXAMPLE/chip.ini" --set dcache.size=0 -o placed.binhls "$@"
}

@test "Cortex-M firmware boots from its image, and a handler may run the code that it interrupts" {
    local options
    firmware -mcpu=cortex-m3 "$SPM/interrupts.c"
    for options in "--size 1K --mode static" "--size 16K" "--size 1K --buffer 256 --page-all"; do
        # shellcheck disable=SC2086 # They are several words.
        place_firmware $options
        placement_holds '.stack_bytes > 0'
        arm-none-eabi-objcopy -O binary placed.binhls/program.elf image.bin
        binhls run placed.binhls --flash image.bin --check --stats stats.json
        runs_from_scratchpad
    done
    stats_hold '.scratchpad.copies > 1000'
    binhls run firmware.elf --platform "$EXAMPLE/chip.ini" --flash image.bin
    refused '*core without an MMU*' place_firmware --size 4K --mode mmu
}

@test "a Cortex-M0 and firmware with threads fall back to static placement" {
    firmware -mcpu=cortex-m0 "$EXAMPLE"/*.c
    run -0 place_firmware --size 2K
    [[ $output == *'falling back to static placement: the core has only Thumb-1'* ]]
    [[ $(binhls run placed.binhls --check --stats stats.json) == 6bf37fe1 ]]
    runs_from_scratchpad
    firmware -mcpu=cortex-m4 -DTHREADS "$SPM/interrupts.c"
    run -0 place_firmware --size 2K
    [[ $output == *'falling back to static placement: it has threads'* ]]
    placement_holds '.stack_bytes == 0'
}

@test "firmware that never ends is placed from the start of its run" {
    firmware -mcpu=cortex-m3 -DFOREVER "$EXAMPLE"/*.c
    run -0 place_firmware --size 2K --max-cycles 2M
    [[ $output == *'neither tried nor timed'* ]]
    run -152 binhls run placed.binhls --max-cycles 20M --stats stats.json
    [[ ${lines[0]} == 6bf37fe1 ]]
    runs_from_scratchpad
}

@test "a size too small for the manager falls back to static placement, and says so" {
    local mode
    for mode in paged mmu; do
        run -0 binhls spm "$BATS_FILE_TMPDIR/linux.a32.Os.elf" --size 256 --mode "$mode" -o placed.binhls
        [[ $output == *'falling back to static placement: the scratchpad is too small for the manager'* ]]
        placement_holds '.mode == "static" and .used_bytes <= 256'
        same_output
    done
}

@test "a library beats the cache of its area, paged is no worse than static, and the bundle repeats" {
    local program=$CORPUS/gsm.armhf.elf input=(-- 1 10) cache static paged
    cache=$(cycles "$program" --platform no-dcache --set icache.size=8K "${input[@]}")
    place "$program" --size 4K --mode static "${input[@]}"
    static=$(cycles placed.binhls "${input[@]}")
    run -0 binhls spm "$program" --size 4K --platform no-dcache "${input[@]}"
    [[ $output == *'four-way cache'*'direct-mapped cache'*'scratchpad, paged'* ]]
    paged=$(cycles gsm.armhf.binhls "${input[@]}")
    ((paged < static && paged < cache * 88 / 100))
    place "$program" --size 4K "${input[@]}"
    diff -r gsm.armhf.binhls placed.binhls
    same_output -- 7 14
}

@test "further training runs bring in the code that only they reach" {
    place "$BATS_FILE_TMPDIR/linux.thumb2.O2.elf" --size 8K --code-only
    placement_holds 'all(.units[]; .name != "deep_leaf") and .stack_bytes == 0'
    place "$BATS_FILE_TMPDIR/linux.thumb2.O2.elf" --size 8K --code-only --train 2
    placement_holds 'any(.units[]; .name == "deep_leaf" and .place != "external")'
}

@test "spm works on a bundle from translate, in either order" {
    local program=$BATS_FILE_TMPDIR/linux.thumb2.O2.elf mode
    binhls translate "$program" --region bounded --region deep_leaf --always-offload -q -o loops.binhls
    for mode in "${EVICTING[*]}" "--size 2K --mode mmu"; do
        # shellcheck disable=SC2086 # They are several words.
        place loops.binhls $mode
        same_output --check -- 2
        stats_hold 'all(.regions[]; .entries == 20 and .offloads == 20) and .checked_entries == 40'
        runs_from_scratchpad
    done
    place "$program" --size 8K --mode static
    binhls translate placed.binhls --region bounded --region deep_leaf --always-offload -q -o placed.binhls
    same_output --check -- 2
    stats_hold '.checked_entries == 40'
    runs_from_scratchpad
}

@test "synth builds the controller" {
    place "$BATS_FILE_TMPDIR/linux.a32.Os.elf" --size 4K --mode mmu
    binhls synth placed.binhls
    jq -e '.luts > 500 and .block_rams >= 3' placed.binhls/netlists/summary.json
}

@test "wrong usage is named" {
    local program=$BATS_FILE_TMPDIR/linux.a32.Os.elf
    run -2 binhls spm "$program"
    [[ $output == *'--size is missing'* ]]
    run -2 binhls spm "$program" --size 1M
    [[ $output == *'--size takes a size from 64 to 65,536 bytes'* ]]
    run -2 binhls spm "$program" --size 4K --mode fast
    [[ $output == *'--mode takes static, paged or mmu, not '?fast* ]]
    refused '*needs no --place*' binhls spm "$program" --size 4K --place 0x1000
}
