/* Whole files and folders. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* Reads a file or a pipe, whose bytes the caller frees and which have a zero after their end. Returns 0 or -errno:
 * -EFBIG if it has more than limit bytes. */
int ttg_file_read(const char *path, uint64_t limit, char **bytes, size_t *size);

/* The same for what must be a regular file, so that nothing blocks on a pipe. Anything else is -EINVAL. */
int ttg_file_read_regular(const char *path, uint64_t limit, char **bytes, size_t *size);

/* Makes the folder, and those above it, where they are missing. Returns 0 or -errno, and then sets errno too. */
int ttg_folder_make(const char *path, unsigned mode);

/* Removes a file, or a folder and all below it, as far as it can and following no link. */
void ttg_folder_remove(const char *path);
