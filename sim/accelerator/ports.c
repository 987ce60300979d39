/* When an access will be answered is known as soon as it is accepted, so each port is only a queue
 * of answers with their cycles. */
#include "sim/accelerator/ports.h"

enum { QUEUE_DEPTH = 16, MAX_FILLS = PORT_COUNT * QUEUE_DEPTH };

/* What the data pins carry when they mean nothing, so that a circuit cannot get away with using
 * them. */
static const uint32_t JUNK = 0xdeadbeef;

typedef struct {
    uint64_t cycle;
    uint32_t data;
    bool write, refused;
} Answer;

typedef struct {
    Answer answers[QUEUE_DEPTH];
    unsigned head, tail;
    uint64_t free_at;
} Port;

typedef struct {
    uint32_t first_line, last_line;
    uint64_t done_at;
} Fill;

struct Ports {
    PortMemory memory;
    uint32_t hit_cycles, clock_divider, line_bytes;
    Port ports[PORT_COUNT];
    Fill fills[MAX_FILLS]; /* the latest misses, as a ring */
    unsigned newest_fill;
    GRand *random;     /* NULL without random stalls */
    int stall_percent; /* changes now and then, so that a run has calm and rough stretches */
};

Ports *ports_new(const PortMemory *memory, const Platform *platform, uint32_t stall_seed)
{
    Ports *ports = g_new0(Ports, 1);
    ports->memory = *memory;
    ports->hit_cycles = MAX(platform->accelerator.hit_cycles, 1);
    ports->clock_divider = platform->fabric.clock_divider;
    ports->line_bytes = MAX(platform->dcache.line, 4);
    ports->random = stall_seed ? g_rand_new_with_seed(stall_seed) : NULL;
    ports->stall_percent = 20;
    return ports;
}

void ports_free(Ports *ports)
{
    if (!ports)
        return;
    g_clear_pointer(&ports->random, g_rand_free);
    g_free(ports);
}

bool ports_load(Ports *ports, uint32_t address, unsigned bytes, uint32_t *value)
{
    return ports->memory.load(ports->memory.data, address, bytes, value);
}

bool ports_store(Ports *ports, uint32_t address, unsigned bytes, uint32_t value)
{
    uint32_t mask = UINT32_MAX >> (32 - 8 * bytes);
    return ports->memory.store(ports->memory.data, address, bytes, value & mask);
}

bool ports_may_store(Ports *ports, uint32_t address, unsigned bytes)
{
    return ports->memory.may_store(ports->memory.data, address, bytes);
}

static bool happens(Ports *ports, int percent)
{
    return ports->random && g_rand_int_range(ports->random, 0, 100) < percent;
}

static unsigned random_delay(Ports *ports)
{
    if (!happens(ports, ports->stall_percent))
        return 0;
    return (unsigned)g_rand_int_range(ports->random, 1, happens(ports, 5) ? 40 : 4);
}

void ports_answer(Ports *ports, uint64_t cycle, Pins *pins)
{
    if (happens(ports, 2))
        ports->stall_percent = happens(ports, 30) ? 0 : g_rand_int_range(ports->random, 1, 60);
    pins->in.memory_ready = !happens(ports, ports->stall_percent);
    pins->in.response_valid = pins->in.response_write = pins->in.response_refused = 0;

    for (unsigned index = 0; index < PORT_COUNT; index++) {
        Port *port = &ports->ports[index];
        const Answer *answer = &port->answers[port->head % QUEUE_DEPTH];
        pins->in.response_data[index] = JUNK;
        if (port->head == port->tail || answer->cycle > cycle)
            continue;
        port->head++;
        pins->in.response_valid |= 1U << index;
        pins->in.response_write |= (unsigned)answer->write << index;
        pins->in.response_refused |= (unsigned)answer->refused << index;
        pins->in.response_data[index] = answer->data;
    }
}

/* The cycle from which the cache holds the bytes of an access that is looked up at `cycle`. */
static uint64_t look_up(Ports *ports, uint64_t cycle, uint32_t address, unsigned bytes, bool write)
{
    uint32_t core_cycles = ports->memory.cache_access(ports->memory.data, address, bytes, write);
    uint32_t first_line = address / ports->line_bytes;
    uint32_t last_line = (address + bytes - 1) / ports->line_bytes;

    if (core_cycles > 0) {
        uint64_t start = MAX(cycle, ports->fills[ports->newest_fill % MAX_FILLS].done_at);
        uint64_t done_at = start + (core_cycles + ports->clock_divider - 1) / ports->clock_divider;
        ports->fills[++ports->newest_fill % MAX_FILLS] = (Fill){first_line, last_line, done_at};
        return done_at;
    }
    for (unsigned age = 0; age < MAX_FILLS; age++) {
        const Fill *fill = &ports->fills[(ports->newest_fill - age) % MAX_FILLS];
        if (fill->done_at <= cycle)
            break;
        if (first_line <= fill->last_line && fill->first_line <= last_line)
            return fill->done_at;
    }
    return cycle;
}

static unsigned bytes_of(const Pins *pins, unsigned index)
{
    return 1U << (pins->out.sizes >> 2 * index & 3);
}

static void accept_one(Ports *ports, uint64_t cycle, const Pins *pins, unsigned index)
{
    Port *port = &ports->ports[index];
    uint32_t address = pins->out.address[index];
    unsigned bytes = bytes_of(pins, index);

    Answer answer = {.write = pins->out.write >> index & 1, .data = JUNK};
    answer.refused = answer.write ? !ports_store(ports, address, bytes, pins->out.data[index])
                                  : !ports_load(ports, address, bytes, &answer.data);

    bool crosses_word = address % 4 + bytes > 4;
    uint64_t served = MAX(cycle, port->free_at) + crosses_word + random_delay(ports);
    if (!answer.refused)
        served = look_up(ports, served, address, bytes, answer.write);
    port->free_at = served + 1;
    answer.cycle = served + ports->hit_cycles;
    port->answers[port->tail++ % QUEUE_DEPTH] = answer;
}

static const char *broken_rule(const Ports *ports, const Pins *pins, unsigned index)
{
    if (!pins->in.memory_ready)
        return "it made a request while memory was not ready";
    if (ports->ports[index].tail - ports->ports[index].head == QUEUE_DEPTH)
        return "it made more requests on one port than memory can hold";
    if (bytes_of(pins, index) > 4)
        return "it asked for more than a word";
    return NULL;
}

const char *ports_accept(Ports *ports, uint64_t cycle, const Pins *pins)
{
    for (unsigned write = 0; write <= 1; write++) {
        unsigned requests = pins->out.request & (write ? pins->out.write : ~pins->out.write);
        for (; requests; requests &= requests - 1) {
            unsigned index = (unsigned)__builtin_ctz(requests);
            const char *rule = broken_rule(ports, pins, index);
            if (rule)
                return rule;
            accept_one(ports, cycle, pins, index);
        }
    }
    return NULL;
}
