/* What the compiler has made, kept on disk by the content of all that went into it.
 *
 * A recipe's key names a manifest, which lists the product and each file that the compiler read, with their hashes, and
 * the places where a new header would have been found first. Files only ever arrive by rename, so daemons may share
 * the folder.
 */
#pragma once
#include <time.h>

#include "compiler/fingerprint.h"
#include "compiler/recipe.h"

/* One product's dealings with the cache. */
struct ttg_cache {
    char folder[TTG_MODULE_PATH_BYTES - 2 * TTG_HASH_CHARS - 8];
    char key[TTG_HASH_CHARS + 1];
    char scratch[PATH_MAX]; /* this build's own folder, once it has one */
    const char *suffix;     /* of the product: ".so" or ".pch" */
    char product[TTG_MODULE_PATH_BYTES];
    char claim[TTG_MODULE_PATH_BYTES]; /* the file that it has locked, or empty */
    int claim_fd;
};

/* Fills a zeroed cache. Close it whatever the result. */
bool ttg_cache_open(struct ttg_task *task, struct ttg_cache *cache, const char *suffix);
void ttg_cache_close(struct ttg_cache *cache);

/* Gives a kernel that came as text a lasting file, for findings and debuggers to quote. */
bool ttg_cache_keep_text(struct ttg_task *task, struct ttg_cache *cache, char *path);

/* A compiler's answer to a probe. Reading sets the key, and returns text for the caller to free, or NULL. */
char *ttg_cache_read_note(struct ttg_cache *cache, const struct ttg_compiler *compiler, const char *probe);
bool ttg_cache_write_note(struct ttg_task *task, struct ttg_cache *cache, const char *note);

/* Sets the key. On a hit, also sets the product, the task's output (the compiler's warnings) and the files read. */
bool ttg_cache_find(struct ttg_task *task, struct ttg_cache *cache, const struct ttg_recipe *recipe,
                    struct ttg_strings *inputs);

/* After a miss. Waits while another makes the same, and keeps others waiting until the cache is closed. */
bool ttg_cache_claim(struct ttg_task *task, struct ttg_cache *cache);

/* Writes a file in the scratch folder, and gives its path. */
bool ttg_cache_write_scratch(struct ttg_task *task, struct ttg_cache *cache, const char *name, const char *text,
                             char *path);

/* Returns a time that is later than every change made to a file so far, and no later than any to come. */
struct timespec ttg_cache_start_time(void);

/* Moves the file `built` in as the product. If an input changed after `started`, it serves this program only. */
bool ttg_cache_store(struct ttg_task *task, struct ttg_cache *cache, const struct ttg_recipe *recipe, const char *built,
                     const struct ttg_strings *inputs, struct timespec started);
