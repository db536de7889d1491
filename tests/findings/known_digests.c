/* known_digests TREE...: prints plan/known_digests.h for those trees of tt-metal. */
#include <fnmatch.h>
#include <fts.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "plan/known.h"

enum { MOST_DIGESTS = 4096 };

static bool is_listed(const char *path)
{
    bool listed = false;
    for (const struct ttg_known_finding *known = ttg_known_findings; known->kernel; known++)
        listed |= fnmatch(known->kernel, path, 0) == 0;
    for (const char *const *helper = ttg_known_helpers; *helper; helper++)
        listed |= fnmatch(*helper, path, 0) == 0;
    return listed && !strstr(path, "/quasar/");
}

static int by_name(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

int main(int argc, char **argv)
{
    static uint64_t digests[MOST_DIGESTS];
    size_t count = 0;
    FTS *walk = argc > 1 ? fts_open(argv + 1, FTS_COMFOLLOW | FTS_PHYSICAL | FTS_NOCHDIR, by_name) : NULL;
    if (!walk)
        return 2;
    puts("/* The files of plan/known.c in the releases of ttnn. Generated: build/tests/findings/known_digests TREE... "
         "*/\n#pragma once\n#include <stdint.h>\n\nstatic const uint64_t ttg_known_digests[] = {");
    for (const FTSENT *entry; count < MOST_DIGESTS && (entry = fts_read(walk)) != NULL;) {
        if (entry->fts_info != FTS_F || !is_listed(entry->fts_path))
            continue;
        digests[count] = ttg_file_digest(entry->fts_path);
        size_t first = 0;
        while (digests[first] != digests[count])
            first++;
        if (first == count)
            printf("    0x%016" PRIX64 "U, /* %s */\n", digests[count++], entry->fts_name);
    }
    puts("};");
    fts_close(walk);
    return 0;
}
