#include "translator/rewrite/stub_source.h"

#include "common/array.h"
#include "translator/rewrite/shortcut.h"

/* For the loop accelerator these words are its block, which every launch fills anew. */
static unsigned remembered_slack(const Offload *offload)
{
    return offload->launch ? 0 : offload->context.slack_count;
}

unsigned stub_memory_bytes(const Offload *offload)
{
    const GArray *read = offload->remembered;
    return read ? 4 * (1 + read->len + remembered_slack(offload)) : 0;
}

static uint32_t name_of(const Stub *stub)
{
    return address_of_bytes(stub->offload->entry);
}

static void write_inputs(const Context *context, GString *source)
{
    if (context->inputs & LOCATION_BIT(LOC_TLS))
        g_string_append_printf(source, "    context_put(sp, %d, thread_pointer());\n",
                               context_offset(context, LOC_TLS));
    if (context->needs_bias)
        g_string_append_printf(source, "    context_put(sp, %d, load_bias());\n",
                               context_bias_offset(context));
}

static void write_decline_if(const Stub *stub, const char *condition, GString *source)
{
    g_string_append_printf(source, "    if (UNLIKELY(%s))\n        LEAVE(decline_%x);\n", condition,
                           name_of(stub));
}

/* The memory is only touched under the claim, so no interrupt can leave it half written. */
static void write_test_and_remember(const Stub *stub, const char *pays, GString *source)
{
    const Offload *offload = stub->offload;
    g_string_append_printf(source,
                           "        if (UNLIKELY(!%s || !dependence_test(sp, &edges))) {\n"
                           "            release(window);\n"
                           "            LEAVE(decline_%x);\n"
                           "        }\n"
                           "        configure(window, region, edges);\n"
                           "        compiler_barrier();\n"
                           "        uint32_t *word = test_memory(%u);\n"
                           "        *word++ = sp;\n",
                           pays, name_of(stub), stub->memory_offset);
    FOR_EACH (int32_t, offset, offload->remembered)
        g_string_append_printf(source, "        *word++ = context_get(sp, %d);\n", *offset);
    for (unsigned i = 0; i < remembered_slack(offload); i++)
        g_string_append_printf(source, "        *word++ = context_get(sp, %d);\n",
                               context_slack_offset(&offload->context, i));
}

static void write_remembered_test(const Stub *stub, GString *source)
{
    const Offload *offload = stub->offload;
    write_decline_if(stub, "!entry_pays(sp) || !claim(window)", source);
    g_string_append_printf(source,
                           "    barrier();\n"
                           "    const uint32_t *last = test_memory(%u);\n"
                           "    uint32_t changes = *last++ ^ sp;\n",
                           stub->memory_offset);
    FOR_EACH (int32_t, offset, offload->remembered)
        g_string_append_printf(source, "    changes |= *last++ ^ context_get(sp, %d);\n", *offset);
    for (unsigned i = 0; i < remembered_slack(offload); i++)
        g_string_append_printf(source, "    context_put(sp, %d, *last++);\n",
                               context_slack_offset(&offload->context, i));
    g_string_append(source, "    if (UNLIKELY(changes)) {\n        compiler_barrier();\n");
    write_test_and_remember(stub, "true", source);
    g_string_append(source, "    }\n");
}

/* Ends with the claim, and with the edges as this entry needs them. */
static void write_admission(const Stub *stub, GString *source)
{
    write_inputs(&stub->offload->context, source);
    g_string_append(source, "    Window window;\n");
    write_decline_if(stub, "!window_find(&window)", source);
    if (stub->offload->remembered) {
        write_remembered_test(stub, source);
        return;
    }
    write_decline_if(stub, "!entry_pays(sp) || !dependence_test(sp, &edges) || !claim(window)",
                     source);
    g_string_append(source, "    configure(window, region, edges);\n");
}

static void write_exits(const Stub *stub, const char *outcome, GString *source)
{
    g_string_append_printf(source, "    switch (__builtin_expect(%s, EXIT(0))) {\n", outcome);
    for (unsigned i = 0; i < stub->offload->exits->len; i++)
        g_string_append_printf(source, "    case EXIT(%u):\n        LEAVE(exit_%x_%u);\n", i,
                               name_of(stub), i);
    g_string_append(source, "    }\n    raise_fault();\n");
}

static void write_behind_shortcut(const Stub *stub, GString *source)
{
    g_string_append(source, "    Window window = window_found();\n");
    if (stub->offload->remembered) {
        g_string_append(source, "    if (LIKELY(status == NOT_STARTED)) {\n");
        write_test_and_remember(stub, "entry_pays(sp)", source);
        g_string_append(source, "        status = ring(window, region, sp);\n    }\n");
    }
    write_exits(stub, "conclude(window, region, status)", source);
}

static void write_body(const Stub *stub, GString *source)
{
    if (shortcut_applies(stub)) {
        write_behind_shortcut(stub, source);
        return;
    }
    write_admission(stub, source);
    if (!stub->offload->launch) {
        write_exits(stub, "conclude(window, region, ring(window, region, sp))", source);
        return;
    }
    g_autofree char *fails =
        g_strdup_printf("!veal_launch(window, region, sp, launch_%x())", name_of(stub));
    write_decline_if(stub, fails, source);
    g_string_append_printf(source, "    LEAVE(exit_%x_0);\n", name_of(stub));
}

/* An end is at most 30 instructions for the core's registers and two for each other one, and in
 * Thumb-1 more to step over a large frame. */
static void write_padding(const Context *context, GString *source)
{
    unsigned lines =
        32 + 2 * locations_count(context->outputs & LOCATIONS_FLOAT) + context->frame_bytes / 1000;
    g_string_append(source, "\n#undef LEAVE_PADDING\n#define LEAVE_PADDING \"");
    while (lines--)
        g_string_append(source, "\\n");
    g_string_append(source, "\"\n");
}

void stub_write_source(const Stub *stub, GString *source)
{
    const Offload *offload = stub->offload;
    uint32_t name = name_of(stub);
    write_padding(&offload->context, source);
    g_string_append_printf(source,
                           "#pragma GCC target(\"%s\")\n%s\n%s\n"
                           "#define dependence_test dependence_test_%x\n",
                           stub_runs_in_thumb(stub->image, offload->entry) ? "thumb" : "arm",
                           offload->dependence_test, offload->launch ? offload->launch : "", name);
    if (offload->launch)
        g_string_append_printf(source, "#define entry_pays(sp) veal_may_pay(%u, count_%x(sp))\n",
                               stub->number, name);
    else
        g_string_append_printf(source, "#define entry_pays entry_pays_%x\n", name);
    g_string_append_printf(source,
                           "STUB offload_%x(uint32_t block, uint32_t status)\n{\n"
                           "    const Region region = {%u, %u, %u, %u};\n"
                           "    uint32_t sp = block + %u, edges = 0;\n",
                           name, stub->number, offload->edge_count, offload->paying_cycles,
                           offload->patience, context_depth(&offload->context));
    write_body(stub, source);
    g_string_append(source, "}\n#undef dependence_test\n#undef entry_pays\n");
}
