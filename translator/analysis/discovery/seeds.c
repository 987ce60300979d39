/* The first claim to a halfword stands, so evidence is used in the order of its weight: what the
 * file states, what a run has executed, the unwind table, pointers in data, and last the gaps that
 * nothing has reached. The last three say too little, and must pass for code first. */
#include "translator/analysis/discovery/seeds.h"

#include "common/array.h"
#include "translator/analysis/discovery/explore.h"
#include "translator/analysis/discovery/plausible.h"

static bool is_unclaimed(const Code *code, uint32_t address)
{
    const Cell *cell = map_halfword(code, address);
    return cell && !cell->is_reached && !cell->is_inside && !cell->is_data;
}

static void mark_mapped_data(Code *code)
{
    const GArray *mappings = image_mappings(code->image);
    for (unsigned i = 0; i < mappings->len; i++) {
        const ImageMapping *mapping = AT(mappings, ImageMapping, i);
        uint32_t bytes;
        if (mapping->kind != MAPPING_DATA || !image_code_at(code->image, mapping->address, &bytes))
            continue;
        if (i + 1 < mappings->len)
            bytes = MIN(bytes, mapping[1].address - mapping->address);
        map_mark_data(code, mapping->address, bytes);
    }
}

static void add_stated_entries(Code *code, Explorer *explorer)
{
    explorer_add_entry(explorer, image_entry(code->image), ENTRY_CERTAIN);
    const GArray *symbols = image_symbols(code->image);
    FOR_EACH (ImageSymbol, symbol, symbols) {
        if (symbol->kind == SYMBOL_FUNCTION)
            explorer_add_entry(explorer, symbol->address, ENTRY_CERTAIN);
    }
}

static void add_profiled_targets(Code *code, const ProfileContext *context)
{
    FOR_EACH (ProfileJump, jump, context->jumps) {
        Flow flow = map_peek(code, jump->from, 0)->flow;
        bool is_computed = flow == FLOW_INDIRECT_JUMP || flow == FLOW_INDIRECT_CALL;
        if (is_computed && map_halfword(code, jump->to))
            map_add_jump_target(code, jump->from, jump->to);
    }
}

static void explore_from(Explorer *explorer, CodeAddress address)
{
    explorer_add_entry(explorer, address, ENTRY_POSSIBLE);
    explorer_run(explorer);
}

static void explore_profiled_code(Code *code, Explorer *explorer, const ProfileContext *context)
{
    FOR_EACH (ProfileSite, site, context->sites) {
        if (is_unclaimed(code, site->address))
            explore_from(explorer, site->address);
    }
}

/* A32 is tried first: little else passes for it, while almost anything decodes as Thumb. */
static void explore_if_plausible(Code *code, Explorer *explorer, uint32_t address,
                                 bool may_be_thumb)
{
    if (plausible_entry(code, address))
        explore_from(explorer, address);
    else if (may_be_thumb && plausible_entry(code, address | 1))
        explore_from(explorer, address | 1);
}

static void explore_listed(Code *code, Explorer *explorer)
{
    const GArray *starts = image_unwind_starts(code->image);
    FOR_EACH (uint32_t, start, starts) {
        if (is_unclaimed(code, *start))
            explore_if_plausible(code, explorer, *start, true);
    }
    /* A relocated pointer may also lead to a label or to a table. */
    const GArray *pointers = image_code_pointers(code->image);
    FOR_EACH (CodeAddress, pointer, pointers) {
        if (is_unclaimed(code, *pointer) && plausible_entry(code, *pointer))
            explore_from(explorer, *pointer);
    }
}

/* Any number may happen to lie within the code, so it must also lead to a prologue. */
static void explore_pointers(Code *code, Explorer *explorer, const ImageSegment *segment)
{
    for (uint32_t offset = -segment->address % 4; offset + 4 <= segment->file_bytes; offset += 4) {
        uint32_t word;
        memcpy(&word, segment->data + offset, sizeof word);
        CodeAddress pointer = GUINT32_FROM_LE(word);
        if (!is_unclaimed(code, pointer))
            continue;
        const Cell *place = map_halfword(code, segment->address + offset);
        if ((!place || place->is_data) && plausible_prologue(code, pointer) &&
            plausible_entry(code, pointer))
            explore_from(explorer, pointer);
    }
}

/* A32 code read as Thumb is full of branches, which would claim the real code around it. So after
 * A32, the cautious first pass takes a gap for Thumb only at a prologue. */
static void explore_gaps(Code *code, Explorer *explorer, const ImageSection *range, bool cautious)
{
    bool after_thumb = true;
    for (uint32_t offset = range->address % 2; offset < range->size; offset += 2) {
        uint32_t address = range->address + offset;
        if (is_unclaimed(code, address)) {
            bool may_be_thumb = !cautious || after_thumb || plausible_prologue(code, address | 1);
            explore_if_plausible(code, explorer, address, may_be_thumb);
        }
        const Cell *cell = map_halfword(code, address);
        if (cell && cell->is_reached)
            after_thumb = address_is_thumb(cell->address);
    }
}

void seeds_explore(Code *code, const Profile *profile)
{
    g_autoptr(Explorer) explorer = explorer_new(code);
    unsigned contexts = profile ? profile->contexts->len : 0;
    mark_mapped_data(code);
    for (unsigned i = 0; i < contexts; i++)
        add_profiled_targets(code, profile->contexts->pdata[i]);
    add_stated_entries(code, explorer);
    explorer_run(explorer);
    for (unsigned i = 0; i < contexts; i++)
        explore_profiled_code(code, explorer, profile->contexts->pdata[i]);
    explore_listed(code, explorer);
    const GArray *segments = image_segments(code->image);
    FOR_EACH (ImageSegment, segment, segments)
        explore_pointers(code, explorer, segment);
    FOR_EACH (ImageSection, range, code->ranges) {
        explore_gaps(code, explorer, range, true);
        explore_gaps(code, explorer, range, false);
    }
}
