#include "compiler/fingerprint.h"

#include <dirent.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "compiler/task.h"
#include "plan/file.h"
#include "proto/shared/futex.h"

/* Some file systems stamp a file only every two seconds, so a change to a newer one might not show in its status. */
enum { REMEMBERED = 1 << 14, SETTLED_S = 2, RECENT_S = 1 };

static const struct ttg_hash absent = {"--------------------------------"};

struct status {
    uint64_t device, inode, bytes;
    struct timespec changed;
};

static struct remembered {
    struct status status;
    struct ttg_hash hash;
} remembered[REMEMBERED];
static struct recent {
    XXH128_hash_t path;
    double taken;
    struct ttg_hash hash;
} recent[REMEMBERED];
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

struct ttg_hash ttg_fingerprint(const char *path)
{
    struct stat file;
    if (stat(path, &file) < 0)
        return absent;
    const struct status status = {file.st_dev, file.st_ino, (uint64_t)file.st_size, file.st_ctim};
    struct remembered *place = &remembered[XXH3_64bits(&status, sizeof status) % REMEMBERED];
    pthread_mutex_lock(&lock);
    struct remembered known = *place;
    pthread_mutex_unlock(&lock);
    if (memcmp(&known.status, &status, sizeof status) == 0)
        return known.hash;

    const bool settled = time(NULL) - status.changed.tv_sec > SETTLED_S;
    known = (struct remembered){status, S_ISDIR(file.st_mode) ? hash_folder(path) : hash_file(path)};
    if (settled && !ttg_is_absent(known.hash.text)) {
        pthread_mutex_lock(&lock);
        *place = known;
        pthread_mutex_unlock(&lock);
    }
    return known.hash;
}

struct ttg_hash ttg_recent_fingerprint(const char *path)
{
    const XXH128_hash_t key = XXH3_128bits(path, strlen(path));
    const double now = ttg_now_seconds();
    struct recent *place = &recent[key.low64 % REMEMBERED];
    pthread_mutex_lock(&lock);
    struct recent known = *place;
    pthread_mutex_unlock(&lock);
    if (XXH128_isEqual(known.path, key) && now - known.taken < RECENT_S)
        return known.hash;
    known = (struct recent){key, now, ttg_fingerprint(path)};
    pthread_mutex_lock(&lock);
    *place = known;
    pthread_mutex_unlock(&lock);
    return known.hash;
}
