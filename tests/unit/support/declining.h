/* Offloads for testing the rewriter by itself: with no accelerator, each declines every entry. */
#pragma once

#include "translator/rewrite/rewrite.h"

GArray *offloads_new(void);

/* Adds one with the given body for its dependence test, and one exit, at its entry. */
Offload *offloads_add(GArray *offloads, CodeAddress entry, const char *test);
