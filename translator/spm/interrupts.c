#include "translator/spm/interrupts.h"

#include "common/array.h"
#include "translator/spm/frames.h"
#include "translator/spm/privacy.h"

static bool has_instruction(Code *code, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    const GPtrArray *functions = code_functions(code);
    for (unsigned i = 0; i < functions->len; i++) {
        FOR_EACH (CodeAddress, address, ((const CodeFunction *)functions->pdata[i])->instructions) {
            const Instruction *instruction = code_instruction(code, *address);
            if (!instruction->lifted && g_regex_match(regex, instruction->text, 0, NULL))
                return true;
        }
    }
    return false;
}

/* Each exception can be active only once, but any may interrupt any other. */
static Interrupts of_vector_table(Code *code, uint32_t table)
{
    enum { FIRST_HANDLER = 2, CHECKSUM = 7, MAX_VECTORS = 512, FRAME_BYTES = 36, FLOAT_BYTES = 72 };
    const Image *image = code_image(code);
    uint32_t frame =
        FRAMES_ADDED_BYTES + FRAME_BYTES + (image_architecture(image)->has_vfp ? FLOAT_BYTES : 0);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    uint64_t depth = 0;
    uint32_t handler;
    uint32_t available;
    for (unsigned i = FIRST_HANDLER;
         i < MAX_VECTORS && image_read_word(image, table + 4 * i, &handler); i++) {
        if (handler == 0 || i == CHECKSUM)
            continue;
        if (!address_is_thumb(handler) ||
            !image_code_at(image, address_of_bytes(handler), &available)) {
            if (!vector_is_reserved(i))
                break;
            continue;
        }
        const Frames *frames = frames_of(code, handler);
        if (frames->switches_stack)
            return (Interrupts){"an interrupt handler switches stacks", FRAMES_UNBOUNDED};
        bool is_new = g_hash_table_add(seen, GUINT_TO_POINTER(handler));
        if (is_new && !frames_are_private(code, handler))
            depth = FRAMES_UNBOUNDED;
        if (is_new || frames->returns)
            depth += (uint64_t)frame + frames->depth;
    }
    return (Interrupts){NULL, MIN(depth, FRAMES_UNBOUNDED)};
}

Interrupts interrupts_of(Code *code)
{
    const Image *image = code_image(code);
    uint32_t table;
    if (image_is_linux(image))
        return (Interrupts){0};
    if (image_architecture(image)->profile != 'M')
        return has_instruction(code, "^((sub|mov)\\w*s\\w* pc,|rfe|eret|ldm.*pc} ?\\^)")
                   ? (Interrupts){"it has handlers, which cannot be told from the rest on this "
                                  "core",
                                  FRAMES_UNBOUNDED}
                   : (Interrupts){0};
    if (has_instruction(code, "^msr\\S* psp"))
        return (Interrupts){"it has threads", FRAMES_UNBOUNDED};
    return image_vector_table(image, &table) ? of_vector_table(code, table) : (Interrupts){0};
}
