/* Room for the runtime on bare metal. Memory above a program's data belongs to its heap and its
 * stack, though no header says so, and is never taken on a guess. */
#pragma once

#include "translator/rewrite/rewrite.h"

typedef struct {
    uint32_t address;
    /* uint32_t: if the data takes the top of the stack, the words that hold the first sp. They
     * have to be set to `stack_top`. */
    GArray *stack_words;
    uint32_t stack_top;
} DataPlace;

bool placement_for_data(Code *code, const RewriteOptions *options, uint32_t bytes, DataPlace *place,
                        GError **error);

/* A new array of PlatformRange: where the code could go, best first. */
GArray *placement_for_code(const Image *image, const RewriteOptions *options, PlatformRange data,
                           GError **error);
