/* The text of --help. packaging/manual.awk and packaging/completion.bash read it, and rely on its
 * layout: a heading is a line that ends in a colon, and an item below it is indented by two spaces,
 * with two or more between its term and its text, and deeper where the text goes on. */
#pragma once

#include "cli/commands.h"
#include "cli/options.h"

#include <stdio.h>

void help_print_overview(FILE *stream);

/* `entries` are all of the command's options, the shared ones too. */
void help_print_command(const Command *command, const Syntax *syntax, const GOptionEntry *entries);
