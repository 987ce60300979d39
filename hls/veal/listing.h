/* A loop table as the user reads it, in table.txt. */
#pragma once

#include <glib.h>

char *listing_of_table(const GByteArray *table);
