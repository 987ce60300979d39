#!/usr/bin/env bats
# Cortex-M firmware with its own linker script and platform file, from examples/firmware.
load common

EXAMPLE=$ROOT/examples/firmware
CHIP=(--platform "$EXAMPLE/chip.ini")

# The checksum that filter.c prints when it is built for the host.
CHECKSUM=6bf37fe1

compile() {
    arm-none-eabi-gcc -O2 -g -Wall -Wextra -Werror -mcpu=cortex-m3 "$@" -nostartfiles \
        -T "$EXAMPLE/chip.ld" "$EXAMPLE"/*.c -o firmware.elf
}

translate() {
    binhls translate firmware.elf "${CHIP[@]}" "$@"
}

# The start-up code exits with 0 only if interrupts came.
boots_three_times_faster() {
    run --separate-stderr -0 "$EXAMPLE/run.sh" "$@"
    [[ ${lines[-1]} == "$CHECKSUM" ]]
    stats_hold '.regions[0].offloads == 20 and .checked_entries == 20'
    stats_hold '.original_cycles >= 3 * .cycles'
    arm-none-eabi-objcopy -I ihex -O binary firmware.hex from-hex.bin
    cmp firmware.bin from-hex.bin
    (($(stat -c %s firmware.bin) < 4096))
}

@test "a Cortex-M0 boots from its patched .bin, and is three times faster" {
    boots_three_times_faster -mcpu=cortex-m0
}

@test "so does a Cortex-M3" {
    boots_three_times_faster
}

@test "so does a Cortex-M4 with floating point" {
    boots_three_times_faster -mcpu=cortex-m4 -mfloat-abi=hard
}

@test "the patched image also boots on a chip without the accelerator" {
    compile
    translate --region filter
    arm-none-eabi-objcopy -O binary firmware.binhls/program.elf patched.bin
    [[ $(binhls run firmware.elf "${CHIP[@]}" --flash patched.bin) == "$CHECKSUM" ]]
}

@test "an image that is not the bundle's is refused" {
    compile
    translate --region filter
    arm-none-eabi-objcopy -O binary firmware.elf original.bin
    arm-none-eabi-objcopy -O ihex firmware.binhls/program.elf patched.hex
    refused '*does not hold this bundle*' binhls run firmware.binhls --flash original.bin
    refused '*objcopy -O binary' binhls run firmware.binhls --flash patched.hex
    refused '*not an ELF file*--flash*' binhls run original.bin
}

@test "--call runs one function, with its initialised data" {
    compile
    translate --region filter
    # Without the start-up code there is no timer, which main reports.
    run -1 binhls run firmware.binhls -q --check --stats stats.json --call main
    [[ $output == "$CHECKSUM" ]]
    stats_hold '.regions[0].offloads == 20 and .original_cycles >= 3 * .cycles'
    [[ $(binhls run firmware.elf "${CHIP[@]}" --call report -- 0xc0ffee) == 00c0ffee ]]
    refused '*no symbol filtre*' binhls run firmware.binhls --call filtre
}

@test "--auto finds the filter in stripped firmware that never exits" {
    compile -DFOREVER -s
    translate --auto --max-cycles 2000000
    run -152 binhls run firmware.binhls --check --max-cycles 1000000 --stats stats.json
    (($(grep -c "^$CHECKSUM$" <<<"$output") >= 3))
    stats_hold 'any(.regions[]; .offloads > 0)'
}

@test "--auto takes its profile from --call" {
    compile -DFOREVER
    translate --auto --call filter -- input output 256
    jq -e '[.regions[].name | split("+")[0]] == ["filter"]' firmware.binhls/manifest.json
}

@test "a function's name also stands for the copies that the compiler made of it" {
    compile -O3
    translate --region filter
    binhls run firmware.binhls --check --engine interpreter --stats stats.json
    offloaded filter.constprop.0
    arm-none-eabi-objcopy --strip-symbol filter firmware.elf
    translate --region filter
    jq -e 'any(.regions[]; .name | startswith("filter.constprop.0"))' firmware.binhls/manifest.json
}

@test "--exclude leaves a function as it is" {
    compile
    translate --auto --exclude filter --exclude main
    for file in firmware.elf firmware.binhls/program.elf; do
        arm-none-eabi-objdump --disassemble=filter "$file" | grep '^ *8000' >"${file##*/}.txt"
    done
    diff firmware.elf.txt program.elf.txt
    refused '*excluded*' translate --region filter --exclude filter -o other.binhls
}

@test "--place and --place-data choose the runtime's addresses" {
    compile
    translate --region filter --place 0x0800c000 --place-data 0x20003000
    jq -e '.runtime_code[0].start == "0x800c000" and .runtime_data[0].start == "0x20003000"' \
        firmware.binhls/manifest.json
    arm-none-eabi-objcopy -O binary firmware.binhls/program.elf placed.bin
    [[ $(binhls run firmware.binhls --flash placed.bin --check --stats stats.json) == "$CHECKSUM" ]]
    offloaded filter
    refused '*--place 0x8000100*another address' translate --region filter --place 0x08000100
    refused '*--place-data 0x20005000*another address' \
        translate --region filter --place-data 0x20005000
}

@test "without its platform file, firmware is told where it waits" {
    compile
    run -152 binhls run firmware.elf --max-cycles 100000
    [[ $output == *'limit of 100,000 cycles at 0x08000'*'<reset+'* ]]
    refused '*no memory; give its memory.ram*' binhls run firmware.elf --set memory.rom=
}

@test "loops and translate agree about loops that poll, or that only touch a device" {
    compile -O0 "$PROGRAMS/hostile/devices.c"
    binhls loops firmware.elf "${CHIP[@]}" --json >loops.json
    for verdict in wait_and_count:polling wait_by_call:polling send:device; do
        jq -e --arg name "${verdict%:*}+" --arg tag "[${verdict#*:}]" \
            '.loops[] | select(.name | startswith($name)) | .reason | startswith($tag)' loops.json
        refused "*refused \[${verdict#*:}\]*" translate --region "${verdict%:*}"
    done
    jq -r '.loops[] | select(.translatable) | .address' loops.json >translatable.txt
    translate --regions translatable.txt
}
