/* A program from tests/programs/code, compiled and discovered. */
#pragma once

#include "translator/analysis/code.h"

typedef struct {
    Image *labelled; /* with its symbols, whether or not `image` has them */
    Image *image;
    Code *code;
} Sample;

/* `command` is the compiler with its options and sources; it must succeed. */
Sample *sample_new(const char *command, bool stripped);
void sample_free(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_free)

/* The address of a symbol, with the Thumb bit if it labels Thumb code. */
CodeAddress sample_label(const Sample *sample, const char *name);

/* Fixtures whose state is the Sample of shapes.S. */
int sample_set_up_shapes(void **state);
int sample_set_up_stripped_shapes(void **state);
int sample_tear_down(void **state);
