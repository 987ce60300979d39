/* Where exploration starts. */
#pragma once

#include "translator/analysis/discovery/map.h"

/* Explores all the code of the image, from the best evidence to the weakest. */
void seeds_explore(Code *code, const Profile *profile);
