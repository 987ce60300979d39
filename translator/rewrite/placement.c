#include "translator/rewrite/placement.h"

#include "common/array.h"

enum {
    ALIGNMENT = 8,
    LOW_MEMORY = 0x400, /* left to exception vectors and null pointers */
};

static uint64_t round_up(uint64_t value, uint64_t step)
{
    return (value + step - 1) & -step;
}

static const PlatformRange *range_in(const PlatformRanges *ranges, uint32_t address)
{
    for (unsigned i = 0; i < ranges->count; i++)
        if (address - ranges->items[i].start < ranges->items[i].size)
            return &ranges->items[i];
    return NULL;
}

/* PlatformRange: what the program occupies, when it runs and in the image that it boots from. */
static GArray *occupied_by(const Image *image)
{
    GArray *occupied = ARRAY_OF(PlatformRange);
    FOR_EACH (ImageSegment, segment, image_segments(image)) {
        APPEND(occupied, PlatformRange, {segment->address, segment->memory_bytes});
        APPEND(occupied, PlatformRange, {segment->physical_address, segment->file_bytes});
    }
    return occupied;
}

/* How many bytes are free from an address on, within a range of memory that may be NULL. */
static uint32_t room_at(const GArray *occupied, const PlatformRange *memory, uint64_t address)
{
    uint64_t end = memory ? (uint64_t)memory->start + memory->size : 0;
    FOR_EACH (PlatformRange, used, occupied)
        if (used->size > 0 && (uint64_t)used->start + used->size > address)
            end = MIN(end, used->start);
    return end > address ? end - address : 0;
}

static uint32_t ram_at(const Image *image, const Platform *platform, uint32_t address)
{
    g_autoptr(GArray) occupied = occupied_by(image);
    return room_at(occupied, range_in(&platform->memory.ram, address), address);
}

/* A program that is loaded into RAM and has no vector table, as newlib's are, leaves the memory
 * below it alone. Earlier steps have taken the bottom of that. */
static PlatformRange room_below(const Image *image, const Platform *platform)
{
    const GArray *segments = image_segments(image);
    const ImageSegment *lowest = AT(segments, ImageSegment, 0);
    uint32_t start = LOW_MEMORY;
    for (unsigned left = segments->len; left > 1 && image_segment_was_added(image, lowest);
         left--, lowest++)
        start = round_up(lowest->address + lowest->memory_bytes, PLATFORM_RANGE_ALIGNMENT);
    const PlatformRange *ram = range_in(&platform->memory.ram, lowest->address);
    uint32_t table;
    if (!ram || image_vector_table(image, &table))
        return (PlatformRange){0, 0};
    start = MAX(ram->start, start);
    return (PlatformRange){start, start < lowest->address ? ram_at(image, platform, start) : 0};
}

/* ---- Data ---- */

static void find_words(const Image *image, uint32_t value, GArray *addresses)
{
    uint32_t stored = GUINT32_TO_LE(value);
    FOR_EACH (ImageSegment, segment, image_segments(image))
        for (uint32_t at = -segment->address % 4; at + 4 <= segment->file_bytes; at += 4)
            if (memcmp(segment->data + at, &stored, 4) == 0)
                APPEND(addresses, uint32_t, segment->address + at);
}

/* Adjusting sp, or taking it back from a frame pointer, stays on the same stack. */
static bool switches_stack(const Instruction *instruction)
{
    bool suspect = instruction->may_write & LOCATION_BIT(LOC_SP) || !instruction->lifted;
    return suspect && g_regex_match_simple("^(msr\\S* msp|ldr\\S* sp|mov\\S* sp, (?!r7|fp))",
                                           instruction->text, 0, 0);
}

static bool loads_word(const Image *image, const Instruction *instruction, uint32_t value)
{
    uint32_t word;
    return instruction && instruction->literal_bytes == 4 &&
           image_read_constant(image, instruction->literal, 4, &word) && word == value;
}

/* Collects the literals from which code sets sp to `top`. Returns false if any code sets sp to
 * something else, which may be the same address by another road. */
static bool find_stack_literals(Code *code, uint32_t top, GHashTable *literals)
{
    const GPtrArray *functions = code_functions(code);
    for (unsigned i = 0; i < functions->len; i++) {
        const Instruction *previous = NULL;
        FOR_EACH (CodeAddress, address, ((const CodeFunction *)functions->pdata[i])->instructions) {
            const Instruction *instruction = code_instruction(code, *address);
            const Instruction *load = instruction->literal_bytes ? instruction : previous;
            if (switches_stack(instruction)) {
                if (!loads_word(code_image(code), load, top))
                    return false;
                g_hash_table_add(literals, GUINT_TO_POINTER(load->literal));
            }
            previous = instruction;
        }
    }
    return true;
}

/* The stack can start lower if every use of its old top is known. */
static bool take_stack_top(Code *code, uint32_t top, uint32_t bytes, DataPlace *place)
{
    g_autoptr(GHashTable) literals = g_hash_table_new(NULL, NULL);
    find_words(code_image(code), top, place->stack_words);
    place->address = (top - bytes) & -ALIGNMENT;
    /* With a gap, a later step does not take the data's address for a use of the new top. */
    place->stack_top = place->address - ALIGNMENT;
    if (find_stack_literals(code, top, literals) &&
        place->stack_words->len == 1 + g_hash_table_size(literals))
        return true;
    g_array_set_size(place->stack_words, 0);
    return false;
}

