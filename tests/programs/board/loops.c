/* Loops that give a cache something to get wrong. Without an argument all of them run; an argument
 * names a way to end badly. The addresses are those of the default platform, and under Linux the
 * program maps the same. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#define LOOP __attribute__((noipa))
#define RAM ((char *)0x20000000)
#define RAM_END ((char *)0x21000000)
#define ROM ((uint32_t *)0x08000000)

enum { WORDS = 48, RECORDS = 24 };

/* Seven bytes long, so that its members cross words and lines in every way. */
typedef struct __attribute__((packed)) {
    uint32_t word;
    uint8_t untouched;
    uint16_t half;
} Record;

LOOP void add(uint32_t *out, const uint32_t *in, uint32_t amount, int count)
{
    for (int i = 0; i < count; i++)
        out[i] = in[i] * 5 + amount;
}

LOOP void mix_records(Record *records, int count)
{
    for (int i = 0; i < count; i++) {
        uint32_t word = records[i].word;
        records[i].word = word + records[i].half;
        records[i].half = word >> 9;
    }
}

LOOP void tally(uint8_t *bins, const uint32_t *items, int count)
{
    for (int i = 0; i < count; i++)
        bins[items[i] >> 22]++;
}

/* No test at the entry can tell where these stores go. */
LOOP void scatter(Record *const *targets, int count)
{
    for (int i = 0; i < count; i++)
        targets[i]->word = i;
}

/* Its loads run ahead of the exit. */
LOOP const char *find(const char *text, char wanted)
{
    while (*text != wanted)
        text++;
    return text;
}

LOOP uint32_t wander(uint32_t state)
{
    while (state != 1)
        state += 2;
    return state;
}

static uint32_t words[WORDS + 1];
static uint32_t *const sums = (uint32_t *)0x20000fa4; /* across a page */
static Record records[RECORDS];
static uint8_t bins[1024];

static void show(const char *name, const void *bytes, size_t size)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < size; i++)
        hash = hash * 31 + ((const uint8_t *)bytes)[i];
    printf("%s %08lx\n", name, (unsigned long)hash);
}

static void end_badly(const char *how)
{
    if (strcmp(how, "load") == 0)
        find(RAM_END - 40, 'x');
    if (strcmp(how, "store") == 0)
        scatter((Record *[]){records, (Record *)ROM, records}, 3);
    if (strcmp(how, "straddle") == 0)
        scatter((Record *[]){records, (Record *)(RAM_END - 3), records}, 3);
    if (strcmp(how, "never") == 0)
        wander(0);
}

int main(int argc, char **argv)
{
#ifdef __linux__
    int fixed = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
    mmap(RAM, RAM_END - RAM, PROT_READ | PROT_WRITE, fixed, -1, 0);
    mmap(ROM, 4096, PROT_READ, fixed, -1, 0);
#endif
    if (argc > 1) {
        end_badly(argv[1]);
        return 1;
    }
    for (int i = 0; i <= WORDS; i++)
        words[i] = 0x7e7d7e7d + i * 0x9e3779b9; /* with the link's special bytes */
    memcpy(records, words, sizeof records);

    add(sums, words, 7, WORDS);
    add(words + 1, words, 9, WORDS);
    sums[3] = 0; /* which no cache may miss */
    add(words, sums, 11, WORDS / 2);
    add(sums + WORDS / 2, ROM, 13, 8);
    show("add", words, sizeof words);
    show("add", sums, WORDS * sizeof *sums);

    mix_records(records, RECORDS);
    show("records", records, sizeof records);
    tally(bins, words, WORDS);
    show("tally", bins, sizeof bins);

    RAM_END[-1] = 'x';
    printf("found at %d\n", RAM_END - find(RAM_END - 40, 'x'));
    return 0;
}
