#include "compiler/fingerprint.h"

#include <dirent.h>
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "compiler/task.h"
#include "plan/file.h"
#include "proto/shared/futex.h"

/* Some file systems stamp a file only every two seconds, so a change to a newer one might not show in its status. */
enum { REMEMBERED = 1 << 14, WAYS = 8, SETTLED_S = 2 };

static const struct ttg_hash absent = {"--------------------------------"};

struct status {
    uint64_t device, inode, bytes;
    struct timespec changed;
};

static struct remembered {
    XXH128_hash_t path;
    double taken;
    struct status status; /* zeros unless it would show any later change */
    struct ttg_hash hash;
} remembered[REMEMBERED];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

struct ttg_hash ttg_hash_bytes(const void *data, size_t size)
{
    const XXH128_hash_t value = XXH3_128bits(data, size);
    struct ttg_hash hash;
    snprintf(hash.text, sizeof hash.text, "%016" PRIx64 "%016" PRIx64, value.high64, value.low64);
    return hash;
}

struct ttg_hash ttg_hash_more(struct ttg_hash hash, const char *text)
{
    const struct ttg_hash both[] = {hash, ttg_hash_bytes(text, strlen(text))};
    return ttg_hash_bytes(both, sizeof both);
}

static struct ttg_hash hash_file(const char *path)
{
    char *data;
    size_t size;
    if (ttg_file_read_regular(path, TTG_MAX_FILE_BYTES, &data, &size) < 0)
        return absent;
    const struct ttg_hash hash = ttg_hash_bytes(data, size);
    free(data);
    return hash;
}

/* What editors leave there does not count. */
static struct ttg_hash hash_folder(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return absent;
    uint64_t sum = 0;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        if (entry->d_name[0] != '.' && !strpbrk(entry->d_name, "~#"))
            sum += XXH3_64bits(entry->d_name, strlen(entry->d_name));
    closedir(folder);
    return ttg_hash_bytes(&sum, sizeof sum);
}

static void take_again(struct remembered *known, const char *path)
{
    struct stat file;
    const struct status before = known->status;
    known->taken = ttg_now_seconds();
    known->status = (struct status){0};
    if (stat(path, &file) < 0) {
        known->hash = absent;
        return;
    }
    const struct status status = {file.st_dev, file.st_ino, (uint64_t)file.st_size, file.st_ctim};
    const bool settled = time(NULL) - status.changed.tv_sec > SETTLED_S;
    if (memcmp(&before, &status, sizeof status) != 0)
        known->hash = S_ISDIR(file.st_mode) ? hash_folder(path) : hash_file(path);
    if (settled && !ttg_is_absent(known->hash.text))
        known->status = status;
}

/* The path's own place, or else the one of its set that has gone untouched for longest. */
static struct remembered *place_for(XXH128_hash_t path)
{
    struct remembered *set = &remembered[path.low64 % (REMEMBERED / WAYS) * WAYS], *oldest = set;
    for (struct remembered *place = set; place < set + WAYS; place++) {
        if (XXH128_isEqual(place->path, path))
            return place;
        oldest = place->taken < oldest->taken ? place : oldest;
    }
    return oldest;
}

struct ttg_hash ttg_fingerprint_since(const char *path, double since)
{
    const XXH128_hash_t key = XXH3_128bits(path, strlen(path));
    pthread_mutex_lock(&lock);
    const struct remembered *place = place_for(key);
    struct remembered known = XXH128_isEqual(place->path, key) ? *place : (struct remembered){.path = key};
    pthread_mutex_unlock(&lock);
    if (known.taken > since)
        return known.hash;
    take_again(&known, path);
    pthread_mutex_lock(&lock);
    *place_for(key) = known;
    pthread_mutex_unlock(&lock);
    return known.hash;
}

struct ttg_hash ttg_fingerprint(const char *path) { return ttg_fingerprint_since(path, INFINITY); }
