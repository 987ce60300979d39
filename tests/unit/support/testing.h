/* cmocka with the headers that it needs, and the assertions that it lacks. */
#pragma once

#include "common/error.h" /* before cmocka makes a macro of fail() */

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

void assert_no_error(const GError *error);
void assert_contains(const char *text, const char *part);
