/* Arrays that are sorted by an address, or by any other uint32_t. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* For elements that are a uint32_t, or begin with one. */
int addresses_compare(const void *a, const void *b);

/* Sorts an array of uint32_t and drops duplicates. */
void addresses_sort(GArray *addresses);

/* How many elements have a key, the uint32_t at key_offset, of at most `address`. */
unsigned addresses_rank(const GArray *array, size_t key_offset, uint32_t address);
