#include "cases.h"

#include <stdio.h>
#include <string.h>

uint32_t arena[ARENA_WORDS];
static uint32_t checksum;

uint32_t random_word(void)
{
    static uint32_t state = 1;
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state;
}

void note(uint32_t value)
{
    checksum = (checksum ^ value) * 16777619 + (checksum >> 15);
}

void note_arena(void)
{
    for (int i = 0; i < ARENA_WORDS; i++) {
        note(arena[i]);
        arena[i] = random_word();
    }
}

int main(int argc, char **argv)
{
    for (const Case *each = cases; argc == 2 && each->name; each++) {
        if (strcmp(each->name, argv[1]) == 0) {
            note_arena();
            each->run();
            note_arena();
            printf("%s %08lx\n", each->name, (unsigned long)checksum);
            return 0;
        }
    }
    puts("no such case");
    return 1;
}
