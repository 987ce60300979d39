#include "translator/rewrite/landings.h"

#include "common/array.h"
#include "translator/arm/decode.h"
#include "translator/rewrite/jump_table.h"

/* How far around the stretch undiscovered bytes are searched for branches into it. */
enum { STRAY_REACH = 2048 };

enum { MARK_LANDING = 1, MARK_LITERAL = 2, MARK_INSTRUCTION = 4 };

struct Landings {
    Code *code;
    uint32_t start, size; /* the stretch, with STRAY_REACH on both sides */
    uint8_t *marks;       /* one for each byte */
    GPtrArray *functions;
};

static void mark(Landings *landings, uint32_t address, unsigned bytes, uint8_t kind)
{
    for (uint32_t at = address - landings->start; bytes > 0; bytes--, at++)
        if (at < landings->size)
            landings->marks[at] |= kind;
}

static void mark_landing(Landings *landings, CodeAddress address)
{
    mark(landings, address_of_bytes(address), 1, MARK_LANDING);
}

static void mark_landings(Landings *landings, const GArray *addresses)
{
    FOR_EACH (CodeAddress, address, addresses)
        mark_landing(landings, *address);
}

/* A jump to a plain pointer is covered by the search for pointers. One to a sum may go anywhere. */
static bool jumps_to_a_sum(const Instruction *jump, const Instruction *previous)
{
    if (g_str_has_prefix(jump->text, "bx") || g_str_has_prefix(jump->text, "mov"))
        return previous && g_str_has_prefix(previous->text, "add") &&
               previous->may_write & jump->transfers.reads & LOCATIONS_REGISTERS;
    return !g_str_has_prefix(jump->text, "ld") && !g_str_has_prefix(jump->text, "pop");
}

static void mark_function(Landings *landings, const CodeFunction *function)
{
    const Instruction *previous = NULL;
    bool anywhere = false;
    uint32_t understood_until = 0;
    FOR_EACH (CodeAddress, address, function->instructions) {
        const Instruction *instruction = code_instruction(landings->code, *address);
        mark(landings, address_of_bytes(*address), instruction->size, MARK_INSTRUCTION);
        mark(landings, instruction->literal, instruction->literal_bytes, MARK_LITERAL);
        if (instruction->flow == FLOW_JUMP || instruction->flow == FLOW_CALL)
            mark_landing(landings, instruction->target);
        if (instruction->flow != FLOW_NEXT && instruction->flow != FLOW_JUMP) {
            mark_landing(landings, *address + instruction->size);
            mark_landings(landings, code_jump_targets(landings->code, *address));
        }
        g_autoptr(JumpTable) table = jump_table_read(landings->code, instruction);
        if (table) {
            mark_landings(landings, table->targets);
            understood_until = table->address;
        }
        if (instruction->flow == FLOW_INDIRECT_JUMP && *address >= understood_until)
            anywhere |= jumps_to_a_sum(instruction, previous);
        previous = instruction;
    }
    if (anywhere)
        mark_landings(landings, function->instructions);
}

static bool overlaps(const Landings *landings, const GArray *instructions)
{
    return instructions->len > 0 &&
           *AT(instructions, CodeAddress, 0) < (uint64_t)landings->start + landings->size &&
           *AT(instructions, CodeAddress, instructions->len - 1) >= landings->start;
}

static void mark_functions(Landings *landings)
{
    const GPtrArray *functions = code_functions(landings->code);
    for (unsigned i = 0; i < functions->len; i++) {
        CodeFunction *function = functions->pdata[i];
        mark_landing(landings, function->entry);
        if (overlaps(landings, function->instructions)) {
            g_ptr_array_add(landings->functions, function);
            mark_function(landings, function);
        }
    }
}

/* Code that only an exception or an unknown table leads to may branch back into known code. */
static void mark_stray_branches(Landings *landings, bool thumb)
{
    g_autoptr(Decoder) decoder = decoder_new();
    for (uint32_t at = 0; at < landings->size; at += thumb ? 2 : 4) {
        uint32_t available;
        const uint8_t *bytes =
            image_code_at(code_image(landings->code), landings->start + at, &available);
        if (!bytes || landings->marks[at] & (MARK_INSTRUCTION | MARK_LITERAL))
            continue;
        const Instruction *stray =
            decoder_peek(decoder, bytes, available, (landings->start + at) | thumb, 0);
        if (stray->flow == FLOW_JUMP || stray->flow == FLOW_CALL)
            mark_landing(landings, stray->target);
    }
}

static void mark_pointers(Landings *landings)
{
    const Image *image = code_image(landings->code);
    FOR_EACH (ImageSymbol, symbol, image_symbols(image))
        if (symbol->global || symbol->kind == SYMBOL_FUNCTION)
            mark_landing(landings, symbol->address);
    FOR_EACH (ImageSegment, segment, image_segments(image)) {
        for (uint32_t at = -segment->address % 4; at + 4 <= segment->file_bytes; at += 4) {
            uint32_t word;
            memcpy(&word, segment->data + at, sizeof word);
            mark_landing(landings, GUINT32_FROM_LE(word));
        }
    }
}

Landings *landings_around(Code *code, CodeAddress center, uint32_t radius)
{
    radius += STRAY_REACH;
    Landings *landings = g_new(Landings, 1);
    *landings = (Landings){.code = code,
                           .start = (center - MIN(center, radius)) & ~3U,
                           .size = 2 * radius,
                           .marks = g_new0(uint8_t, 2 * (size_t)radius),
                           .functions = g_ptr_array_new()};
    mark_functions(landings);
    mark_landings(landings, code_branch_targets(code));
    mark_stray_branches(landings, address_is_thumb(center));
    mark_pointers(landings);
    return landings;
}

void landings_free(Landings *landings)
{
    g_ptr_array_unref(landings->functions);
    g_free(landings->marks);
    g_free(landings);
}

static bool is_marked(const Landings *landings, CodeAddress address, uint8_t kind)
{
    uint32_t at = address_of_bytes(address) - landings->start;
    return at >= landings->size || landings->marks[at] & kind;
}

bool landings_has(const Landings *landings, CodeAddress address)
{
    return is_marked(landings, address, MARK_LANDING);
}

bool landings_is_literal(const Landings *landings, CodeAddress address)
{
    return is_marked(landings, address, MARK_LITERAL);
}

const GPtrArray *landings_functions(const Landings *landings)
{
    return landings->functions;
}
