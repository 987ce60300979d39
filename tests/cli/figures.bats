#!/usr/bin/env bats
# The kernels at full size keep the figures of docs/results.md. All are counts of simulated cycles.
load common

PAPER_KERNELS=(wvec fir fir2dim n_complex_update mult32 sobel idct)
FLOAT_KERNELS=(saxpy float_fir fft float_matrix_product)

# Leaves each kernel's figures in NAME.json. The offloads after a run's first quarter are warm.
setup_file() {
    local name calls iterations recurrence accesses isa
    cd "$BATS_FILE_TMPDIR" || return
    while read -r -u 4 name calls iterations recurrence accesses; do
        isa=a32
        [[ " ${FLOAT_KERNELS[*]} " != *" $name "* ]] || isa=vfp
        translate_regions "$(kernel_program "$name.bare.$isa.O2")" "$name" -o "$name.binhls"
        binhls run "$name.binhls" --stats stats.json
        offloaded "$name"
        run -152 binhls run "$name.binhls" --max-cycles $(($(jq .cycles stats.json) / 4)) \
            --stats early.json
        jq -s --slurpfile manifest "$name.binhls/manifest.json" --arg name "$name" --argjson row "[$calls, $iterations, $recurrence, $accesses]" '
            def total(key): [.regions[] | key] | add;
            def warm(key): (.[0] | total(key)) - (.[1] | total(key));
            {$name,
             bound: ([$row[2], ($row[3] / 4 | ceil)] | max),
             interval: (.[0] | total(.hardware_cycles - .stall_cycles) / $row[0] / $row[1]),
             call_cycles: (.[0] | total(.hardware_cycles) / $row[0]),
             warm_overhead: (warm(.overhead_cycles) / warm(.offloads)),
             allowance: ([$manifest[0].regions[] | 40 + 2 * .live_values + 12 * (.edges | length)] |
                 add / length),
             cycles: .[0].cycles,
             account: .[0].account,
             speedup: (.[0] | .original_cycles / .cycles)}' stats.json early.json >"$name.json"
    done 4< <(grep -v '^#' "$ROOT/tests/kernels/bounds.tsv")
}

# figures_hold FILTER KERNEL...: the jq filter is true of the array of their figures.
figures_hold() {
    local names=("${@:2}")
    cd "$BATS_FILE_TMPDIR" || return
    jq -c . "${names[@]/%/.json}"
    jq -se "$1" "${names[@]/%/.json}"
}

@test "each kernel's innermost loop is within 10% of its bound" {
    figures_hold 'all(.interval <= 1.1 * .bound)' "${PAPER_KERNELS[@]}"
}

@test "a warm offload costs at most 40 cycles, and 2 for each live value and 12 for each edge" {
    figures_hold 'all(.warm_overhead <= .allowance)' "${PAPER_KERNELS[@]}" histogram search distance
}

@test "the geometric mean speedup is at least 10" {
    figures_hold 'map(.speedup | log) | add / length | exp >= 10' "${PAPER_KERNELS[@]}"
}

@test "a histogram of 1,000 items takes at most 1,150 cycles" {
    figures_hold 'all(.call_cycles <= 1150)' histogram
}

@test "a 30 x 30 x 30 matrix product takes at most 30,000 cycles" {
    figures_hold 'all(.call_cycles <= 30000)' matrix_product
}

@test "a search with two exits, and a run-time distance of 16, take a cycle an iteration" {
    figures_hold 'all(.interval <= 1.02)' search distance
}

@test "saxpy takes a cycle an iteration, and interleaved sums beat the adder's recurrence" {
    figures_hold 'all(.interval <= 1.02)' saxpy
    figures_hold 'all(.interval <= 1.6)' float_fir float_matrix_product
}

@test "no kernel takes 2% more cycles than it is recorded to" {
    local name cycles
    while read -r -u 4 name cycles; do
        figures_hold "all(.cycles <= 1.02 * $cycles)" "$name"
    done 4< <(grep -v '^#' "$ROOT/tests/kernels/cycles.tsv")
    [[ $(cut -f 1 "$ROOT"/tests/kernels/{bounds,cycles}.tsv | grep -v '^#' | sort | uniq -u) == '' ]]
}

@test "the account of a run adds up, and names what limits each kernel" {
    figures_hold 'all(.cycles == ([.account | .. | numbers] | add))' "${PAPER_KERNELS[@]}"
    figures_hold 'all(.account.iterations >= 200 * 1400 and .account.ports == null)' wvec
    figures_hold 'all(.account.ports / .account.iterations | round == 4)' fir2dim
}
