#!/usr/bin/env bats
# The iCEBreaker's bitstream, turned back into Verilog, runs a kernel in Verilator.
load ../cli/common

ROUTED=blend.binhls/netlists/icebreaker

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile_for bare.a32 -O2 "$PROGRAMS/route/blend.c" -o blend.elf
    translate_regions blend.elf blend --always-offload
    binhls synth blend.binhls --board icebreaker
}

setup() {
    enter_test_folder
    cp -r "$BATS_FILE_TMPDIR"/* .
}

# unpack_image N: writes chip.v from the flash image, through entry N + 1 of its table of addresses.
unpack_image() {
    local address
    address=$(od -An -tx1 -j $((32 * ($1 + 1) + 9)) -N 3 "$ROUTED/base.bin" | tr -d ' ')
    tail -c +$((16#$address + 1)) "$ROUTED/base.bin" >image.bin
    iceunpack image.bin image.asc
    printf 'set_io %s %s\n' clk_i 35 uart_rx_i 6 uart_tx_o 9 button_ni 10 led_o 37 >pins.pcf
    icebox_vlog -s -c -d sg48 -p pins.pcf -n chip image.asc | sed 's/^SB_WARMBOOT/& warm_boot/' >raw.v
    yosys -q -p 'read_verilog raw.v; proc; setattr -set keep 1 t:SB_WARMBOOT; opt_expr; opt_clean -purge' \
        -p 'write_verilog -noattr chip.v'
}

build_server() {
    OPTIMISE=1 "$ROOT/tests/board/build-server" serve -Wno-fatal -Wno-lint -Wno-style \
        -DNO_ICE40_DEFAULT_ASSIGNMENTS --timescale 1ps/1ps --top-module ice40_bench \
        "$ROOT/tests/chip/ice40_bench.sv" chip.v /usr/share/yosys/ice40/cells_sim.v 2>verilator.log
}

# boots_next S1 S0
boots_next() {
    grep -A 4 SB_WARMBOOT chip.v | tr -d ' \n' | grep -F ".S0(1'h$2),.S1(1'h$1)"
}

on_chip() {
    ./serve clocks=12 -- binhls run blend.binhls -q --check --no-compare --stats stats.json \
        --board icebreaker --port tty "$@" >output.txt
}

is_right() {
    emulate blend.elf | diff - output.txt && stats_hold '.regions[0].offloads == 2'
}

@test "with the switches off, the registers decide, and without them the overlap goes wrong" {
    unpack_image 0
    boots_next 0 1
    build_server
    on_chip
    is_right
    run -125 on_chip --edges-off 3
    [[ $output == *blend* ]]
}

@test "with an edge's switch on, the overlap is right without the registers" {
    [[ $(jq -r '.images[2].edges' "$ROUTED/summary.json") == */c0_c2 ]]
    unpack_image 2
    boots_next 1 1
    build_server
    on_chip --edges-off 3
    is_right
}

@test "program writes the flash, or one image with the chosen edges" {
    run -0 binhls program blend.binhls --board icebreaker --dry-run
    [[ $output == "openFPGALoader -b ice40_generic $PWD/$ROUTED/base.bin" ]]
    run -0 binhls program blend.binhls --board icebreaker --dry-run --partial \
        "$(jq -r '.images[3].edges' "$ROUTED/summary.json")"
    # The last of the four images also boots image 0.
    image=blend.binhls/$(jq -r '.images[3].file' "$ROUTED/summary.json")
    tail -c "$(stat -c %s "$image")" "${output##* }" | cmp - "$image"
    refused '*openocd cannot load*' binhls program blend.binhls --board icebreaker --dry-run --loader openocd
}
