#!/usr/bin/env bats
# Nothing that runs ahead shows: tests/programs/offload/speculation.c and devices.c.
load cases

setup_file() {
    # shellcheck disable=SC2046 # One build to a word.
    prepare_cases speculation \
        $(by_length 'linux.thumb2.O2 linux.a32.O2' "$(echo linux.{a32,thumb2}.O{0,s,2})")
}

faults_as_in_software() {
    run -139 binhls run "$1/original.elf" -- "$2"
    run -139 binhls run "$1" --check --stats stats.json -- "$2"
    offloaded "loop_$3"
    stats_hold '.checked_entries == 1'
}

# The handler stores while the circuit runs, which --check would take for the circuit's doing.
survives_signals() {
    binhls run "$1" --no-compare --max-cycles 5000000 --stats stats.json -- "$2" >output.txt
    binhls run "$1/original.elf" -- "$2" | diff - output.txt
    offloaded "loop_$3"
}

is_entered_while_busy() {
    survives_signals "$1" reentry sum
    (($(total loop_sum entries) > $(total loop_sum offloads)))
}

@test "loads that run ahead into an unmapped page do not fault" {
    check_case page-ends to_zero find sum
}

@test "a load whose condition is false does not fault" {
    check_case guarded-loads valid_pointers list
}

@test "no store is speculative, and none writes a byte too many" {
    check_case guarded-stores clip copy_string
}

@test "a real fault ends the run with the original's signal" {
    for_each_bundle faults_as_in_software load-fault sum
    for_each_bundle faults_as_in_software store-fault clip
}

@test "a program's own fault handler sees exact memory" {
    check_case handled-fault sum
}

@test "a loop that polls memory sees a signal handler's store" {
    for_each_bundle survives_signals polling until_alarm
}

@test "flags, mailboxes, sequence counters and rings can be shared with a signal handler" {
    for_each_bundle survives_signals sharing local_flag
    offloaded loop_{mailbox,sequence,ring}
}

@test "constant data that the program makes writable is read afresh" {
    check_case reprogrammed calibrated
}

@test "a signal handler enters a region while the accelerator is busy" {
    for_each_bundle is_entered_while_busy
}

@test "system calls and exclusives are exits, also from inside a callee's frame" {
    check_case side-exits leaves_callee rare_atomic
}

@test "devices are accessed one by one, and interrupts enter busy regions and spare their frames" {
    for core in $(by_length cortex-m3 'cortex-m0 cortex-m3 cortex-m4'); do
        arm-none-eabi-gcc "-mcpu=$core" -O2 -Wall -Wextra -Werror -nostdlib \
            -T "$PROGRAMS/sim/firmware.ld" "$PROGRAMS/offload/devices.c" -o devices.elf
        binhls run devices.elf
        translate_regions devices.elf loop_{receive,send,gather,hash} --always-offload
        binhls run devices.binhls --no-compare --stats stats.json
        offloaded loop_{receive,send,gather,hash}
        (($(total loop_hash entries) > $(total loop_hash offloads)))
    done
}
