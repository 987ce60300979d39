#!/usr/bin/env bats
# A slice of `make fuzz`, and the harness's own behaviour.
load common

fuzz() {
    "$ROOT/tests/fuzz/programs/fuzz.py" --jobs 1 --work work "$@"
}

@test "C loops, random instructions and csmith programs keep their results in Verilator" {
    fuzz 0-49 --min-offloaded 80
}

@test "programs for many targets keep their results on the interpreter" {
    fuzz 120-219 --engine interpreter --min-offloaded 90
}

@test "programs with floating point keep their results and their exceptions" {
    fuzz 20-29 --floats --min-offloaded 90
    fuzz 40-99 --floats --engine interpreter --min-offloaded 90
}

@test "programs keep their results under --auto" {
    fuzz 60-69 --min-offloaded 20 \
        --rewrite '{binhls} translate {program} -o {bundle} --auto --exclude run_program -- train often'
}

@test "programs keep their results as netlists" {
    fuzz 0 --engine netlist --min-offloaded 100
}

@test "a changed result is narrowed to one program, and the printed command repeats it" {
    cat >rewrite <<'EOF'
#!/bin/sh
# Translates a program that is not the given one, if seed 3 is in it.
sed -i 's/^    {3, \(.*\), 12,/    {3, \1, 11,/' "${1%.elf}.c"
head -n 2 "${1%/*}/commands" | sh
exec binhls translate "$1" -o "$2" --auto --set fabric.luts=1
EOF
    chmod +x rewrite
    run -1 fuzz 0-3 --engine interpreter --rewrite './rewrite {program} {bundle}'
    [[ ${lines[0]} == 'FAIL '*'does not print what the original prints' ]]
    [[ ${lines[1]} == *work/3-3 && -f work/3-3/batch.c ]]
    first=${lines[0]}
    run -1 sh -c "${lines[2]#*again: } --work work"
    [[ ${lines[0]} == "$first" ]]
}

@test "a run resumes after the batches that passed, and fails if too little is offloaded" {
    cat >rewrite <<'EOF'
#!/bin/sh
echo "${1%/*}" >>rewritten
exec binhls translate "$1" -o "$2" --auto --set fabric.luts=1
EOF
    chmod +x rewrite
    options=(--engine interpreter --resume --rewrite './rewrite {program} {bundle}')
    fuzz 19 "${options[@]}"
    run -1 fuzz 19-20 "${options[@]}" --min-offloaded 1
    [[ $output == '2 programs, 0 offloaded (0%), 0 failed' ]]
    [[ $(xargs -n 1 basename <rewritten | xargs) == '19-19 20-20' ]]
}