/* What the data takes is lost to the stack and the heap, whose needs are not known. A stack that
 * lies within a segment has no known end, and may be small. */
static uint32_t stack_can_spare(const Image *image, const PlatformRange *ram, uint32_t top)
{
    enum { SHARE = 4, LEAST_BYTES = 256 };
    uint64_t bottom = ram ? ram->start : 0;
    FOR_EACH (ImageSegment, segment, image_segments(image))
        if (segment->address < top)
            bottom = MAX(bottom, (uint64_t)segment->address + segment->memory_bytes);
    return MAX(bottom < top ? (top - bottom) / SHARE : 0, LEAST_BYTES);
}

static bool is_above_all_data(const Image *image, const PlatformRange *ram, uint32_t address)
{
    FOR_EACH (ImageSegment, segment, image_segments(image))
        if (segment->address - ram->start < ram->size &&
            segment->address + segment->memory_bytes > address)
            return false;
    return true;
}

static bool find_firmware_data(Code *code, const Platform *platform, uint32_t table, uint32_t bytes,
                               DataPlace *place)
{
    const Image *image = code_image(code);
    uint32_t top;
    image_read_word(image, table, &top);
    const PlatformRange *ram = range_in(&platform->memory.ram, top - 1);
    if (bytes <= stack_can_spare(image, ram, top) && take_stack_top(code, top, bytes, place))
        return true;
    place->address = round_up(top, ALIGNMENT);
    return ram && is_above_all_data(image, ram, top) &&
           ram_at(image, platform, place->address) >= bytes;
}

bool placement_for_data(Code *code, const RewriteOptions *options, uint32_t bytes, DataPlace *place,
                        GError **error)
{
    const Image *image = code_image(code);
    uint32_t table;
    if (bytes == 0)
        return true;
    if (options->data.given) {
        place->address = options->data.address;
        if (place->address % 4 || ram_at(image, options->platform, place->address) < bytes)
            return fail(error,
                        "--place-data 0x%x: the runtime needs %u bytes of the platform's RAM, at a "
                        "multiple of 4 and outside the program's segments; give another address",
                        place->address, bytes);
        return true;
    }
    if (image_vector_table(image, &table) &&
        find_firmware_data(code, options->platform, table, bytes, place))
        return true;
    PlatformRange below = room_below(image, options->platform);
    place->address = below.start;
    if (below.size >= bytes)
        return true;
    return fail(
        error,
        "%s: no RAM is known to be free for the runtime's %u bytes of data; give an address "
        "that neither the heap nor a stack reaches with --place-data",
        image_name(image), bytes);
}

/* ---- Code ---- */

static void add_candidate(GArray *candidates, const GArray *occupied, const Platform *platform,
                          uint64_t address)
{
    if (address > UINT32_MAX)
        return;
    const PlatformRange *memory = range_in(&platform->memory.rom, address);
    uint32_t room =
        room_at(occupied, memory ? memory : range_in(&platform->memory.ram, address), address);
    if (room > 0)
        APPEND(candidates, PlatformRange, {address, room});
}

GArray *placement_for_code(const Image *image, const RewriteOptions *options, PlatformRange data,
                           GError **error)
{
    const Platform *platform = options->platform;
    g_autoptr(GArray) occupied = occupied_by(image);
    g_array_append_val(occupied, data);
    g_autoptr(GArray) candidates = ARRAY_OF(PlatformRange);
    if (options->code.given) {
        add_candidate(candidates, occupied, platform, options->code.address);
        if (options->code.address % ALIGNMENT == 0 && candidates->len > 0)
            return g_steal_pointer(&candidates);
        fail(error,
             "--place 0x%x: the runtime needs the platform's ROM or RAM, at a multiple of %d and "
             "outside the program's segments; give another address",
             options->code.address, ALIGNMENT);
        return NULL;
    }

    /* Data at the bottom of the same room shares no cache line or page with the code. */
    PlatformRange below = room_below(image, platform);
    uint32_t taken = data.start == below.start ? round_up(data.size, PLATFORM_RANGE_ALIGNMENT) : 0;
    if (below.size > 0)
        add_candidate(candidates, occupied, platform, below.start + taken);
    FOR_EACH (ImageSegment, segment, image_segments(image)) {
        bool heap_follows = segment->writable && segment->physical_address == segment->address;
        if (segment->file_bytes > 0 && !heap_follows)
            add_candidate(
                candidates, occupied, platform,
                round_up((uint64_t)segment->physical_address + segment->file_bytes, ALIGNMENT));
    }
    /* ROM that lies below firmware is likely to hold its boot loader. */
    for (unsigned i = 0; i < platform->memory.rom.count; i++) {
        const PlatformRange *rom = &platform->memory.rom.items[i];
        if (room_at(occupied, rom, rom->start) == rom->size)
            g_array_append_vals(candidates, rom, 1);
    }
    return g_steal_pointer(&candidates);
}
