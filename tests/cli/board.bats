#!/usr/bin/env bats
# run --board, against the board design in Verilator on a pseudo-terminal.
load common

# It is a Linux program because a bare-metal one's circuits avoid what memory would refuse.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile_for linux.thumb2 -O2 "$PROGRAMS/board/loops.c" -o loops.elf
    translate_regions loops.elf add mix_records tally scatter find wander --always-offload
    binhls run -q loops.elf >expected.txt
    build_board_server loops.binhls
    on_board -- --stats clean.json >clean.txt
}

setup() {
    enter_test_folder
    ln -s "$BATS_FILE_TMPDIR"/{loops.elf,loops.binhls,serve,expected.txt,clean.json} .
}

# on_board [SERVER_SETTING...] -- [OPTION...]
on_board() {
    local settings=()
    while [[ $1 != -- ]]; do
        settings+=("$1")
        shift
    done
    ./serve "${settings[@]}" -- \
        binhls run loops.binhls -q --check --no-compare --max-cycles 400000 \
        --board ulx3s-45f --port tty "${@:2}"
}

@test "regions on the board match the original code" {
    diff expected.txt "$BATS_FILE_TMPDIR/clean.txt"
    cp clean.json stats.json
    offloaded add mix_records tally find
    stats_hold '.checked_entries == 7'
}

@test "the board counts the steps that the simulator counts" {
    binhls run loops.binhls -q --no-compare --stats stats.json
    # shellcheck disable=SC2016 # jq expands it.
    stats_hold 'def steps: [.regions[] | .hardware_cycles - .stall_cycles];
        steps == ($board[0] | steps) and (steps | add) > 200' --slurpfile board clean.json
}

@test "a bad line changes neither the result nor a cycle" {
    on_board errors=20 -- --stats stats.json | diff expected.txt -
    (($(<errors) > 20))
    cmp clean.json stats.json
}

@test "an edge that is held off shows in the check" {
    run -125 on_board -- --edges-off 1
    [[ $output == *add* ]]
}

@test "switches that were left on do no harm" {
    echo 3 >switches
    on_board -- | diff expected.txt -
}

@test "edges are switched by bitstream, and a load that does not take is an error" {
    make -s -C "$ROOT" build/tests/board/run_by_bitstream
    ./serve -- "$ROOT/build/tests/board/run_by_bitstream" switches 2>loads.txt | diff expected.txt -
    # The second call of add overlaps, and the others do not.
    [ "$(xargs <loads.txt)" = '1 0' ]
    run -1 ./serve -- "$ROOT/build/tests/board/run_by_bitstream" elsewhere
    [[ $output == *"switches are 0x0 and not 0x1"* ]]
}

@test "refused accesses fault as in the original" {
    for how in load store straddle; do
        run -139 binhls run loops.elf -- "$how"
        run -139 on_board -- --stats stats.json -- "$how"
        [[ $output == *0xfffffffc* ]] # where the runtime raises a circuit's fault
        stats_hold '.checked_entries == 1 and any(.regions[]; .offloads == 1)'
    done
}

@test "an endless region stops at the cycle limit, and the next run starts afresh" {
    board='binhls run loops.binhls -q --no-compare --board ulx3s-45f --port tty'
    ./serve -- sh -c "$board --max-cycles 60000 -- never; [ \$? = 152 ] && $board" | diff expected.txt -
}

@test "a board that falls silent, is reset or is unplugged ends the run" {
    run -125 on_board silent=500 --
    [[ $output == *'tty: the board has sent nothing for 10 seconds; check its cable' ]]
    run -125 on_board reset=500 --
    [[ $output == *'tty: the board was reset'* ]]
    run -125 on_board unplug=500 --
    [[ $output == *'tty: the port is gone'* ]]
}

@test "a board with other circuits is refused" {
    rm loops.binhls
    translate_regions loops.elf wander
    run -1 on_board --
    [[ $output == *'another bundle'*'binhls program'* ]]
}

@test "a port that is missing, is no port or is in use is refused" {
    board=(binhls run loops.binhls --board ulx3s-45f --port)
    refused '*cannot open missing*plug the board in*' "${board[@]}" missing
    refused '*expected.txt is not a serial port*' "${board[@]}" expected.txt
    run -1 ./serve -- flock tty "${board[@]}" tty
    [[ $output == *'another program is using tty'* ]]
}

@test "options that do not go together are refused" {
    run -2 binhls run loops.binhls --board ulx3s-45f
    run -2 binhls run loops.binhls --reconfigure bitstream
    run -2 binhls run loops.binhls --board ulx3s-45f --port tty --wave wave.vcd
    run -2 binhls run loops.binhls --board ulx3s-45f --port tty --reconfigure magic
    bitstream=(binhls run loops.binhls --port tty --reconfigure bitstream --board)
    refused '*no partial bitstreams*' "${bitstream[@]}" ulx3s-85f
    refused '*no bitstream*binhls synth*' "${bitstream[@]}" ulx3s-45f
    refused '*no circuit for a board*' binhls run loops.elf --board ulx3s-45f --port tty
}
