/* Memory and files that last as long as a test. */
#include <errno.h>
#include <ftw.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/support.h"

struct deferred {
    void (*release)(void *);
    void *object;
    struct deferred *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct deferred *deferred;
static pid_t test_pid;

static void release_all(void)
{
    /* A child that a test forked must leave the test's things alone. */
    for (struct deferred *item; getpid() == test_pid && (item = deferred) != NULL; free(item)) {
        deferred = item->next;
        item->release(item->object);
    }
}

void *test_defer(void (*release)(void *), void *object)
{
    struct deferred *item = malloc(sizeof *item);
    if (!item || !object)
        abort();
    pthread_mutex_lock(&lock);
    if (test_pid == 0) {
        test_pid = getpid();
        atexit(release_all);
    }
    *item = (struct deferred){release, object, deferred};
    deferred = item;
    pthread_mutex_unlock(&lock);
    return object;
}

void *test_alloc(size_t size) { return test_defer(free, calloc(size + 1, 1)); }

char *test_format(const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    return test_defer(free, length < 0 ? NULL : text);
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *place)
{
    (void)info, (void)type, (void)place;
    remove(path);
    return 0;
}

static void remove_tree(void *path) { nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

const char *test_path(const char *name)
{
    /* Not under $TMPDIR, which may be too long for a socket's path. */
    static char folder[] = "/tmp/ttgrid-test-XXXXXX";
    static bool made;
    if (!made) {
        cr_assert_not_null(mkdtemp(folder), "cannot make a folder: %s", strerror(errno));
        test_defer(remove_tree, folder);
        made = true;
    }
    return test_format("%s/%s", folder, name);
}

const char *test_write_file(const char *name, const char *text)
{
    const char *path = test_path(name);
    FILE *file = fopen(path, "we");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s: %s", path, strerror(errno));
    return path;
}

char *test_read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "re");
    cr_assert_not_null(file, "cannot read %s: %s", path, strerror(errno));
    char *text, block[4096];
    size_t length;
    FILE *copy = open_memstream(&text, &length);
    cr_assert_not_null(copy);
    for (size_t count; (count = fread(block, 1, sizeof block, file)) > 0;)
        fwrite(block, 1, count, copy);
    fclose(file);
    fclose(copy);
    if (size)
        *size = length;
    return test_defer(free, text);
}

const char *test_build_path(const char *name) { return test_format("%s/%s", TEST_BUILD_DIR, name); }
const char *test_source_path(const char *name) { return test_format("%s/%s", TEST_SOURCE_DIR, name); }
