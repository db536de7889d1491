/* Hashes of text and of files. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <time.h>

enum { TTG_HASH_CHARS = 32 };

struct ttg_hash {
    char text[TTG_HASH_CHARS + 1];
};

struct ttg_hash ttg_hash_bytes(const void *data, size_t size);
struct ttg_hash ttg_hash_more(struct ttg_hash hash, const char *text);

/* Of a file's contents, or of the names in a folder. The process reads neither again while its status is the same. */
struct ttg_hash ttg_fingerprint(const char *path);

/* The same, but any that was taken after that time of ttg_now_seconds will do. */
struct ttg_hash ttg_fingerprint_since(const char *path, double since);

/* Whether it is the fingerprint of what does not exist or cannot be read. */
static inline bool ttg_is_absent(const char *fingerprint) { return fingerprint[0] == '-'; }
