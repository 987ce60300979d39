/* What execve does: maps the program and its interpreter, the kernel's helper page and a stack. */
#include "common/array.h"
#include "sim/linux/process.h"

#include <string.h>

enum { MAX_ARGUMENT_BYTES = STACK_BYTES / 4 };

/* Routines that the kernel offers at fixed addresses to cores without atomics or a TLS register. */
static const struct {
    uint32_t address;
    uint32_t code[10];
} helpers[] = {
    /* mov r7, #119; svc 0; mov r7, #173; svc 0 */
    {SIGRETURN_CODE, {0xe3a07077, 0xef000000, 0xe3a070ad, 0xef000000}},
    /* cmpxchg64: push {r4-r7}; ldm r0, {r4, r5}; ldm r2, {r6, r7}; eors r3, r4, r6;
     * eorseq r3, r5, r7; ldmeq r1, {r4, r5}; stmeq r2, {r4, r5}; rsbs r0, r3, #0; pop {r4-r7};
     * bx lr */
    {KUSER_PAGE + 0xf60,
     {0xe92d00f0, 0xe8900030, 0xe89200c0, 0xe0343006, 0x00353007, 0x08910030, 0x08820030,
      0xe2730000, 0xe8bd00f0, 0xe12fff1e}},
    /* memory_barrier: bx lr */
    {KUSER_PAGE + 0xfa0, {0xe12fff1e}},
    /* cmpxchg: ldr r3, [r2]; subs r3, r3, r0; streq r1, [r2]; rsbs r0, r3, #0; bx lr */
    {KUSER_PAGE + 0xfc0, {0xe5923000, 0xe0533000, 0x05821000, 0xe2730000, 0xe12fff1e}},
    /* get_tls: mrc p15, 0, r0, c13, c0, 3; bx lr */
    {KUSER_PAGE + 0xfe0, {0xee1d0f70, 0xe12fff1e}},
    /* the number of helpers */
    {KUSER_PAGE + 0xffc, {5}},
};

static bool map_helpers(Memory *memory, GError **error)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(helpers); i++)
        for (unsigned word = 0; word < G_N_ELEMENTS(helpers[i].code) && helpers[i].code[word];
             word++)
            memcpy(memory->bytes + helpers[i].address + sizeof(uint32_t) * word,
                   &helpers[i].code[word], sizeof(uint32_t));
    return memory_map(memory, KUSER_PAGE, LINUX_PAGE_BYTES, PAGE_READ | PAGE_EXECUTE, error);
}

static uint64_t image_end(const Image *image)
{
    uint64_t end = 0;
    FOR_EACH (ImageSegment, segment, image_segments(image))
        end = MAX(end, (uint64_t)segment->address + segment->memory_bytes);
    return page_ceiling(end);
}

static bool map_image(Memory *memory, const Image *image, uint32_t bias, GError **error)
{
    if (image_end(image) + bias > MAPPINGS_END)
        return fail(error,
                    "%s reaches past 0x%08x, where a Linux process has its stack; link it "
                    "at a lower address",
                    image_name(image), MAPPINGS_END);
    FOR_EACH (ImageSegment, segment, image_segments(image)) {
        uint32_t address = segment->address + bias;
        uint32_t start = address & ~(LINUX_PAGE_BYTES - 1U);
        unsigned rights = PAGE_READ | (segment->writable ? PAGE_WRITE : 0) |
                          (segment->executable ? PAGE_EXECUTE : 0);
        if (!memory_map(memory, start, page_ceiling(address + segment->memory_bytes) - start,
                        rights, error))
            return false;
        if (segment->file_bytes)
            memcpy(memory->bytes + address, segment->data, segment->file_bytes);
    }
    return true;
}

