#include "compiler/task.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "chip/array.h"

void ttg_strings_add(struct ttg_strings *list, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text;
    if (vasprintf(&text, format, values) < 0)
        text = NULL;
    va_end(values);
    size_t used = list->count > 0 ? list->count + 1 : 0;
    if (!text || !TTG_GROW(list->items, used, list->count + 2 - used)) {
        free(text);
        list->incomplete = true;
        return;
    }
    list->items[list->count++] = text;
    list->items[list->count] = NULL;
}

void ttg_strings_add_all(struct ttg_strings *list, const char *const *words)
{
    for (; *words; words++)
        ttg_strings_add(list, "%s", *words);
}

void ttg_strings_add_list(struct ttg_strings *list, const struct ttg_strings *more)
{
    for (size_t i = 0; i < more->count; i++)
        ttg_strings_add(list, "%s", more->items[i]);
    list->incomplete |= more->incomplete;
}

size_t ttg_strings_find(const struct ttg_strings *list, const char *text, size_t length)
{
    size_t index = 0;
    while (index < list->count && (strncmp(list->items[index], text, length) != 0 || list->items[index][length]))
        index++;
    return index;
}

void ttg_strings_add_folder_of(struct ttg_strings *list, const char *path)
{
    const char *slash = strrchr(path, '/');
    const size_t length = slash ? (size_t)(slash - path) : 0;
    if (length > 0 && ttg_strings_find(list, path, length) == list->count)
        ttg_strings_add(list, "%.*s", (int)length, path);
}

void ttg_strings_free(struct ttg_strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct ttg_strings){0};
}

void ttg_task_forget_output(struct ttg_task *task)
{
    free(task->output);
    task->output = NULL;
}

const char *ttg_define_of(const struct ttg_kernel_description *kernel, const char *name)
{
    for (size_t i = kernel->define_count; i-- > 0;)
        if (strcmp(kernel->defines[i].name, name) == 0)
            return kernel->defines[i].value;
    return NULL;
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
