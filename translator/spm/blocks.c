#include "translator/spm/blocks.h"

#include "common/array.h"
#include "translator/rewrite/jump_table.h"
#include "translator/rewrite/relocate.h"
#include "translator/rewrite/startup.h"
#include "translator/spm/frames.h"

/* Longer straight code is cut, so that a part of it can be placed. */
enum { MAX_BLOCK_BYTES = 128 };

/* Far more than any scratchpad can use, and few enough that all their copies are in reach. */
enum { MAX_INSTRUCTIONS = 40000 };

static int compare_sites(const void *left, const void *right)
{
    CodeAddress a = ((const ProfileSite *)left)->address;
    CodeAddress b = ((const ProfileSite *)right)->address;
    return COMPARE(a, b);
}

/* ProfileSite, by address, with the counts of all contexts added up. */
static GArray *executed_sites(const Profile *profile)
{
    GArray *sites = ARRAY_OF(ProfileSite);
    for (unsigned i = 0; i < profile->contexts->len; i++) {
        const GArray *own = ((const ProfileContext *)profile->contexts->pdata[i])->sites;
        g_array_append_vals(sites, own->data, own->len);
    }
    g_array_sort(sites, compare_sites);
    unsigned kept = 0;
    FOR_EACH (ProfileSite, site, sites) {
        ProfileSite *last = kept ? AT(sites, ProfileSite, kept - 1) : NULL;
        if (last && last->address == site->address)
            last->count += site->count;
        else
            *AT(sites, ProfileSite, kept++) = *site;
    }
    return g_array_set_size(sites, kept);
}

static int by_falling_count(const void *left, const void *right)
{
    uint64_t a = ((const ProfileSite *)left)->count;
    uint64_t b = ((const ProfileSite *)right)->count;
    return COMPARE(b, a);
}

/* Code that ran no more often than this is treated as if it never ran. */
static uint64_t negligible_count(const GArray *sites)
{
    if (sites->len <= MAX_INSTRUCTIONS)
        return 0;
    g_autoptr(GArray) sorted = g_array_copy((GArray *)sites);
    g_array_sort(sorted, by_falling_count);
    return AT(sorted, ProfileSite, MAX_INSTRUCTIONS)->count;
}

static GArray *all_jumps(const Profile *profile)
{
    GArray *jumps = ARRAY_OF(ProfileJump);
    for (unsigned i = 0; i < profile->contexts->len; i++) {
        const GArray *own = ((const ProfileContext *)profile->contexts->pdata[i])->jumps;
        g_array_append_vals(jumps, own->data, own->len);
    }
    return jumps;
}

/* ---- Blocks ---- */

static const char *obstacle(Code *code, CodeAddress address)
{
    const Image *image = code_image(code);
    uint32_t halfword;
    if (!image_data_at(image, address_of_bytes(address), 2))
        return "it is in a shared library, the kernel's helpers, or code made at run time";
    if (!image_read_constant(image, address_of_bytes(address), 2, &halfword))
        return "it is in memory that the program can write";
    if (startup_needs_patch(image) && address - startup_address(image) < SPM_STARTUP_BYTES)
        return "the program starts there";
    const Instruction *instruction = code_instruction(code, address);
    if (instruction->in_it_block)
        return "its IT block cannot move";
    if (!relocate_is_possible(code, instruction))
        return "it depends on its own address";
    return NULL;
}

static void add_instruction(SpmBlock *block, const Instruction *instruction, uint64_t count)
{
    block->last = instruction->address;
    block->end = instruction->address + instruction->size;
    block->fetches += count;
    block->literal_reads += instruction->literal_bytes == 4 && instruction->lifted ? count : 0;
    block->falls = count;
}

/* Neighbours that stay for the same reason are listed as one. */
static void add_stay(GArray *stays, const ProfileSite *site, const char *reason)
{
    SpmStay *last = stays->len ? AT(stays, SpmStay, stays->len - 1) : NULL;
    if (!last || last->reason != reason || site->address - last->last > 4) {
        APPEND(stays, SpmStay, {.address = site->address, .reason = reason});
        last = AT(stays, SpmStay, stays->len - 1);
    }
    last->last = site->address;
    last->fetches += site->count;
}

