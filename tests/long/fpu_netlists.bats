#!/usr/bin/env bats
# The floating-point units on the ECP5. Their figures go to the suite's log.
load ../cli/common

@test "every unit routes at 50 MHz, and has the area of its table entry" {
    run "$ROOT/tests/fpu/units.py" route
    printf '# %s\n' "${lines[@]}" >&3
    [ "$status" = 0 ]
    [ "$(grep -c fpu_ <<<"$output")" = 18 ]
}

@test "every unit's netlist matches Unicorn" {
    "$ROOT/tests/fpu/units.py" check --netlist --cases 100000 >matched.txt
    [ "$(grep -c 'cases match' matched.txt)" = 18 ]
}
