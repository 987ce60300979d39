#include "common/addresses.h"

#include "common/array.h"

int addresses_compare(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

void addresses_sort(GArray *addresses)
{
    g_array_sort(addresses, addresses_compare);
    unsigned kept = 0;
    FOR_EACH (uint32_t, address, addresses)
        if (kept == 0 || *address != *AT(addresses, uint32_t, kept - 1))
            *AT(addresses, uint32_t, kept++) = *address;
    g_array_set_size(addresses, kept);
}

unsigned addresses_rank(const GArray *array, size_t key_offset, uint32_t address)
{
    size_t stride = g_array_get_element_size((GArray *)array);
    unsigned low = 0;
    unsigned high = array->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (*(const uint32_t *)(void *)(array->data + middle * stride + key_offset) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