static void cut_blocks(SpmProgram *program, const GArray *sites, GHashTable *targets)
{
    Code *code = program->code;
    SpmBlock *block = NULL;
    uint64_t negligible = negligible_count(sites);
    FOR_EACH (ProfileSite, site, sites) {
        program->fetches += site->count;
        if (site->count <= negligible)
            continue;
        if (block && site->address >= block->start && site->address < block->end)
            continue; /* in an IT block, which went in whole */
        const char *reason = obstacle(code, site->address);
        if (reason) {
            add_stay(program->stays, site, reason);
            continue;
        }
        const CodeFunction *function = code_function_at(code, site->address);
        if (!block || block->end != site->address || block->function != function ||
            block->end - block->start >= MAX_BLOCK_BYTES ||
            code_instruction(code, block->last)->flow != FLOW_NEXT ||
            g_hash_table_contains(targets, GUINT_TO_POINTER(site->address))) {
            APPEND(program->blocks, SpmBlock,
                   {.start = site->address, .function = function, .count = site->count});
            block = AT(program->blocks, SpmBlock, program->blocks->len - 1);
        }
        const Instruction *instruction = code_instruction(code, site->address);
        add_instruction(block, instruction, site->count);
        for (unsigned left = instruction->it_length; left > 0; left--) {
            instruction = code_next_instruction(code, instruction);
            add_instruction(block, instruction, site->count);
        }
    }
}

