/* Columns for people. Cells are separated by tabs, and a heading that starts with '>' aligns its
 * column to the right. */
#pragma once

#include "cli/terminal.h"

typedef struct Table Table;

Table *table_new(const char *headings);
void table_add(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void table_print(const Table *table, FILE *stream);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

static inline double percent(uint64_t part, uint64_t whole)
{
    return 100.0 * (double)part / (double)MAX(whole, 1);
}
