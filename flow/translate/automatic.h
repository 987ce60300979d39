/* translate --auto: finds the hot code, builds what pays, and tries the result in Verilator. */
#pragma once

#include "flow/profiling.h"
#include "flow/translate/translate.h"

/* `common` has what all regions' requests share: the profile, and the cuts. */
bool automatic_translate(const Program *program, Code *code, const Profiled *profiled,
                         const RegionRequest *common, const TranslateOptions *options,
                         Translation *translation, GError **error);
