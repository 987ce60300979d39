#include "sim/memory.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The extra page lets an instruction or a word be read at the very top. */
#define RESERVED_BYTES (MEMORY_BYTES + PAGE_BYTES)

bool memory_init(Memory *memory, GError **error)
{
    void *bytes = mmap(NULL, RESERVED_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (bytes == MAP_FAILED)
        return fail(error, "cannot reserve 4 GB of address space for the simulated program; "
                           "raise `ulimit -v`");
    *memory = (Memory){.bytes = bytes, .pages = g_malloc0(PAGE_COUNT)};
    return true;
}

void memory_clear(Memory *memory)
{
    if (memory->bytes)
        munmap(memory->bytes, RESERVED_BYTES);
    g_free(memory->pages);
}

static void announce_change(Memory *memory, uint32_t address, uint64_t size)
{
    uint64_t end = address + size;
    for (uint64_t start = address; start < end;) {
        uint64_t next = MIN(end, (start | (PAGE_BYTES - 1)) + 1);
        if (memory_page(memory, start) & PAGE_DECODED)
            memory->code_changed(memory->code_data, start, next - start);
        start = next;
    }
}

static bool takes_memory(unsigned page)
{
    return (page & (PAGE_MAPPED | PAGE_DEVICE)) == PAGE_MAPPED;
}

static void set_pages(Memory *memory, uint32_t address, uint32_t size, unsigned value)
{
    announce_change(memory, address, size);
    uint8_t *pages = memory->pages + (address >> PAGE_SHIFT);
    for (uint32_t i = 0; i < size >> PAGE_SHIFT; i++) {
        memory->mapped_bytes +=
            (int64_t)PAGE_BYTES * (takes_memory(value) - takes_memory(pages[i]));
        pages[i] = value;
    }
}

bool memory_map(Memory *memory, uint32_t address, uint32_t size, unsigned rights, GError **error)
{
    set_pages(memory, address, size, rights | PAGE_MAPPED);
    return memory->mapped_bytes <= MAX_MAPPED_BYTES ||
           fail(error,
                "the program needs more than %d MB of simulated memory, which is the limit; "
                "give it a smaller input, or a smaller memory.ram",
                MAX_MAPPED_BYTES >> 20);
}

void memory_unmap(Memory *memory, uint32_t address, uint32_t size)
{
    set_pages(memory, address, size, 0);
    /* Only whole host pages can be handed back. */
    size_t host_page = (size_t)sysconf(_SC_PAGESIZE);
    if ((address | size) % host_page || madvise(memory->bytes + address, size, MADV_DONTNEED) != 0)
        memset(memory->bytes + address, 0, size);
}

bool memory_is_free(const Memory *memory, uint32_t address, uint32_t size)
{
    uint64_t end = (uint64_t)address + size;
    for (uint64_t page = address; page < end; page += PAGE_BYTES)
        if (page >= MEMORY_BYTES || memory_page(memory, page))
            return false;
    return true;
}

bool memory_allows(const Memory *memory, uint32_t address, uint64_t size, unsigned rights)
{
    if (size > MEMORY_BYTES - address)
        return false;
    for (uint64_t at = address; at < address + size; at = (at | (PAGE_BYTES - 1)) + 1)
        if ((memory_page(memory, at) & rights) != rights)
            return false;
    return true;
}

const void *memory_readable(const Memory *memory, uint32_t address, uint64_t size)
{
    return memory_allows(memory, address, size, PAGE_READ) ? memory->bytes + address : NULL;
}

void *memory_writable(Memory *memory, uint32_t address, uint64_t size)
{
    if (G_LIKELY(address % PAGE_BYTES + size <= PAGE_BYTES &&
                 (memory_page(memory, address) & (PAGE_WRITE | PAGE_DECODED)) == PAGE_WRITE))
        return memory->bytes + address;
    if (!memory_allows(memory, address, size, PAGE_WRITE))
        return NULL;
    announce_change(memory, address, size);
    return memory->bytes + address;
}

const char *memory_string(const Memory *memory, uint32_t address)
{
    for (uint64_t at = address; at < MEMORY_BYTES && memory_page(memory, at) & PAGE_READ; at++)
        if (!memory->bytes[at])
            return (const char *)memory->bytes + address;
    return NULL;
}

bool memory_get(const Memory *memory, uint32_t address, void *buffer, uint64_t size)
{
    const void *source = memory_readable(memory, address, size);
    if (source)
        memcpy(buffer, source, size);
    return source;
}

bool memory_put(Memory *memory, uint32_t address, const void *buffer, uint64_t size)
{
    void *destination = memory_writable(memory, address, size);
    if (destination)
        memcpy(destination, buffer, size);
    return destination;
}
