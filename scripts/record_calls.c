/* scripts/untested-names links this into kernels. Beside the module it keeps MODULE.calls, which has a byte for each
 * byte of code: 1 where a function starts that was entered. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

__attribute__((visibility("hidden"))) extern const char module_start[] __asm__("__ehdr_start");
__attribute__((visibility("hidden"))) extern const char code_end[] __asm__("_DYNAMIC"); /* the first data */

void record_entry(const void *function, const void *caller) __asm__("__cyg_profile_func_enter");
void record_exit(const void *function, const void *caller) __asm__("__cyg_profile_func_exit");

static uint8_t *map_record(size_t bytes)
{
    Dl_info module;
    char path[PATH_MAX];
    if (!dladdr(module_start, &module))
        abort();
    snprintf(path, sizeof path, "%s.calls", module.dli_fname);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0 || ftruncate(fd, (off_t)bytes) < 0)
        abort();
    uint8_t *record = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (record == MAP_FAILED)
        abort();
    close(fd);
    return record;
}

void record_entry(const void *function, const void *caller)
{
    (void)caller;
    static _Thread_local uint8_t *record; /* a plain global would be reset at each launch */
    size_t bytes = (uintptr_t)code_end - (uintptr_t)module_start;
    size_t offset = (uintptr_t)function - (uintptr_t)module_start;
    if (!record)
        record = map_record(bytes);
    if (offset < bytes)
        record[offset] = 1;
}

void record_exit(const void *function, const void *caller) { (void)function, (void)caller; }
