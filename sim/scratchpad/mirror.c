/* The system and the accelerator write flat memory behind the controller's back. So the mirror
 * keeps a copy of what it last saw there, and hands over any change when that word is next used. */
#include "sim/scratchpad/mirror.h"

#include "sim/accelerator/compile.h"

#include <string.h>

enum { RESET_CYCLES = 2, MAX_STACK_BYTES = SPM_MAX_BYTES };

/* Where harness.sv has the controller's ports on the bridge's pins. */
enum { IN_VALID = 1, IN_FETCH = 2, IN_WIDE = 4 };
enum { OUT_MEMORY = 1, OUT_READY = 2, OUT_ANSWER = 4, OUT_LAST = 8 };
enum { OUT_MEMORY_WRITE = 1, OUT_FAULT = 2, OUT_NOT_MINE = 4 };
enum { LANE_ADDRESS, LANE_DATA, LANE_MEMORY };
enum { LANE_BURST_START, LANE_BURST_WORDS };

typedef struct {
    ScratchpadWord word;
    uint32_t data[2], known; /* the words that it should answer, and which bits are certain */
    uint64_t due;            /* the cycle of its last answer; 0 once that has come */
    unsigned answers;
} Expectation;

struct Mirror {
    Scratchpad *scratchpad;
    const Bridge *bridge;
    Model *model;
    Pins pins;
    uint64_t cycle;
    bool has_failed;
    Expectation expected;

    struct {
        uint32_t address, words_left, cycles_left;
    } burst;

    uint8_t seen_window[SPM_MAX_BYTES], seen_stack[MAX_STACK_BYTES];
    uint8_t external_stack[MAX_STACK_BYTES]; /* which is stale while a page is in its frame */
};

static void differ(Mirror *mirror, const char *what, uint32_t address, uint64_t found,
                   uint64_t expected)
{
    mirror->has_failed = true;
    machine_fail(
        mirror->scratchpad->machine,
        "check failed in the scratchpad's controller: %s at 0x%08x is 0x%" G_GINT64_MODIFIER
        "x, but the model gives 0x%" G_GINT64_MODIFIER "x",
        what, address, found, expected);
}