unsigned spm_block_from(const SpmProgram *program, CodeAddress address)
{
    unsigned low = 0;
    for (unsigned high = program->blocks->len; low < high;) {
        unsigned middle = (low + high) / 2;
        if (AT(program->blocks, SpmBlock, middle)->end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool spm_block_at(const SpmProgram *program, CodeAddress start, unsigned *index)
{
    *index = spm_block_from(program, start);
    return *index < program->blocks->len && AT(program->blocks, SpmBlock, *index)->start == start;
}

void spm_block_instructions(const SpmProgram *program, const SpmBlock *block, GArray *addresses)
{
    for (CodeAddress at = block->start; at < block->end;
         at += code_instruction(program->code, at)->size)
        g_array_append_val(addresses, at);
}

/* ---- How control reaches them ---- */

/* A table's jump takes up to four instructions, and is known by the first. */
static bool ends_table(Code *code, CodeAddress jump)
{
    for (unsigned back = 0; back <= (address_is_thumb(jump) ? 8 : 0); back += 2) {
        const CodeFunction *function = code_function_at(code, jump);
        if (!function || !code_find(function->instructions, jump - back, NULL))
            continue;
        g_autoptr(JumpTable) table = jump_table_read(code, code_instruction(code, jump - back));
        if (table)
            return true;
    }
    return false;
}

bool spm_block_calls(const SpmProgram *program, const SpmBlock *block)
{
    Flow flow = code_instruction(program->code, block->last)->flow;
    return flow == FLOW_CALL || flow == FLOW_INDIRECT_CALL;
}

/* Only an original address means anything to an unwinder. That is never reached by direct calls
 * alone, since it calls personality routines through pointers. */
bool spm_returns_to_original(const SpmProgram *program, const SpmBlock *block)
{
    Code *code = program->code;
    const Instruction *call = code_instruction(code, block->last);
    if (!relocate_may_return_elsewhere(code, call))
        return true;
    return image_can_unwind(code_image(code), call->address) &&
           (call->flow != FLOW_CALL || frames_of(code, call->target)->depth == FRAMES_UNBOUNDED);
}

static void follow_jump(SpmProgram *program, const ProfileJump *jump)
{
    unsigned from = spm_block_from(program, jump->from);
    SpmBlock *source = from < program->blocks->len ? AT(program->blocks, SpmBlock, from) : NULL;
    if (source && source->last != jump->from)
        source = NULL;
    if (source)
        source->falls -= MIN(source->falls, jump->count);
    unsigned to;
    if (!spm_block_at(program, jump->to, &to))
        return;
    SpmBlock *target = AT(program->blocks, SpmBlock, to);
    Flow flow = source ? code_instruction(program->code, jump->from)->flow : FLOW_TRAP;
    const SpmBlock *before = to > 0 && target[-1].end == target->start ? target - 1 : NULL;
    bool is_return =
        flow != FLOW_JUMP && flow != FLOW_CALL && before && spm_block_calls(program, before);
    if (flow == FLOW_JUMP || (flow == FLOW_INDIRECT_JUMP && ends_table(program->code, jump->from)))
        APPEND(program->branches, SpmBranch, {from, to, jump->count});
    else if (is_return ? spm_returns_to_original(program, before) : flow != FLOW_CALL)
        target->by_original += jump->count;
}

/* With a cache beside the scratchpad, a fetch waits for a small share of a miss. */
static SpmCosts costs_of(const Platform *platform, bool keeps_cache)
{
    const double miss_rate = 0.004;
    double word = platform->memory.first_word_cycles;
    double line = platform_burst_cycles(platform, platform->icache.line / 4);
    return (SpmCosts){.fetch = keeps_cache && platform->icache.size ? miss_rate * line : word,
                      .word = platform->dcache.size ? 0 : word,
                      .jump = platform->core.alu_cycles + platform->core.branch_penalty};
}

void spm_find_blocks(SpmProgram *program)
{
    program->costs = costs_of(program->platform, program->keeps_cache);
    program->blocks = ARRAY_OF(SpmBlock);
    program->branches = ARRAY_OF(SpmBranch);
    program->stays = ARRAY_OF(SpmStay);
    g_autoptr(GArray) sites = executed_sites(program->profile);
    g_autoptr(GArray) jumps = all_jumps(program->profile);
    g_autoptr(GHashTable) targets = g_hash_table_new(NULL, NULL);
    FOR_EACH (ProfileJump, jump, jumps)
        g_hash_table_add(targets, GUINT_TO_POINTER(jump->to));
    cut_blocks(program, sites, targets);
    FOR_EACH (ProfileJump, jump, jumps)
        follow_jump(program, jump);
}

void spm_program_clear(SpmProgram *program)
{
    g_clear_pointer(&program->blocks, g_array_unref);
    g_clear_pointer(&program->branches, g_array_unref);
    g_clear_pointer(&program->stays, g_array_unref);
}

/* ---- Patches ---- */

/* Such a jump may go to any instruction of its function. */
static bool has_unknown_jump(Code *code, const CodeFunction *function)
{
    GHashTable *memo = code_memo(code, "unknown jumps", NULL);
    void *known;
    if (g_hash_table_lookup_extended(memo, function, NULL, &known))
        return known;
    bool found = false;
    FOR_EACH (CodeAddress, address, function->instructions)
        found |= code_instruction(code, *address)->flow == FLOW_INDIRECT_JUMP &&
                 !ends_table(code, *address);
    g_hash_table_insert(memo, (void *)function, GINT_TO_POINTER(found));
    return found;
}

bool spm_block_is_short(const SpmProgram *program, const SpmBlock *block)
{
    return block->end - block->start == 2 &&
           block != AT(program->blocks, SpmBlock, program->blocks->len - 1) &&
           block[1].start == block->end && block[1].count == block->falls;
}

bool spm_block_patch(const SpmProgram *program, const SpmBlock *block, uint32_t origin,
                     Patch *patch)
{
    CodeAddress end = block[spm_block_is_short(program, block)].end;
    if (!block->function || !patch_plan_within(program->code, origin, block->start, end, patch))
        return false;
    bool is_safe = patch->displaced->len == 1 || block->start == block->function->entry ||
                   !has_unknown_jump(program->code, block->function);
    FOR_EACH (CodeAddress, address, patch->displaced)
        is_safe &= !code_find(program->watched, *address, NULL);
    if (!is_safe)
        patch_clear(patch);
    return is_safe;
}