static Image *open_interpreter(Process *process, GError **error)
{
    const Machine *machine = process->machine;
    const char *name = image_interpreter(machine->image);
    const char *sysroot = machine->options.sysroot;
    if (!sysroot)
        sysroot = g_str_has_suffix(name, "-armhf.so.3") ? "/usr/arm-linux-gnueabihf"
                                                        : "/usr/arm-linux-gnueabi";
    if (!paths_set_sysroot(&process->files->paths, sysroot, error))
        return NULL;
    g_autofree char *path = NULL;
    if (paths_resolve(&process->files->paths, NULL, name, 0, &path) == 0 &&
        g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return image_open(path, error);
    g_autofree char *printable = image_printable(name);
    fail(error,
         "%s is dynamically linked, and its loader %s is not in %s; give --sysroot the "
         "folder that holds the target's /lib",
         image_name(machine->image), printable, sysroot);
    return NULL;
}

static bool map_interpreter(Process *process, uint32_t *base, CodeAddress *entry, GError **error)
{
    g_autoptr(Image) interpreter = open_interpreter(process, error);
    if (!interpreter)
        return false;
    *base = process_find_room(process, image_end(interpreter));
    *entry = image_entry(interpreter) + *base;
    if (!*base)
        return fail(error, "the program leaves no room for its loader; link it statically");
    return map_image(process->memory, interpreter, *base, error);
}

static unsigned stack_rights(const Image *image)
{
    FOR_EACH (Elf32_Phdr, header, image_program_headers(image))
        if (header->p_type == PT_GNU_STACK && !(header->p_flags & PF_X))
            return PAGE_READ | PAGE_WRITE;
    return PAGE_ALL;
}

static uint32_t push(Memory *memory, uint32_t *sp, const void *bytes, size_t size)
{
    *sp -= size;
    memcpy(memory->bytes + *sp, bytes, size);
    return *sp;
}

static uint32_t push_string(Memory *memory, uint32_t *sp, const char *text)
{
    return push(memory, sp, text, strlen(text) + 1);
}

/* Adds argc, argv and an empty environment to `words`. */
static bool push_arguments(Process *process, uint32_t *sp, GArray *words, GError **error)
{
    const MachineOptions *options = &process->machine->options;
    APPEND(words, uint32_t, 1);
    APPEND(words, uint32_t, push_string(process->memory, sp, options->name));
    for (char *const *argument = options->arguments; argument && *argument; argument++) {
        if (STACK_TOP - *sp + strlen(*argument) + sizeof(uint32_t) * words->len >
            MAX_ARGUMENT_BYTES)
            return fail(error, "the arguments take more than 2 MB; pass them in a file");
        APPEND(words, uint32_t, push_string(process->memory, sp, *argument));
        ++*AT(words, uint32_t, 0);
    }
    g_array_set_size(words, words->len + 2);
    return true;
}

static bool build_stack(Process *process, uint32_t interpreter_base, GError **error)
{
    /* Halfwords, Thumb, long multiplies, VFPv3, DSP instructions and the TLS register. Without
     * NEON, glibc picks routines that the platform can run. */
    enum { CAPABILITIES = 1 << 1 | 1 << 2 | 1 << 4 | 1 << 6 | 1 << 7 | 1 << 13 | 1 << 15 };
    const Machine *machine = process->machine;
    Memory *memory = process->memory;
    uint32_t sp = STACK_TOP;
    g_autoptr(GArray) words = ARRAY_OF(uint32_t);
    if (!memory_map(memory, STACK_TOP - STACK_BYTES, STACK_BYTES, stack_rights(machine->image),
                    error) ||
        !push_arguments(process, &sp, words, error))
        return false;

    uint8_t seed[16];
    files_random(process->files, seed, sizeof seed);
    uint32_t seed_address = push(memory, &sp, seed, sizeof seed);
    const uint32_t auxiliary[][2] = {
        {AT_PHDR, image_program_headers_address(machine->image) + machine->bias},
        {AT_PHENT, sizeof(Elf32_Phdr)},
        {AT_PHNUM, image_program_headers(machine->image)->len},
        {AT_ENTRY, image_entry(machine->image) + machine->bias},
        {AT_BASE, interpreter_base},
        {AT_PAGESZ, LINUX_PAGE_BYTES},
        {AT_HWCAP, CAPABILITIES},
        {AT_CLKTCK, 100},
        {AT_RANDOM, seed_address},
        {AT_EXECFN, *AT(words, uint32_t, 1)},
        {AT_UID, USER_ID},
        {AT_EUID, USER_ID},
        {AT_GID, USER_ID},
        {AT_EGID, USER_ID},
        {AT_SECURE, 0},
        {AT_NULL, 0},
    };
    g_array_append_vals(words, auxiliary, 2 * G_N_ELEMENTS(auxiliary));
    size_t size = sizeof(uint32_t) * words->len;
    sp -= (sp - size) % 16;
    cpu_set(process->cpu, CPU_SP, push(memory, &sp, words->data, size));
    return true;
}

bool process_load(Process *process, GError **error)
{
    Machine *machine = process->machine;
    const Image *image = machine->image;
    if (machine->options.flash)
        return fail(error, "%s is a Linux program; run it without --flash", image_name(image));
    machine->bias = image_is_position_independent(image) ? PIE_BIAS : 0;
    process->heap_start = process->heap_end = image_end(image) + machine->bias;
    cpu_write(process->cpu, UC_ARM_REG_CPSR, CPSR_USER_MODE);

    CodeAddress entry = image_entry(image) + machine->bias;
    uint32_t interpreter_base = 0;
    if (!map_image(process->memory, image, machine->bias, error) ||
        (image_interpreter(image) && !map_interpreter(process, &interpreter_base, &entry, error)))
        return false;
    cpu_jump(process->cpu, entry);
    return map_helpers(process->memory, error) && build_stack(process, interpreter_base, error);
}