static uint32_t word_at(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static uint8_t *flat(const Mirror *mirror, uint32_t address)
{
    return scratchpad_memory_at(mirror->scratchpad, address)->bytes + address;
}

/* Where a copy of a range has an address; NULL outside the range. */
static uint8_t *copy_at(const Mirror *mirror, unsigned range, uint8_t *copy, size_t size,
                        uint32_t address)
{
    uint32_t offset = address - mirror->scratchpad->ranges[range].start;
    return scratchpad_in_range(mirror->scratchpad, range, address) && offset < size ? copy + offset
                                                                                    : NULL;
}

/* ---- One cycle ---- */

static uint8_t *external_stack_at(Mirror *mirror, uint32_t address)
{
    return copy_at(mirror, SPM_RANGE_STACK, mirror->external_stack, MAX_STACK_BYTES, address);
}

static void drive_memory(Mirror *mirror)
{
    mirror->pins.in.memory_ready = mirror->burst.words_left && --mirror->burst.cycles_left == 0;
    if (!mirror->pins.in.memory_ready)
        return;
    const uint8_t *stack = external_stack_at(mirror, mirror->burst.address);
    mirror->pins.in.response_data[LANE_MEMORY] =
        word_at(stack ? stack : flat(mirror, mirror->burst.address));
}

static void follow_memory(Mirror *mirror)
{
    const Pins *pins = &mirror->pins;
    const Platform *platform = mirror->scratchpad->platform;
    if (pins->in.memory_ready) {
        uint8_t *stack = external_stack_at(mirror, mirror->burst.address);
        if (stack && pins->out.write & OUT_MEMORY_WRITE)
            memcpy(stack, &pins->out.data[LANE_MEMORY], 4);
        mirror->burst.address += 4;
        mirror->burst.words_left--;
        mirror->burst.cycles_left = platform->memory.next_word_cycles;
    } else if (!mirror->burst.words_left && pins->out.request & OUT_MEMORY) {
        mirror->burst.address = pins->out.address[LANE_BURST_START];
        mirror->burst.words_left = pins->out.address[LANE_BURST_WORDS];
        mirror->burst.cycles_left = platform->memory.first_word_cycles;
    }
}

static void check_answer(Mirror *mirror)
{
    Expectation *expected = &mirror->expected;
    const ScratchpadWord *word = &expected->word;
    unsigned verdict = mirror->pins.out.write & (OUT_FAULT | OUT_NOT_MINE);
    unsigned right = word->place == PLACE_MISSING                       ? OUT_FAULT
                     : word->place == PLACE_EXTERNAL && !word->is_fetch ? OUT_NOT_MINE
                                                                        : 0;
    uint32_t data = mirror->pins.out.data[LANE_DATA];
    uint32_t right_data = expected->data[expected->answers++ % 2];
    if (verdict != right)
        differ(mirror, "the kind of answer", word->address, verdict, right);
    else if (!verdict && (data ^ right_data) & expected->known)
        differ(mirror, "the word", word->address, data, right_data);
    if (!(mirror->pins.out.request & OUT_LAST))
        return;
    if (mirror->cycle != expected->due)
        differ(mirror, "the cycle of the answer", word->address, mirror->cycle, expected->due);
    expected->due = 0;
}

static void tick(Mirror *mirror)
{
    drive_memory(mirror);
    const char *failure = mirror->bridge->cycle(mirror->model, ++mirror->cycle, &mirror->pins);
    if (failure) {
        mirror->has_failed = true;
        machine_fail(mirror->scratchpad->machine, "the scratchpad's controller failed: %s",
                     failure);
    }
    follow_memory(mirror);
    if (mirror->pins.out.request & OUT_ANSWER)
        check_answer(mirror);
    if (mirror->expected.due && mirror->cycle >= mirror->expected.due)
        differ(mirror, "the number of answers", mirror->expected.word.address,
               mirror->expected.answers, mirror->expected.answers + 1);
    mirror->pins.in.response_valid = 0;
    mirror->pins.in.bus_valid = false;
}

void mirror_finish(Mirror *mirror)
{
    while (mirror->expected.due && !mirror->has_failed)
        tick(mirror);
}

/* ---- Accesses ---- */

static uint32_t bits_of(unsigned lanes)
{
    uint32_t bits = 0;
    for (unsigned lane = 0; lane < 4; lane++)
        bits |= (lanes >> lane & 1) * (0xffU << 8 * lane);
    return bits;
}

/* An answer without a wait is left to come in the cycle of the next request. */
static void request(Mirror *mirror, const ScratchpadWord *word, unsigned unknown_lanes)
{
    const uint8_t *bytes = flat(mirror, word->address);
    Pins *pins = &mirror->pins;
    pins->in.response_valid = IN_VALID | word->is_fetch * IN_FETCH | word->is_wide * IN_WIDE;
    pins->in.response_write = word->written;
    pins->in.response_data[LANE_ADDRESS] = word->address;
    pins->in.response_data[LANE_DATA] = word_at(bytes);
    tick(mirror);
    if (!(pins->out.request & OUT_READY))
        differ(mirror, "the readiness", word->address, 0, 1);
    uint32_t wait = word->is_fetch && word->place == PLACE_EXTERNAL
                        ? platform_burst_cycles(mirror->scratchpad->platform, 1 + word->is_wide)
                        : word->wait;
    mirror->expected = (Expectation){.word = *word,
                                     .data = {word_at(bytes), word_at(bytes + 4)},
                                     .known = word->written ? 0 : ~bits_of(unknown_lanes),
                                     .due = mirror->cycle + 1 + wait};
    if (wait || word->place == PLACE_MISSING)
        mirror_finish(mirror);
}

void mirror_word(Mirror *mirror, const ScratchpadWord *word)
{
    if (mirror->has_failed)
        return;
    uint8_t *seen =
        copy_at(mirror, SPM_RANGE_WINDOW, mirror->seen_window, SPM_MAX_BYTES, word->address);
    if (!seen && word->place == PLACE_SCRATCHPAD)
        seen = copy_at(mirror, SPM_RANGE_STACK, mirror->seen_stack, MAX_STACK_BYTES, word->address);
    const uint8_t *now = flat(mirror, word->address);
    unsigned changed = 0;
    for (unsigned lane = 0; seen && lane < 4; lane++)
        changed |= (seen[lane] != now[lane]) << lane;
    changed &= ~word->written;
    request(mirror, word, changed);
    if (changed)
        request(mirror, &(ScratchpadWord){word->address, .written = changed}, 0);
    if (seen)
        memcpy(seen, now, 4);
    mirror->scratchpad->counters.checked_accesses++;
}

/* ---- Registers ---- */

static void access_register(Mirror *mirror, bool write, uint32_t offset, uint32_t value)
{
    mirror_finish(mirror);
    mirror->pins.in.bus_valid = true;
    mirror->pins.in.bus_write = write;
    mirror->pins.in.bus_address = offset;
    mirror->pins.in.bus_data = value;
    tick(mirror);
}

void mirror_read(Mirror *mirror, uint32_t offset, uint32_t expected)
{
    access_register(mirror, false, offset, 0);
    if (mirror->pins.out.bus_data != expected)
        differ(mirror, "the register", offset, mirror->pins.out.bus_data, expected);
}

static void note_stack(Mirror *mirror)
{
    ScratchpadRange stack = mirror->scratchpad->ranges[SPM_RANGE_STACK];
    size_t bytes = MIN(MAX(stack.end, stack.start) - stack.start, MAX_STACK_BYTES);
    memcpy(mirror->seen_stack, flat(mirror, stack.start), bytes);
    memcpy(mirror->external_stack, mirror->seen_stack, bytes);
}

void mirror_write(Mirror *mirror, uint32_t offset, uint32_t value, uint32_t wait)
{
    const Scratchpad *scratchpad = mirror->scratchpad;
    access_register(mirror, true, offset, value);
    if (offset == SPM_RANGES + SPM_RANGE_STACK * sizeof(ScratchpadRange) + 4)
        note_stack(mirror);
    if (!wait)
        return;
    uint64_t start = mirror->cycle + 1;
    do
        tick(mirror);
    while (mirror->burst.words_left && mirror->cycle - start <= wait);
    if (mirror->cycle - start != wait)
        differ(mirror, "the time of the copy", scratchpad->copy_address, mirror->cycle - start,
               wait);
    if (offset == SPM_COPY_IN)
        memcpy(mirror->seen_window + scratchpad->copy_offset,
               flat(mirror, scratchpad->copy_address), value);
}

/* ---- The mirror as a whole ---- */

Mirror *mirror_new(Scratchpad *scratchpad, const Design *design, GError **error)
{
    const Platform *platform = scratchpad->platform;
    if (!platform->memory.first_word_cycles || !platform->memory.next_word_cycles) {
        fail(error, "the scratchpad's Verilog needs a memory that takes a cycle for each word");
        return NULL;
    }
    const Bridge *bridge = compile_and_load(design, false, error);
    if (!bridge)
        return NULL;
    Mirror *mirror = g_new0(Mirror, 1);
    mirror->scratchpad = scratchpad;
    mirror->bridge = bridge;
    mirror->model = bridge->open(NULL, 1); /* from a random state */
    for (; mirror->cycle < RESET_CYCLES; mirror->cycle++)
        bridge->cycle(mirror->model, mirror->cycle, &(Pins){.in.reset = true});
    return mirror;
}

void mirror_free(Mirror *mirror)
{
    mirror->bridge->close(mirror->model);
    g_free(mirror);
}
