/* What the commands print for people. Control characters never reach the terminal, because names
 * in a program or a bundle are not ours. */
#pragma once

#include "common/numbers.h"

#include <glib.h>
#include <stdio.h>

void terminal_print(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints "binhls: MESSAGE" on standard error and returns status. */
int terminal_error(int status, const GError *error);

/* A line on standard error that the next one replaces. It shows only on a terminal. */
void terminal_progress(const char *format, ...) G_GNUC_PRINTF(1, 2);
void terminal_progress_clear(void);

/* Cells are separated by tabs. A heading that starts with '>' aligns its column to the right. */
typedef struct Table Table;

Table *table_new(const char *headings);
void table_add(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void table_print(const Table *table, FILE *stream);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)
