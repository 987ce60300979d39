/* What the commands print for people. Control characters never reach the terminal, because names
 * in a program or a bundle are not ours. */
#pragma once

#include "common/json_text.h"
#include "common/numbers.h"

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

void terminal_print(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);
void terminal_print_heading(FILE *stream, const char *line);
void terminal_print_lines(FILE *stream, const GPtrArray *lines); /* char * */
void terminal_print_speedup(FILE *stream, uint64_t before, uint64_t after, const char *platform);

/* Prints "binhls: MESSAGE" on standard error. */
void terminal_complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The same for an error. Returns status. */
int terminal_error(int status, const GError *error);

/* Prints an object, which it takes, with "format": 1 as its first member. */
void terminal_print_json(FILE *stream, json_t *object);

/* To be called last. Complains and returns false if standard output has not taken everything. */
bool terminal_flush(void);

/* A line on standard error that the next one replaces. It shows only on a terminal. */
void terminal_progress(const char *format, ...) G_GNUC_PRINTF(1, 2);
void terminal_activity(const char *text); /* the same, as a callback */
void terminal_progress_clear(void);
void terminal_progress_disable(void);

/* Makes way for a simulated program's output, and shows no progress until its line has ended. */
void terminal_make_way(int descriptor, const char *bytes, size_t size);
