#include "common/numbers.h"

#include <glib.h>

const char *number_grouped(uint64_t number, char buffer[NUMBER_TEXT_BYTES])
{
    char *start = buffer + NUMBER_TEXT_BYTES - 1;
    *start = '\0';
    unsigned digits = 0;
    do {
        if (digits > 0 && digits % 3 == 0)
            *--start = ',';
        *--start = (char)('0' + number % 10);
        digits++;
        number /= 10;
    } while (number);
    return start;
}

const char *number_counted(uint64_t number, const char *noun, char buffer[NUMBER_TEXT_BYTES])
{
    g_snprintf(buffer, NUMBER_TEXT_BYTES, "%s %s%s", GROUPED(number), noun, number == 1 ? "" : "s");
    return buffer;
}
