#include "client/job/claims.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#include "client/job/outputs.h"

struct identity {
    char text[PATH_MAX]; /* empty for what cannot be replaced */
    bool exists;
};

static struct identity identify(const char *path)
{
    struct stat info;
    struct identity identity = {.exists = stat(path, &info) == 0};
    if (identity.exists && S_ISREG(info.st_mode))
        snprintf(identity.text, sizeof identity.text, "%jx:%jx", (uintmax_t)info.st_dev, (uintmax_t)info.st_ino);
    else if (identity.exists || ttg_resolve_output(path, identity.text) != 0)
        identity.text[0] = '\0';
    return identity;
}

bool ttg_same_file(const char *first, const char *second)
{
    struct identity a = identify(first), b = identify(second);
    return a.text[0] && strcmp(a.text, b.text) == 0;
}

static const char *use_of(const json_t *uses, const struct identity *file)
{
    return json_string_value(json_object_get(uses, file->text));
}

static enum ttgrid_status record(json_t **uses, const struct identity *file, const char *use)
{
    if (!*uses)
        *uses = json_object();
    if (!file->text[0] || use_of(*uses, file))
        return TTGRID_OK;
    return json_object_set_new_nocheck(*uses, file->text, json_string_nocheck(use)) == 0 ? TTGRID_OK : ttg_no_memory();
}

static enum ttgrid_status refuse(const char *path, const char *use, const char *output_use)
{
    return ttg_invalid("%s is %s, and cannot also be %s; name another file for that", path, use, output_use);
}

enum ttgrid_status ttg_claim_input(struct ttg_claims *claims, const char *path, const char *use)
{
    struct identity file = identify(path);
    const char *output = use_of(claims->outputs, &file);
    return output ? refuse(path, use, output) : record(&claims->inputs, &file, use);
}

enum ttgrid_status ttg_claim_output(struct ttg_claims *claims, const char *path, const char *use)
{
    struct identity file = identify(path);
    const char *other = use_of(claims->inputs, &file) ? use_of(claims->inputs, &file) : use_of(claims->outputs, &file);
    if (other)
        return refuse(path, other, use);
    claims->replaces_a_file |= file.exists && file.text[0];
    enum ttgrid_status status = ttg_check_writable(path);
    return status == TTGRID_OK ? record(&claims->outputs, &file, use) : status;
}

void ttg_claims_free(struct ttg_claims *claims)
{
    json_decref(claims->inputs);
    json_decref(claims->outputs);
    *claims = (struct ttg_claims){0};
}
