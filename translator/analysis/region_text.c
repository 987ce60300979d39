/* What the user reads of a region: why it was refused, and its listing. */
#include "translator/analysis/region.h"

static const struct {
    const char *tag, *text;
} stops[] = {
#define STOP(id, tag, text) {tag, text},
#include "translator/analysis/stop.def"
#undef STOP
};

bool region_refuse(Code *code, CodeAddress address, Stop stop, GError **error)
{
    Statement statement = statement_at(code, address);
    const Instruction *culprit = statement_obstacle(&statement);
    if (stop != STOP_UNSUPPORTED || !culprit)
        culprit = statement_last(&statement);
    return fail(error, "[%s] `%s` at 0x%x %s", stops[stop].tag, culprit->text,
                address_of_bytes(culprit->address), stops[stop].text);
}

static void print_step(const Step *step, const char *indent, GString *out)
{
    static const char *const notes[] = {[STEP_RUN] = "",
                                        [STEP_TAKEN] = "",
                                        [STEP_SKIPPED] = "",
                                        [STEP_PROBE] = " (probe)",
                                        [STEP_SUBSTITUTE] = " (substitute)"};
    g_autofree char *deeper = g_strconcat(indent, "      ", NULL);
    for (unsigned i = 0; i < step_length(step); i++) {
        const Instruction *instruction = step->statement.instructions[i];
        g_string_append_printf(out, "%s  ; %x: %s%s\n", indent,
                               address_of_bytes(instruction->address), instruction->text,
                               notes[step->mode]);
        transfers_print(&instruction->transfers, deeper, out);
    }
}

static void print_end(const Block *block, GString *out)
{
    switch (block->end) {
    case BLOCK_GOTO: g_string_append_printf(out, "goto block %u\n", block->next[0]); return;
    case BLOCK_EXIT:
        g_string_append_printf(out, "exit to 0x%x [%s]\n", address_of_bytes(block->address),
                               stops[block->stop].tag);
        return;
    case BLOCK_IF_GUARD: g_string_append(out, "if taken"); break;
    case BLOCK_IF_TARGET: g_string_append_printf(out, "if pc is 0x%x", block->target); break;
    }
    g_string_append_printf(out, " goto block %u else block %u\n", block->next[0], block->next[1]);
}

char *region_print(const Region *region)
{
    GString *out = g_string_new(NULL);
    for (unsigned b = 0; b < region->blocks->len; b++) {
        const Block *block = region_block(region, b);
        const Vertex *vertex = &region->shape->vertices[b];
        g_autofree char *indent = g_strnfill(4 * (size_t)shape_loop_depth(region->shape, b), ' ');
        g_string_append_printf(out, "%sblock %u", indent, b);
        if (vertex->loop == b)
            g_string_append(out,
                            vertex->irreducible ? ", heads an irreducible loop" : ", heads a loop");
        else if (vertex->loop != NO_VERTEX)
            g_string_append_printf(out, ", in the loop of block %u", vertex->loop);
        g_string_append(out, ":\n");
        FOR_EACH (Step, step, block->steps)
            print_step(step, indent, out);
        g_string_append_printf(out, "%s  ", indent);
        print_end(block, out);
    }
    return g_string_free(out, FALSE);
}
