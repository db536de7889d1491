#include "compiler/task.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void ttg_strings_add(struct ttg_strings *list, const char *format, ...)
{
    char **items = realloc(list->items, (list->count + 2) * sizeof *items);
    if (!items) {
        list->incomplete = true;
        return;
    }
    list->items = items;
    va_list values;
    va_start(values, format);
    if (vasprintf(&items[list->count], format, values) < 0)
        list->incomplete = true;
    else
        list->count++;
    va_end(values);
    items[list->count] = NULL;
}

void ttg_strings_add_folder_of(struct ttg_strings *list, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash || slash == path)
        return;
    size_t length = (size_t)(slash - path);
    for (size_t i = 0; i < list->count; i++)
        if (strlen(list->items[i]) == length && memcmp(list->items[i], path, length) == 0)
            return;
    ttg_strings_add(list, "%.*s", (int)length, path);
}

void ttg_strings_free(struct ttg_strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct ttg_strings){0};
}

void ttg_path(char *path, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (vsnprintf(path, PATH_MAX, format, values) >= PATH_MAX)
        path[0] = '\0';
    va_end(values);
}

const char *ttg_path_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    while (length > 0 && folder[length - 1] == '/')
        length--;
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

static char *read_regular(int fd, size_t *size)
{
    struct stat status;
    if (fstat(fd, &status) < 0)
        return NULL;
    if (!S_ISREG(status.st_mode)) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
        return NULL;
    }
    size_t capacity = (size_t)status.st_size, filled = 0;
    char *data = malloc(capacity + 1);
    if (!data)
        return NULL;
    while (filled < capacity) {
        ssize_t got = read(fd, data + filled, capacity - filled);
        if (got == 0)
            break;
        if (got < 0) {
            free(data);
            return NULL;
        }
        filled += (size_t)got;
    }
    data[filled] = '\0';
    if (size)
        *size = filled;
    return data;
}

char *ttg_read_whole(const char *path, size_t *size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* opening a FIFO would otherwise block */
    if (fd < 0)
        return NULL;
    char *data = read_regular(fd, size);
    int cause = errno;
    close(fd);
    errno = cause;
    return data;
}

bool ttg_write_whole(const char *path, const char *data, size_t size)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    bool written = fwrite(data, 1, size, file) == size;
    return fclose(file) == 0 && written;
}
