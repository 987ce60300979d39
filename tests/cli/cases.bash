# For the programs of tests/programs/offload/ that consist of cases. A program is translated once
# for each build, and all its cases run on that one model.
load common

# subjects ELF: the functions to translate.
subjects() {
    arm-none-eabi-nm "$1" | awk '$3 ~ /^loop_/ { print $3 }'
}

# prepare_cases NAME BUILD...: for setup_file. A build is TARGET.LEVEL, such as bare.a32.O2, or
# TARGET.LEVEL.pie. $HARDWARE is what --target takes, and $TRAINING a case to profile.
prepare_cases() {
    local name=$1 build system isa level pie regions
    cd "$BATS_FILE_TMPDIR" || return
    for build in "${@:2}"; do
        IFS=. read -r system isa level pie <<<"$build"
        compile_for "${pie:-$system}.$isa" "-$level" -fno-strict-aliasing -fwrapv -fno-builtin -fno-math-errno \
            "$PROGRAMS/offload/$name.c" "$PROGRAMS/offload/cases.c" -lm -o "$build.elf"
        mapfile -t regions < <(subjects "$build.elf")
        translate_regions "$build.elf" "${regions[@]}" --always-offload --quiet \
            --target "${HARDWARE:-circuit}" ${TRAINING:+--profile -- "$TRAINING"}
    done
}

# case_holds BUNDLE CASE FUNCTION...: the case is right in hardware, with and without stalls, and
# each loop_FUNCTION is offloaded.
case_holds() {
    local functions=("${@:3}") seed
    for seed in 0 $(seq "$(by_length 1 4)"); do
        run_checked "$1" --stall-seed "$seed" --state-seed "$seed" -- "$2"
        offloaded "${functions[@]/#/loop_}"
    done
}

# check_case CASE FUNCTION...
check_case() {
    for_each_bundle case_holds "$@"
}
