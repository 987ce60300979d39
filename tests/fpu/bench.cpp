/* Compares units with Unicorn. It drives them by the table of hls/float_units.c, with random stalls
 * during which the inputs are garbage and the outputs must stay. units.py builds it, and defines
 * UNITS with a call of check_unit for each model.
 *
 * Usage: bench RANDOM_CASES */
#include <algorithm>
#include <cinttypes>
#include <deque>
#include <glib.h>
#include <random>
#include <vector>

extern "C" {
#include "hls/float_units.h"
#include "tests/unit/support/float_cases.h"
}

/* The model's ports, whichever class Verilator made for it. */
struct Bench {
    void *model;
    void (*evaluate)(void *model);
    uint8_t &clock, &advance, &mode, &exceptions;
    uint64_t &a, &b, &c, &result;
    std::deque<FloatCase> in_flight;
    std::mt19937_64 random;
};

static void present(Bench &bench, bool advances, const uint64_t *operands, unsigned mode)
{
    bench.advance = advances;
    bench.a = operands[0];
    bench.b = operands[1];
    bench.c = operands[2];
    bench.mode = mode;
    for (uint8_t level : {0, 1}) {
        bench.clock = level;
        bench.evaluate(bench.model);
    }
}

static void check_oldest(const Bench &bench)
{
    if (!float_case_holds(&bench.in_flight.front(), {bench.result, bench.exceptions}))
        exit(1);
}

static void run_case(Bench &bench, const FloatCase &sample)
{
    bench.in_flight.push_back(sample);
    present(bench, true, sample.operands, float_unit_mode(sample.operation));
    if (bench.in_flight.size() < float_unit(sample.operation)->latency)
        return;
    check_oldest(bench);
    while (bench.random() % 8 == 0) {
        uint64_t garbage[] = {bench.random(), bench.random(), bench.random()};
        present(bench, false, garbage, bench.random() & 0xff);
        check_oldest(bench);
    }
    bench.in_flight.pop_front();
}

/* Now and then a case of another kind that shares the unit comes in between, so that the mode
 * changes from one cycle to the next. */
struct Mixer {
    Bench &bench;
    std::vector<FloatCase> others;
    FloatCase last;
};

static void run_batch(const FloatCase *cases, unsigned count, void *context)
{
    Mixer &mixer = *static_cast<Mixer *>(context);
    for (unsigned i = 0; i < count; i++) {
        run_case(mixer.bench, cases[i]);
        if (!mixer.others.empty() && mixer.bench.random() % 8 == 0)
            run_case(mixer.bench, mixer.others[mixer.bench.random() % mixer.others.size()]);
    }
    mixer.last = cases[count - 1];
    if (mixer.others.size() < 1 << 16)
        mixer.others.push_back(mixer.last);
}

static void check_kinds(Bench &bench, const char *name, FloatOperation first, uint64_t random_cases)
{
    const FloatUnit *unit = float_unit(first);
    std::vector<FloatKind> kinds;
    for (int kind = 0; kind < FLOAT_KINDS; kind++)
        if (float_unit({FloatKind(kind), first.is_double, 0}) == unit)
            kinds.push_back(FloatKind(kind));

    Mixer mixer = {bench, {}, {}};
    uint64_t share = (random_cases + kinds.size() - 1) / kinds.size(), total = 0;
    for (FloatKind kind : kinds)
        total += float_cases_check(kind, first.is_double, share, run_batch, &mixer);
    for (unsigned i = 0; i < unit->latency; i++)
        run_case(bench, mixer.last);
    printf("%s: %" PRIu64 " cases match\n", name, total);
    fflush(stdout);
}

template <class Model>
static void check_unit(const char *name, int kind, bool is_double, uint64_t random_cases)
{
    Model model;
    Bench bench = {&model,       [](void *erased) { static_cast<Model *>(erased)->eval(); },
                   model.clk_i,  model.advance_i,
                   model.mode_i, model.exceptions_o,
                   model.a_i,    model.b_i,
                   model.c_i,    model.result_o,
                   {},           {}};
    check_kinds(bench, name, {FloatKind(kind), is_double, 0}, random_cases);
}

int main(int argc, char **argv)
{
    g_assert(argc == 2);
    uint64_t random_cases = strtoull(argv[1], nullptr, 10);
    UNITS
    return 0;
}
