#include "client/metal/run/backlog.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/metal/run/paths.h"

enum ttgrid_status ttg_backlog_open(const char *folder, FILE **backlog)
{
    char path[PATH_MAX];
    const int fd = mkostemp(ttg_join(path, folder, "backlog-XXXXXX"), O_CLOEXEC);
    if (fd < 0)
        return ttg_fail_errno(errno, "write to", folder);
    unlink(path);
    if ((*backlog = fdopen(fd, "w+")))
        return TTGRID_OK;
    close(fd);
    return ttg_no_memory();
}

enum ttgrid_status ttg_backlog_rewind(FILE *backlog, const char *option)
{
    if (fseek(backlog, 0, SEEK_SET) == 0 && !ferror(backlog))
        return TTGRID_OK;
    return ttg_fail(TTGRID_UNAVAILABLE, "the cache had no room for %s; name another folder in XDG_CACHE_HOME", option);
}

bool ttg_backlog_copy(FILE *out, const void *backlog)
{
    FILE *in = *(FILE *const *)backlog;
    char bytes[1 << 16];
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, in)) > 0;)
        fwrite(bytes, 1, count, out);
    return !ferror(in);
}
