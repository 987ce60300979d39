/* What `binhls spm` says of its placement, and of how that compares with a cache. */
#pragma once

#include "flow/spm/spm.h"

#include <jansson.h>
#include <stdio.h>

void spm_summary_print(const SpmOutcome *outcome, const Platform *platform, FILE *report);
json_t *spm_summary_json(const SpmOutcome *outcome, const Platform *platform);
