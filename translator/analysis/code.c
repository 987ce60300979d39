/* Discovery has three stages, all in discovery/: exploration fills a map of the code, its
 * instructions are shared out among functions, and each function's loops are found. Only
 * instructions that someone asks for are decoded with their text and kept. */
#include "translator/analysis/code.h"

#include "common/array.h"
#include "translator/analysis/discovery/functions.h"
#include "translator/analysis/discovery/seeds.h"

typedef struct {
    gint64 key; /* the address, and above it the IT state */
    Instruction *instruction;
} Decoded;

static void free_decoded(gpointer data)
{
    instruction_free(((Decoded *)data)->instruction);
    g_free(data);
}

Code *code_discover(const Image *image, const Profile *profile)
{
    Code *code = g_new0(Code, 1);
    code->instructions = g_hash_table_new_full(g_int64_hash, g_int64_equal, free_decoded, NULL);
    map_init(code, image);
    seeds_explore(code, profile);
    functions_build(code);
    return code;
}

void code_free(Code *code)
{
    g_datalist_clear(&code->memos);
    g_hash_table_unref(code->instructions);
    functions_free(code);
    map_clear(code);
    g_free(code);
}

const Image *code_image(const Code *code)
{
    return code->image;
}

const GPtrArray *code_functions(const Code *code)
{
    return code->functions;
}

const CodeFunction *code_function_at(const Code *code, CodeAddress address)
{
    const Cell *cell = map_halfword(code, address);
    if (cell && !cell->owner && cell->is_inside)
        cell = map_halfword(code, address - 2);
    return cell && cell->owner ? code->owners->pdata[cell->owner - 1] : NULL;
}

static const Instruction *decode(Code *code, CodeAddress address, ItState it_state)
{
    gint64 key = (gint64)it_state << 32 | address;
    Decoded *decoded = g_hash_table_lookup(code->instructions, &key);
    if (decoded)
        return decoded->instruction;

    uint32_t available = 0;
    const uint8_t *bytes = image_code_at(code->image, address_of_bytes(address), &available);
    decoded = g_new(Decoded, 1);
    decoded->key = key;
    decoded->instruction = decoder_decode(code->decoder, bytes, available, address, it_state);
    const Cell *cell = map_instruction(code, address);
    if (cell && cell->it_state == it_state)
        decoded->instruction->flow = cell->flow;
    g_hash_table_add(code->instructions, decoded);
    return decoded->instruction;
}

const Instruction *code_next_instruction(Code *code, const Instruction *instruction)
{
    return decode(code, instruction_end(instruction), instruction->next_it_state);
}

/* What an IT instruction says of those after it overrides what discovery took them for. */
static void cover(Code *code, const Instruction *it)
{
    const Instruction *covered = it;
    for (unsigned i = 0; i < it->it_length; i++) {
        ItState it_state = covered->next_it_state;
        covered = code_next_instruction(code, covered);
        Cell *cell = map_halfword(code, covered->address);
        if (cell) {
            cell->it_state = it_state;
            cell->instruction = covered;
        }
    }
}

const Instruction *code_instruction(Code *code, CodeAddress address)
{
    Cell *cell = map_halfword(code, address);
    if (!cell)
        return decode(code, address, 0);
    if (!cell->instruction || cell->instruction->address != address)
        cell->instruction = decode(code, address, address_is_thumb(address) ? cell->it_state : 0);
    cover(code, cell->instruction);
    return cell->instruction;
}

const GArray *code_branch_targets(Code *code)
{
    GHashTable *memo = code_memo(code, "branch targets", (GDestroyNotify)g_array_unref);
    GArray *targets = g_hash_table_lookup(memo, NULL);
    if (targets)
        return targets;
    targets = ARRAY_OF(CodeAddress);
    for (unsigned i = 0; i < code->functions->len; i++) {
        FOR_EACH (CodeAddress, address, ((CodeFunction *)code->functions->pdata[i])->instructions) {
            const Cell *cell = map_instruction(code, *address);
            if (cell && (cell->flow == FLOW_JUMP || cell->flow == FLOW_CALL))
                g_array_append_val(targets, cell->target);
        }
    }
    addresses_sort(targets);
    g_hash_table_insert(memo, NULL, targets);
    return targets;
}

bool code_call_returns(Code *code, const Instruction *call)
{
    const Cell *cell = map_instruction(code, call->address);
    return !cell || cell->falls_through;
}

GHashTable *code_memo(Code *code, const char *name, GDestroyNotify free_value)
{
    GHashTable *memo = g_datalist_get_data(&code->memos, name);
    if (!memo) {
        memo = g_hash_table_new_full(NULL, NULL, NULL, free_value);
        g_datalist_set_data_full(&code->memos, name, memo, (GDestroyNotify)g_hash_table_unref);
    }
    return memo;
}
