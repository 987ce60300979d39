/* translate --region: builds what the user names, whether or not it pays. */
#pragma once

#include "flow/translate/translate.h"

/* `common` has what all regions' requests share: the profile, and the cuts. */
bool named_translate(const Program *program, Code *code, const RegionRequest *common,
                     const TranslateOptions *options, Translation *translation, GError **error);
