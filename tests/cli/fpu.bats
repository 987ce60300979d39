#!/usr/bin/env bats
# The floating-point units against Unicorn. `make fuzz` runs the same with many more random cases.
load common

UNITS=$ROOT/tests/fpu/units.py

# caught UNIT FILE SED_SCRIPT: with that fault in a copy of rtl/fpu, the bench finds a wrong result.
caught() {
    rm -rf faulty
    cp -r "$ROOT/rtl/fpu" faulty
    sed -i "$3" "faulty/$2.sv"
    run -1 "$UNITS" check "$1" --cases 30000 --rtl faulty
    [[ $output == *' on Unicorn' ]]
}

@test "every unit matches Unicorn, with the ports, modes and latency of its table entry" {
    "$UNITS" check --cases 100000 >matched.txt
    [ "$(grep -c 'cases match' matched.txt)" = 18 ]
}

@test "Yosys reads the shared cells as Verilator does" {
    "$UNITS" check add_single narrow --netlist --cases 30000
}

@test "the bench catches a wrong latency, a lost tie, and a register that ignores a stall" {
    caught add_single fpu_add 's/WIDE = FRACTION > 23/WIDE = FRACTION > 22/'
    caught multiply_single fpu_round 's/digits_i\[0\] || fraction\[0\]/digits_i[0]/'
    caught from_integer_single fpu_from_integer 's/if (advance_i) sign_q/sign_q/'
}
