#include "common/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

char *draft_place(const char *folder)
{
    char *place = realpath(folder, NULL);
    return place ? place : g_canonicalize_filename(folder, NULL);
}

bool draft_place_is_vacant(const char *folder)
{
    g_autofree char *place = draft_place(folder);
    g_autoptr(GDir) children = g_dir_open(place, 0, NULL);
    struct stat status;
    return children ? !g_dir_read_name(children) : lstat(place, &status) != 0;
}

bool draft_check_place(const char *folder, GError **error)
{
    g_autofree char *place = draft_place(folder);
    g_autofree char *parent = g_path_get_dirname(place);
    if (access(parent, W_OK) != 0)
        return fail(error, "cannot write %s: %s; choose another place with -o", folder,
                    g_strerror(errno));
    /* The user's shell would stay behind in the folder that was replaced, and see nothing. */
    g_autofree char *working = draft_place(".");
    if (g_str_equal(place, working) && draft_place_is_vacant(place))
        return fail(error, "%s is the working directory; name a folder in it with -o", folder);
    return true;
}

Draft *draft_new(const char *folder, GError **error)
{
    g_autofree char *place = draft_place(folder);
    g_autofree char *parent = g_path_get_dirname(place);
    Scratch *scratch = scratch_new(parent, error);
    if (!scratch)
        return NULL;
    /* The scratch folder is private, but one inside it gets the user's usual permissions. */
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){{.path = g_build_filename(scratch->path, "new", NULL)},
                     scratch,
                     folder,
                     g_steal_pointer(&place)};
    return draft;
}

bool draft_publish(const Draft *draft, bool replaces, GError **error)
{
    unsigned flags = replaces && !draft_place_is_vacant(draft->place) ? RENAME_EXCHANGE : 0;
    return renameat2(AT_FDCWD, draft->files.path, AT_FDCWD, draft->place, flags) == 0 ||
           fail(error, "cannot write %s: %s; remove it, or choose another name with -o",
                draft->folder, g_strerror(errno));
}

void draft_free(Draft *draft)
{
    scratch_free(draft->scratch);
    g_free(draft->files.path);
    g_free(draft->place);
    g_free(draft);
}
