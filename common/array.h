/* Typed access to a GArray. Pointers into an array last until it next grows. */
#pragma once

#include <glib.h>

#define ARRAY_OF(Type) g_array_new(FALSE, TRUE, sizeof(Type))
#define AT(array, Type, index) (&g_array_index(array, Type, index))
#define APPEND(array, Type, ...) g_array_append_vals(array, (Type[]){__VA_ARGS__}, 1)

/* For sorting numbers of any type: -1, 0 or 1. Their difference might not fit in an int. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments form a declaration. */
#define FOR_EACH(Type, item, array)                                                                \
    for (Type *item = (Type *)(void *)(array)->data;                                               \
         item && item < (Type *)(void *)(array)->data + (array)->len; item++)
/* NOLINTEND(bugprone-macro-parentheses) */
