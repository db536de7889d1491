#include "client/metal/builds/stock.h"

#include <libgen.h>
#include <limits.h>
#include <nettle/base64.h>
#include <nettle/sha2.h>
#include <search.h>
#include <stdio.h>
#include <unistd.h>

#include "chip/array.h"
#include "plan/file.h"

enum { MAX_FILE_BYTES = 64 << 20, DIGEST_CHARS = 43 };

/* A path as some #include spells it. The first member is the key of the tree. */
struct file {
    char *path;
    enum { MISSING, UNCHANGED, EDITED, FOREIGN } state;
    struct file *real; /* the same file, by the name that has no link or ".." among its folders */
    char **includes;   /* each with its opening quote or bracket */
    size_t include_count;
    unsigned last_walk;
    bool settled[TTG_PROCESSORS]; /* a platform header that was stock, with all that it includes, for that processor */
};

struct ttg_wheel {
    char *listing; /* lines of "PATH,sha256=DIGEST,BYTES" */
    char **lines;  /* in order */
    size_t line_count;
    char site[PATH_MAX]; /* where those paths start */
    void *files;
    unsigned walks;
};

struct walk {
    struct ttg_wheel *wheel;
    const struct ttg_build_record *record;
    struct file **met;
    size_t met_count;
    bool incomplete;
};

/* Of two lines, or of a line and a path. */
static int compare_lines(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

static bool index_listing(struct ttg_wheel *wheel)
{
    char *rest = wheel->listing;
    for (char *line; (line = strsep(&rest, "\n")) != NULL;) {
        char *digest = strstr(line, ",sha256=");
        if (!digest)
            continue;
        *digest = '\0';
        if (!TTG_GROW(wheel->lines, wheel->line_count, 1))
            return false;
        wheel->lines[wheel->line_count++] = line;
    }
    if (wheel->lines)
        qsort(wheel->lines, wheel->line_count, sizeof *wheel->lines, compare_lines);
    return true;
}

static bool find_folder(const char *path, char *real)
{
    char copy[PATH_MAX];
    return snprintf(copy, sizeof copy, "%s", path) < PATH_MAX && realpath(dirname(copy), real);
}

struct ttg_wheel *ttg_wheel_open(const char *listing)
{
    struct ttg_wheel *wheel = calloc(1, sizeof *wheel);
    char information[PATH_MAX];
    if (!wheel || !listing || !find_folder(listing, information) || !find_folder(information, wheel->site) ||
        ttg_file_read_regular(listing, MAX_FILE_BYTES, &wheel->listing, &(size_t){0}) < 0 || index_listing(wheel))
        return wheel;
    ttg_wheel_close(wheel);
    return NULL;
}

static void free_file(void *item)
{
    struct file *file = item;
    for (size_t i = 0; i < file->include_count; i++)
        free(file->includes[i]);
    free(file->includes);
    free(file->path);
    free(file);
}

void ttg_wheel_close(struct ttg_wheel *wheel)
{
    if (!wheel)
        return;
    tdestroy(wheel->files, free_file);
    free(wheel->lines);
    free(wheel->listing);
    free(wheel);
}

static void judge(const struct ttg_wheel *wheel, struct file *file, const char *bytes, size_t size)
{
    const size_t root = strlen(wheel->site);
    const bool within = strncmp(file->path, wheel->site, root) == 0 && file->path[root] == '/';
    const char *name = within ? file->path + root + 1 : NULL;
    char **line = name ? bsearch(&name, wheel->lines, wheel->line_count, sizeof name, compare_lines) : NULL;
    file->state = FOREIGN;
    if (!line)
        return;
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&hash);
    sha256_update(&hash, size, (const uint8_t *)bytes);
    sha256_digest(&hash, sizeof digest, digest);
    struct base64_encode_ctx encoder;
    char text[BASE64_ENCODE_RAW_LENGTH(SHA256_DIGEST_SIZE)];
    base64url_encode_init(&encoder);
    base64_encode_final(&encoder, text + base64_encode_update(&encoder, text, sizeof digest, digest));
    file->state = strncmp(*line + strlen(*line) + strlen(",sha256="), text, DIGEST_CHARS) == 0 ? UNCHANGED : EDITED;
}

static bool list_includes(struct file *file, const char *text)
{
    for (const char *at = text; (at = strchr(at, '#')) != NULL;) {
        at += 1 + strspn(at + 1, " \t");
        if (strncmp(at, "include", 7) != 0)
            continue;
        at += 7 + strspn(at + 7, " \t");
        if (*at != '"' && *at != '<')
            continue;
        char *spelling =
            TTG_GROW(file->includes, file->include_count, 1) ? strndup(at, 1 + strcspn(at + 1, "\">\n")) : NULL;
        if (!spelling)
            return false;
        file->includes[file->include_count++] = spelling;
    }
    return true;
}

