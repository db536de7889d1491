#include "client/metal/run/litter.h"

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

/* Open MPI's is TMPDIR/ompi.HOST.USER/jf.0/JOB/RANK. Other processes share all but the last two parts. */
static void remove_mpi_folders(void)
{
    char folder[PATH_MAX];
    const char *named = getenv("OMPI_FILE_LOCATION");
    if (named && strstr(named, "/ompi.") && rmdir(ttg_absolute(folder, named)) == 0 && ttg_go_up(folder))
        rmdir(folder);
}

void ttg_remove_host_litter(void)
{
    remove_driver_locks();
    remove_mpi_folders();
}
