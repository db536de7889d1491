#include "compiler/lacks.h"

#include <fts.h>
#include <limits.h>
#include <string.h>

/* How clang or g++ begins to name such a thing, and what it is. */
static const struct {
    const char *sign, *lack;
} signs[] = {
    {"or later for raw", "raw Tensix instructions"},
    {"'TTI_", "raw Tensix instructions"},
    {"'llk_", "calls below the compute API (llk_*)"},
    {"'_llk_", "calls below the compute API (llk_*)"},
};

#define NEEDS_TREE "which ttgrid takes only from a tt-metal tree of 0.77 or later (TT_METAL_HOME)"

static bool has_platform_header(const char *home, const char *name)
{
    char hardware[PATH_MAX], llk[PATH_MAX];
    ttg_path(hardware, "%s/tt_metal/hw", home);
    ttg_path(llk, "%s/tt_metal/tt-llk", home);
    FTS *walk = fts_open((char *const[]){hardware, llk, NULL}, FTS_COMFOLLOW | FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    const size_t length = strlen(name);
    bool found = false;
    for (const FTSENT *entry; walk && !found && (entry = fts_read(walk)) != NULL;) {
        const char *end = entry->fts_path + entry->fts_pathlen;
        found = entry->fts_pathlen > length && end[-1 - (long)length] == '/' && strcmp(end - length, name) == 0;
    }
    if (walk)
        fts_close(walk);
    return found;
}

static bool names_platform_header(const struct ttg_task *task, const char *error, char name[NAME_MAX + 1])
{
    const char *home = task->build->options.tt_metal_home;
    const bool missing = strstr(error, "' file not found") || strstr(error, ": No such file");
    return home[0] && missing && sscanf(error + (*error == '\''), "%255[^':]", name) == 1 &&
           has_platform_header(home, name);
}

/* Later errors may only follow from the first, so that decides. */
bool ttg_blame_lack(struct ttg_task *task, const struct ttg_compiler *compiler)
{
    static const char marker[] = " error: ";
    char *first = task->output ? strstr(task->output, marker) : NULL;
    if (!first)
        return false;
    first += strlen(marker);
    char error[512], header[NAME_MAX + 1];
    snprintf(error, sizeof error, "%.*s", (int)strcspn(first, "\n"), first);
    const char *lack = NULL;
    for (size_t i = 0; !task->tree && !lack && i < sizeof signs / sizeof *signs; i++)
        lack = strstr(error, signs[i].sign) ? signs[i].lack : NULL;

    if (!task->tree && names_platform_header(task, error, header))
        ttg_refuse(&task->failure, TTG_COMPILE_ERROR, "%s includes %s, a platform header, " NEEDS_TREE, task->name,
                   header);
    else if (lack)
        ttg_refuse(&task->failure, TTG_COMPILE_ERROR, "%s uses %s, " NEEDS_TREE, task->name, lack);
    else if (task->kernel->stock && compiler->complete)
        ttg_refuse(&task->failure, TTG_COMPILE_ERROR,
                   "ttgrid cannot build ttnn's own kernel %s, which uses something that ttgrid lacks: %s", task->name,
                   error);
    else
        return false;
    const char *second = strstr(first, marker);
    char *line = second ? memrchr(first, '\n', (size_t)(second - first)) : NULL;
    if (line)
        line[1] = '\0';
    return true;
}
