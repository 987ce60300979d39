#include "translator/rewrite/jump.h"

#include <glib.h>

static void put(Jump *jump, unsigned bytes, uint32_t value)
{
    for (; bytes > 0; bytes--, value >>= 8)
        jump->bytes[jump->size++] = value;
}

/* b.w and bl. Within 4 MB both J bits are 1, which is Thumb-1's pair of halfwords. */
static void put_wide_branch(Jump *jump, bool link, uint32_t offset)
{
    uint32_t sign = offset >> 24 & 1;
    uint32_t j1 = (~offset >> 23 & 1) ^ sign;
    uint32_t j2 = (~offset >> 22 & 1) ^ sign;
    put(jump, 2, 0xf000 | sign << 10 | (offset >> 12 & 0x3ff));
    put(jump, 2, (link ? 0xd000 : 0x9000) | j1 << 13 | j2 << 11 | (offset >> 1 & 0x7ff));
}

static Jump encode_thumb(JumpForm form, uint32_t from, uint32_t to)
{
    Jump jump = {0};
    uint32_t misalignment = from % 4;
    switch (form.kind) {
    case JUMP_NARROW: put(&jump, 2, 0xe000 | ((to - from - 4) >> 1 & 0x7ff)); break;
    case JUMP_BRANCH:
    case JUMP_LINK: put_wide_branch(&jump, form.kind == JUMP_LINK, to - from - 4); break;
    case JUMP_PUSH_LINK:
        put(&jump, 2, 0xb500);
        put_wide_branch(&jump, true, to - from - 6);
        break;
    case JUMP_LOAD:
        put(&jump, 2, 0xf8df); /* ldr.w pc, literal */
        put(&jump, 2, 0xf000 | 2 * misalignment);
        put(&jump, misalignment, 0);
        put(&jump, 4, to | 1);
        break;
    case JUMP_ADD:
        put(&jump, 2, 0x4800 | form.scratch << 8 | misalignment / 2); /* ldr scratch, literal */
        put(&jump, 2, 0x4487 | form.scratch << 3);                    /* add pc, scratch */
        put(&jump, misalignment, 0);
        put(&jump, 4, to - (from + 6));
        break;
    case JUMP_VIA_STACK:
        put(&jump, 2, 0xb403);                    /* push {r0, r1} */
        put(&jump, 2, 0x4802 - misalignment / 2); /* ldr r0, literal */
        put(&jump, 2, 0x4478);                    /* add r0, pc */
        put(&jump, 2, 0x9001);                    /* str r0, [sp, #4] */
        put(&jump, 2, 0xbd01);                    /* pop {r0, pc} */
        put(&jump, 2 - misalignment, 0);
        put(&jump, 4, (to | 1) - (from + 8));
        break;
    }
    return jump;
}

static Jump encode_a32(JumpForm form, uint32_t from, uint32_t to)
{
    Jump jump = {0};
    if (form.kind == JUMP_BRANCH) {
        put(&jump, 4, 0xea000000 | ((to - from - 8) >> 2 & 0xffffff));
    } else if (form.kind == JUMP_LOAD) {
        put(&jump, 4, 0xe51ff004); /* ldr pc, literal */
        put(&jump, 4, to);
    } else if (form.kind == JUMP_ADD) {
        put(&jump, 4, 0xe59f0000 | form.scratch << 12); /* ldr scratch, literal */
        put(&jump, 4, 0xe08ff000 | form.scratch);       /* add pc, pc, scratch */
        put(&jump, 4, to - (from + 12));
    } else {
        g_assert(form.kind == JUMP_VIA_STACK);
        put(&jump, 4, 0xe92d0003); /* push {r0, r1} */
        put(&jump, 4, 0xe59f0008); /* ldr r0, literal */
        put(&jump, 4, 0xe08f0000); /* add r0, pc, r0 */
        put(&jump, 4, 0xe58d0004); /* str r0, [sp, #4] */
        put(&jump, 4, 0xe8bd8001); /* pop {r0, pc} */
        put(&jump, 4, to - (from + 16));
    }
    return jump;
}

Jump jump_encode(JumpForm form, CodeAddress from, uint32_t to)
{
    return address_is_thumb(from) ? encode_thumb(form, address_of_bytes(from), address_of_bytes(to))
                                  : encode_a32(form, from, to);
}
