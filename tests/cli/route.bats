#!/usr/bin/env bats
# One small kernel, routed for the ECP5-45F, and loaded by real loaders into a simulated JTAG port.
load common

# The name of the bundle has all that a shell or OpenOCD's Tcl gives a meaning to.
# shellcheck disable=SC2016
BUNDLE='a {bündle} [exit] $x; "y'
ROUTED=$BUNDLE/netlists/ulx3s-45f

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile_for bare.a32 -O2 "$PROGRAMS/route/blend.c" -o blend.elf
    translate_regions blend.elf blend --always-offload -o "$BUNDLE"
    mkdir -p "$BUNDLE/netlists/another-board" "$ROUTED"
    touch "$BUNDLE/netlists/another-board/base.bit" "$ROUTED/stale.svf"
    binhls synth "$BUNDLE" --board ulx3s-45f >printed.txt
    python3 "$ROOT/tests/chip/ecp5.py" base.memory "$ROUTED/base.bit"
}

setup() {
    enter_test_folder
    cp -r "$BATS_FILE_TMPDIR"/* .
    cp "$ROUTED/summary.json" stats.json
    mapfile -t edges < <(jq -r '.partials[2:][].edges' stats.json)
}

# load_chip OPTION...: runs `binhls program` against the chip whose state is in chip.memory.
load_chip() {
    python3 "$ROOT/tests/chip/jtag_port.py" chip.memory \
        binhls program "$BUNDLE" --board ./ulx3s-45f.ini "$@"
}

# pack_variant LUTS: writes variant.memory, from the whole bitstream in which these LUTs of the
# switches' tile are all ones.
pack_variant() {
    local packer
    packer=$(type -P ecppack "${XDG_DATA_HOME:-$HOME/.local/share}/binhls/ecp5/bin/yowasp-ecppack" | head -n 1)
    sed -E "/^.tile R2C2:PLC2/,/^$/ s/(SLICED.K[$1].INIT) 0{16}/\1 1111111111111111/" \
        "$ROUTED/layout.txt" >variant.config
    "$packer" --background --usercode "$((16#$(tail -c 4 base.memory | od -An -tx1 | tr -d ' ')))" \
        variant.config variant.bit
    python3 "$ROOT/tests/chip/ecp5.py" variant.memory variant.bit
    run -1 cmp -s base.memory variant.memory
}

@test "the summary has the area, the speed and the critical path" {
    stats_hold '.luts > 1000 and .flip_flops > 500 and .block_rams > 0 and .fmax_mhz >= 50'
    stats_hold '(.critical_path | length > 2) and (.critical_path[-1].ns - 1000 / .fmax_mhz | fabs < 0.5)'
    grep -E 'reaches [0-9.]+ MHz on ulx3s-45f' printed.txt
    grep 'Max frequency' "$ROUTED/routing.log"
    grep TRELLIS_FF "$ROUTED/synthesis.log"
}

@test "synth replaces its board's folder, and keeps the others" {
    [[ -e $BUNDLE/netlists/another-board/base.bit && ! -e $ROUTED/stale.svf ]]
}

@test "a partial is under 1% of the base, and is never kept as a file that loaders erase for" {
    stats_hold ".bitstream_bytes == $(stat -c %s "$ROUTED/base.bit")"
    # shellcheck disable=SC2016 # jq expands it.
    stats_hold '.bitstream_bytes as $base | .partial_bytes | length == 4 and all(100 * . < $base)'
    [[ $(find "$ROUTED/partials" -name '*.svf' -size -10k | wc -l) -eq 4 ]]
    [[ $(find "$ROUTED/partials" -type f | wc -l) -eq 4 ]]
}

@test "each partial gives exactly its variant's whole bitstream, whatever came before, with no erase" {
    cp base.memory chip.memory
    for step in "0 ${edges[0]}" "1 ${edges[1]}" "01 ${edges[1]},${edges[0]}"; do
        load_chip --partial "${step#* }"
        [[ $(<instructions) == *'E0 C0 79 74 46 7A 26 FF' && $(<instructions) != *0E* ]]
        pack_variant "${step% *}"
        cmp chip.memory variant.memory
    done
    load_chip --partial none --loader openfpgaloader
    [[ $(<instructions) == *'E0 C0 79 74 46 7A 26 FF' && $(<instructions) != *0E* ]]
    cmp chip.memory base.memory
}

@test "a router that gets nowhere is stopped" {
    mkdir tools
    printf '%s\n' '#!/bin/sh' 'echo "Info: Routing 900 arcs."' \
        'seq -f "Info: %10.0f | 1 1 | 1 1 | 500| 0.1 0.1|" 0 1000 20000' 'exec sleep 1000' >tools/nextpnr-ecp5
    chmod +x tools/nextpnr-ecp5
    PATH=$PWD/tools:$PATH refused '*fits board ulx3s-45f, but the router finds no room*smaller regions' \
        binhls synth "$BUNDLE" --board ulx3s-45f
}

@test "a run switches its edges through the real loader" {
    ln -s "$BUNDLE" blend.binhls
    build_board_server blend.binhls
    pack_variant 0
    mv variant.memory 1.setting
    cp base.memory 0.setting
    cp 1.setting chip.memory
    echo 1 >switches
    python3 "$ROOT/tests/chip/jtag_port.py" chip.memory ./serve -- \
        binhls run blend.binhls -q --check --no-compare --stats stats.json \
        --board ./ulx3s-45f.ini --port tty --reconfigure bitstream >output.txt
    emulate blend.elf | diff - output.txt
    stats_hold '.regions[0].offloads == 2'
    [[ $(<instructions) == *7A*7A* && $(<instructions) != *0E* ]]
}

@test "the simulated chip notices a wrong bit" {
    printf '\125' | dd of="$ROUTED/base.bit" bs=1 seek=5000 conv=notrunc
    run -1 python3 "$ROOT/tests/chip/ecp5.py" chip.memory "$ROUTED/base.bit"
    [[ $output == *'wrong CRC'* ]]
}

@test "the base erases the chip and fills it" {
    run -0 load_chip
    [[ $output == 'loaded the base bitstream into ulx3s-45f' && $(<instructions) == *0E*7A* ]]
    cmp chip.memory base.memory
}

@test "a partial writes nothing into a chip that holds another design" {
    for loader in openocd openfpgaloader; do
        run -1 load_chip --partial all --loader $loader
        [[ $output == *"this bundle's base bitstream"* && $(<instructions) == *C0 ]]
    done
}

@test "a dry run prints the loader's command" {
    run -0 binhls program "$BUNDLE" --board ulx3s-45f --dry-run
    [[ $output == "openFPGALoader -b ulx3s '$PWD/$ROUTED/base.bit'" ]]
    run -0 binhls program "$BUNDLE" --board ulx3s-45f --dry-run --partial "${edges[0]}"
    [[ $output =~ ^'openocd -f board/radiona_ulx3s.cfg '.*'svf -quiet '(.*\.svf)\' ]]
    cmp "${BASH_REMATCH[1]}" "$BUNDLE/$(jq -r '.partials[2].file' stats.json)"
}

@test "a file's name stays text for OpenOCD" {
    cp base.memory chip.memory
    export YOWASP_CACHE_DIR=${XDG_CACHE_HOME:-$HOME/.cache}/YoWASP
    XDG_CACHE_HOME=$PWD/$BUNDLE/cache load_chip --partial all
    [[ $(<instructions) == *7A* ]]
}

@test "program refuses an unknown edge, and a bitstream for other pins" {
    refused "*no token edge*0x1/c0_c1*${edges[0]}*" \
        binhls program "$BUNDLE" --board ulx3s-45f --dry-run --partial 0x1/c0_c1
    sed 's/^led = .*/led = C2/' "$ROOT/netlists/boards/ulx3s-45f.ini" >ulx3s-45f.ini
    refused '*another board file*binhls synth*' binhls program "$BUNDLE" --board ulx3s-45f.ini --dry-run
}

@test "synth --board --json prints the summary" {
    binhls synth "$BUNDLE" --board ulx3s-45f --json >printed.json
    jq -e '.fmax_mhz > 0 and .bitstream_bytes > 0' printed.json
    diff <(jq 'keys' printed.json) <(jq 'keys' stats.json)
}
