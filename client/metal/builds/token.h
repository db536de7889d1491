/* What the stand-in compiler leaves for the device library. In place of a kernel's code it emits a token: a magic, and
 * the name of the build's folder with a zero after it. The folder holds the record: the arguments that the compiler
 * was given, each with a zero after it. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define TTG_TOKEN_MAGIC "ttgrid:K"
#define TTG_FIRMWARE_MAGIC "ttgrid:F"
#define TTG_RECORD_NAME "ttgrid.record"
enum { TTG_MAGIC_BYTES = 8 };

/* Whether a write to L1 is that of a kernel's code. A token arrives in one write. */
static inline bool ttg_is_token(const void *bytes, size_t size)
{
    return size > TTG_MAGIC_BYTES && memcmp(bytes, TTG_TOKEN_MAGIC, TTG_MAGIC_BYTES) == 0;
}
