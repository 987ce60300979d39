#!/usr/bin/env bats
# heap, translate and spm chain on one program, in whichever order they are given.
# shellcheck disable=SC2016 # The quotes hold jq and messages.
load common

EXAMPLE=$ROOT/examples/firmware
HEAP=(--population 20 --generations 8)

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cp "$CORPUS/jansson.armhf.elf" app.elf
    binhls heap -q app.elf "${HEAP[@]}" -o ordered.binhls -- 0 10
    binhls translate -q ordered.binhls --region strlen --always-offload -o ordered.binhls
}

setup() {
    enter_test_folder
    cp -r "$BATS_FILE_TMPDIR"/{app.elf,ordered.binhls} .
}

compile_firmware() {
    arm-none-eabi-gcc -O2 -Wall -Wextra -Werror -mcpu=cortex-m0 --specs=nano.specs -nostartfiles \
        -T "$EXAMPLE/chip.ld" "$EXAMPLE/board.c" "$PROGRAMS/heap/firmware.c" -o firmware.elf &&
        binhls run -q firmware.elf --platform "$EXAMPLE/chip.ini" >expected.txt
}

@test "heap and translate give the same bundle in either order, and it passes the check" {
    binhls translate -q app.elf --region strlen --always-offload
    run -0 binhls heap app.binhls "${HEAP[@]}" -- 0 10
    [[ $output == *'new allocator'*'translate, again:'*'region 0x'* ]]
    diff -r ordered.binhls app.binhls
    cmp app.elf app.binhls/original.elf
    binhls run -q app.elf --stats before.json -- 1 10 >/dev/null
    run_checked app.binhls -- 1 10
    stats_hold '.heap.cycles * 2 < $old[0].heap.cycles' --slurpfile old before.json
    run_checked app.binhls --engine interpreter -- 1 10
    runs_without_accelerator app.binhls
}

@test "all three give the same program in opposite orders, and it passes the check" {
    cp -r ordered.binhls app.binhls
    binhls spm -q app.binhls --size 8K -o ordered.binhls -- 0 10
    binhls spm -q app.elf --size 8K -- 0 10
    binhls translate -q app.binhls --region strlen --always-offload
    binhls heap -q app.binhls "${HEAP[@]}" -- 0 10
    cmp {ordered,app}.binhls/program.elf
    [[ -f app.binhls/allocator.c ]]
    run_checked app.binhls -- 1 5
    stats_hold '.scratchpad.fetches > 0 and .scratchpad.checked_accesses > 0'
}

@test "a step that is given again replaces its own result, and keeps the others" {
    binhls translate -q ordered.binhls --region memset -o other.binhls
    cmp {ordered,other}.binhls/allocator.c
    jq -e 'all(.regions[]; .name | startswith("memset"))' other.binhls/manifest.json
    binhls translate -q other.binhls --region strlen --always-offload -o other.binhls
    diff -r ordered.binhls other.binhls
}

@test "if a later step cannot be done again, nothing is written" {
    cp "$ROOT/netlists/boards/ulx3s-45f.ini" mine.ini
    binhls translate -q app.elf --auto --board mine.ini --max-cycles 1 2>/dev/null
    rm mine.ini
    refused '*`translate` has to be done again after `heap`, and failed: *mine.ini*' \
        binhls heap app.binhls --allocator tlsf -- 0 1

    rm -r app.binhls/steps
    jq 'del(.files[] | select(.path | startswith("steps/")))' app.binhls/manifest.json >manifest.json
    mv manifest.json app.binhls
    binhls run -q app.binhls -- 0 1
    refused '*does not say how `translate` was run*' binhls heap app.binhls
}

@test "they chain on a bare-metal program, whose accelerator is then exported" {
    compile_for bare.a32 -O2 "$PROGRAMS/heap/torture.c" -o torture.elf
    binhls translate -q torture.elf --region memcmp
    binhls heap -q torture.binhls --allocator 'tlsf; slabs'
    run_checked torture.binhls -- 3 300
    binhls export torture.binhls -o ip -- 3 30
    cmp torture.binhls/program.elf ip/software/program.elf
}

@test "they chain on firmware, which boots from its image and takes its own lock" {
    compile_firmware
    binhls translate -q firmware.elf --platform "$EXAMPLE/chip.ini" --region mix
    binhls heap -q firmware.binhls "${HEAP[@]}"
    grep -q 'define HEAP_LOCKS 1' firmware.binhls/allocator.c
    arm-none-eabi-objcopy -O binary firmware.binhls/program.elf firmware.bin
    binhls run firmware.binhls --flash firmware.bin --check --stats stats.json >output.txt
    diff expected.txt output.txt
    stats_hold '.regions[0].offloads > 0 and .heap.calls == 4001 and .cycles < .original_cycles'
}

@test "code that a step adds below firmware is not taken for its vector table" {
    compile_firmware
    binhls heap -q firmware.elf --platform "$EXAMPLE/chip.ini" --set memory.rom=0x07ff0000+128K \
        --place 0x07ff0000 --allocator tlsf
    binhls run -q firmware.binhls >output.txt
    diff expected.txt output.txt
}