static void examine(struct walk *walk, struct file *file)
{
    char *bytes;
    size_t size;
    if (ttg_file_read_regular(file->path, MAX_FILE_BYTES, &bytes, &size) < 0)
        return;
    judge(walk->wheel, file, bytes, size);
    if (!list_includes(file, bytes))
        file->state = FOREIGN;
    free(bytes);
}

/* Sets *is_new if the path had no entry yet. */
static struct file *entry_of(struct walk *walk, const char *path, bool *is_new)
{
    struct file **known = tfind(&path, &walk->wheel->files, compare_lines);
    *is_new = !known;
    if (known)
        return *known;
    struct file *file = calloc(1, sizeof *file);
    if (file && (file->path = strdup(path)) && tsearch(file, &walk->wheel->files, compare_lines))
        return file;
    if (file)
        free_file(file);
    walk->incomplete = true;
    return NULL;
}

/* An installer may link each file from a store, so only the folders of a path are resolved. */
static struct file *find_file(struct walk *walk, const char *path)
{
    bool is_new;
    struct file *spelled = entry_of(walk, path, &is_new);
    char folder[PATH_MAX], real[2 * PATH_MAX];
    if (spelled && is_new && access(path, F_OK) == 0 && find_folder(path, folder)) {
        const char *slash = strrchr(path, '/');
        snprintf(real, sizeof real, "%s/%s", folder, slash ? slash + 1 : path);
        struct file *file = spelled->real = entry_of(walk, real, &is_new);
        if (file && (is_new || file == spelled))
            examine(walk, file->real = file);
    }
    return spelled && spelled->real && spelled->real->state != MISSING ? spelled->real : NULL;
}

static struct file *find_in(struct walk *walk, const char *folder, size_t length, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%.*s/%s", (int)length, folder, name) < PATH_MAX ? find_file(walk, path) : NULL;
}

/* What is found nowhere is the compiler's own, or is not really included. */
static struct file *resolve(struct walk *walk, const struct file *from, const char *spelling)
{
    const char *name = spelling + 1;
    if (name[0] == '/')
        return find_file(walk, name);
    struct file *file =
        spelling[0] == '"' ? find_in(walk, from->path, (size_t)(strrchr(from->path, '/') - from->path), name) : NULL;
    for (size_t i = 0; !file && i < walk->record->folder_count; i++)
        file = find_in(walk, walk->record->folders[i], strlen(walk->record->folders[i]), name);
    return file;
}

static void meet(struct walk *walk, struct file *file)
{
    if (!file || file->settled[walk->record->processor] || file->last_walk == walk->wheel->walks)
        return;
    file->last_walk = walk->wheel->walks;
    if (TTG_GROW(walk->met, walk->met_count, 1))
        walk->met[walk->met_count++] = file;
    else
        walk->incomplete = true;
}

/* A kernel also has what the firmware and its generated headers include. */
static void meet_implied(struct walk *walk)
{
    const struct ttg_build_record *record = walk->record;
    if (record->firmware && record->firmware[0] == '/')
        meet(walk, find_file(walk, record->firmware));
    struct file *generated = record->text ? calloc(1, sizeof *generated) : NULL;
    const bool listed =
        generated && (generated->path = strdup(record->source)) && list_includes(generated, record->text);
    walk->incomplete |= record->text && !listed;
    for (size_t i = 0; listed && i < generated->include_count; i++)
        meet(walk, resolve(walk, generated, generated->includes[i]));
    if (generated)
        free_file(generated);
}

bool ttg_wheel_has_kernel(struct ttg_wheel *wheel, const struct ttg_build_record *record, ttg_edit_fn *on_edit,
                          void *context)
{
    if (wheel->line_count == 0)
        return false;
    wheel->walks++;
    struct walk walk = {.wheel = wheel, .record = record};
    struct file *source = record->in_file ? find_file(&walk, record->source) : NULL;
    meet(&walk, source);
    meet_implied(&walk);
    bool stock = source != NULL;
    for (size_t i = 0; i < walk.met_count; i++) {
        const struct file *file = walk.met[i];
        stock &= file->state == UNCHANGED;
        if (file->state == EDITED)
            on_edit(context, file->path);
        for (size_t k = 0; k < file->include_count; k++)
            meet(&walk, resolve(&walk, file, file->includes[k]));
    }
    stock &= !walk.incomplete;
    for (size_t i = 1; stock && i < walk.met_count; i++)
        walk.met[i]->settled[record->processor] = strstr(walk.met[i]->path + strlen(wheel->site), "/tt_metal/") != NULL;
    free(walk.met);
    return stock;
}
