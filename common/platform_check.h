/* What a platform's values have to satisfy together. The reader checks each by itself. */
#pragma once

#include "common/platform.h"

bool platform_check(const Platform *platform, GError **error);
