/* The heap and mappings. A file's mapping is a private copy. */
#include "runtime/accelerator.h"
#include "sim/linux/process.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { MAP_IS_SHARED = 1, MAP_IS_FIXED = 0x10, MAP_IS_ANONYMOUS = 0x20, MAP_NO_REPLACE = 0x100000 };

uint32_t process_find_room(const Process *process, uint64_t size)
{
    uint32_t start = MAPPINGS_START;
    for (uint32_t page = start; page < MAPPINGS_END; page += LINUX_PAGE_BYTES) {
        if (memory_page(process->memory, page))
            start = page + LINUX_PAGE_BYTES;
        else if (page + LINUX_PAGE_BYTES - start >= size)
            return start;
    }
    return 0;
}

/* The simulator's limit ends the run. ENOMEM would let the program go on to a different result. */
static int64_t map(Process *process, uint32_t address, uint32_t size, unsigned rights)
{
    g_autoptr(GError) error = NULL;
    if (memory_map(process->memory, address, size, rights, &error))
        return address;
    machine_fail(process->machine, "%s", error->message);
    return -ENOMEM;
}

/* Any right implies reading, as it does with ARM's page tables. */
static unsigned rights_of(uint32_t protection)
{
    return protection & PAGE_ALL ? (protection & PAGE_ALL) | PAGE_READ : 0;
}

static bool is_user_range(uint32_t address, uint64_t size)
{
    return address % LINUX_PAGE_BYTES == 0 && address + size <= STACK_TOP;
}

static int64_t sys_brk(Process *process, const uint32_t *argument)
{
    uint64_t old_top = page_ceiling(process->heap_end);
    uint64_t new_top = page_ceiling(argument[0]);
    if (argument[0] < process->heap_start || new_top > MAPPINGS_END)
        return process->heap_end;
    if (new_top < old_top)
        memory_unmap(process->memory, new_top, old_top - new_top);
    else if (!memory_is_free(process->memory, old_top, new_top - old_top) ||
             map(process, old_top, new_top - old_top, PAGE_READ | PAGE_WRITE) < 0)
        return process->heap_end;
    process->heap_end = argument[0];
    return process->heap_end;
}

G_STATIC_ASSERT(SPM_REGISTER_BYTES == ACCELERATOR_WINDOW_BYTES);

static bool is_device(const File *file)
{
    return file && (file->kind == FILE_ACCELERATOR || file->kind == FILE_SCRATCHPAD);
}

static int check_source(const File *file, uint64_t size, const uint32_t *argument)
{
    bool writes_through = argument[3] & MAP_IS_SHARED && argument[2] & PAGE_WRITE;
    if (!file)
        return -EBADF;
    if (is_device(file))
        return size == ACCELERATOR_WINDOW_BYTES && argument[5] == 0 ? 0 : -EINVAL;
    return file->kind == FILE_ZERO || (file->kind == FILE_ON_DISK && !writes_through) ? 0 : -ENODEV;
}

static int64_t choose_place(Process *process, uint32_t hint, uint64_t size, uint32_t flags)
{
    bool usable = hint && is_user_range(hint, size);
    if (usable && (flags & MAP_IS_FIXED || memory_is_free(process->memory, hint, size)))
        return hint;
    if (flags & (MAP_IS_FIXED | MAP_NO_REPLACE))
        return usable ? -EEXIST : -EINVAL;
    uint32_t room = process_find_room(process, size);
    return room ? (int64_t)room : -ENOMEM;
}

static int64_t sys_mmap2(Process *process, const uint32_t *argument)
{
    uint64_t size = page_ceiling(argument[1]);
    bool anonymous = argument[3] & MAP_IS_ANONYMOUS;
    const File *file = anonymous ? NULL : files_get(process->files, (int)argument[4]);
    int problem = !size ? -EINVAL : anonymous ? 0 : check_source(file, size, argument);
    int64_t address = problem ? problem : choose_place(process, argument[0], size, argument[3]);
    if (address < 0)
        return address;

    if (file && file->kind == FILE_SCRATCHPAD)
        process->controller = address;
    memory_unmap(process->memory, address, size);
    if (map(process, address, size, is_device(file) ? PAGE_DEVICE : rights_of(argument[2])) < 0)
        return -ENOMEM;
    if (file && file->kind == FILE_ON_DISK &&
        pread(file->host, process->memory->bytes + address, size,
              (off_t)argument[5] * LINUX_PAGE_BYTES) < 0) {
        memory_unmap(process->memory, address, size);
        return -EACCES;
    }
    return address;
}

static int64_t sys_munmap(Process *process, const uint32_t *argument)
{
    uint64_t size = page_ceiling(argument[1]);
    if (!size || !is_user_range(argument[0], size))
        return -EINVAL;
    memory_unmap(process->memory, argument[0], size);
    return 0;
}

static int check_mapped(const Process *process, uint32_t address, uint64_t size)
{
    if (!is_user_range(address, size))
        return -EINVAL;
    for (uint64_t page = address; page < address + size; page += LINUX_PAGE_BYTES)
        if ((memory_page(process->memory, page) & (PAGE_MAPPED | PAGE_DEVICE)) != PAGE_MAPPED)
            return -ENOMEM;
    return 0;
}

static int64_t sys_mprotect(Process *process, const uint32_t *argument)
{
    uint64_t size = page_ceiling(argument[1]);
    int problem = check_mapped(process, argument[0], size);
    if (!problem)
        map(process, argument[0], size, rights_of(argument[2]));
    return problem;
}

static int64_t sys_mremap(Process *process, const uint32_t *argument)
{
    enum { MAY_MOVE = 1 };
    Memory *memory = process->memory;
    uint32_t old = argument[0];
    uint64_t old_size = page_ceiling(argument[1]);
    uint64_t size = page_ceiling(argument[2]);
    if (!size || !old_size || argument[3] & ~MAY_MOVE || check_mapped(process, old, old_size))
        return -EINVAL;
    if (size <= old_size) {
        memory_unmap(memory, old + size, old_size - size);
        return old;
    }

    unsigned rights = memory_page(memory, old) & PAGE_ALL;
    if (is_user_range(old, size) && memory_is_free(memory, old + old_size, size - old_size))
        return map(process, old, size, rights);
    uint32_t room = argument[3] & MAY_MOVE ? process_find_room(process, size) : 0;
    if (!room)
        return -ENOMEM;
    memcpy(memory->bytes + room, memory->bytes + old, old_size);
    memory_unmap(memory, old, old_size);
    return map(process, room, size, rights);
}

static int64_t sys_madvise(Process *process, const uint32_t *argument)
{
    enum { DONT_NEED = 4 };
    uint64_t size = page_ceiling(argument[1]);
    int problem = check_mapped(process, argument[0], size);
    void *discarded = !problem && argument[2] == DONT_NEED
                          ? memory_writable(process->memory, argument[0], size)
                          : NULL;
    if (discarded)
        memset(discarded, 0, size);
    return problem;
}

const SystemCallEntry memory_calls[] = {
    {45, sys_brk},
    {91, sys_munmap},
    {125, sys_mprotect},
    {163, sys_mremap},
    {192, sys_mmap2},
    {220, sys_madvise},
    {0},
};
