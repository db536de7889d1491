#include "client/metal/run/litter.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/metal/run/paths.h"

enum { MAX_CARD_NUMBER = 255 };

/* UMD names a lock for the card's number, which for a simulator is whatever lay in its memory. */
static void remove_driver_locks(void)
{
    static const char prefix[] = "/dev/shm/TT_UMD_LOCK.ARC_MSG_";
    FILE *mappings = fopen("/proc/self/maps", "re");
    if (!mappings)
        return;
    for (char line[PATH_MAX]; fgets(line, sizeof line, mappings);) {
        line[strcspn(line, "\n")] = '\0';
        const char *path = strstr(line, prefix);
        if (path && strtoull(path + strlen(prefix), NULL, 10) > MAX_CARD_NUMBER)
            unlink(path);
    }
    fclose(mappings);
}

/* Open MPI's record of the process begins with the number of its job. */
static const uint32_t *mpi_job(void)
{
    void *metal = dlopen("libtt_metal.so", RTLD_LAZY | RTLD_NOLOAD);
    const uint32_t *job = metal ? dlsym(metal, "opal_process_info") : NULL;
    if (metal)
        dlclose(metal);
    return job;
}

/* Only the job's own two: another process may be about to make its folder in those above. */
static void remove_mpi_folders(void)
{
    const uint32_t *job = mpi_job();
    char pattern[PATH_MAX];
    glob_t found;
    if (!job)
        return;
    snprintf(pattern, sizeof pattern, "%s/ompi.*/jf.0/%u/0", getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir, *job);
    if (glob(pattern, 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (rmdir(found.gl_pathv[i]) == 0 && ttg_go_up(found.gl_pathv[i]))
            rmdir(found.gl_pathv[i]);
    globfree(&found);
}

void ttg_remove_host_litter(void)
{
    remove_driver_locks();
    remove_mpi_folders();
}
