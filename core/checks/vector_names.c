#include "core/checks/vector_names.h"

#include <ctype.h>
#include <string.h>

#include "core/compute/vector/sfpu_table.h"

struct text {
    const char *start;
    size_t length;
};

static bool is_equal(struct text a, struct text b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static struct text word_before(const char *limit, const char *end)
{
    const char *start = end;
    while (start > limit && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
        start--;
    return (struct text){start, (size_t)(end - start)};
}

static struct text identifier_of(const char *name)
{
    return name ? word_before(name, strchrnul(name, '(')) : (struct text){"", 0};
}

static const char *find(struct text text, const char *part)
{
    return memmem(text.start, text.length, part, strlen(part));
}

static struct text stem_of(const char *name)
{
    static const char *const endings[] = {"_tile", "_init", "_packthread", "_approx"};
    struct text stem = identifier_of(name);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        const char *ending = find(stem, endings[i]);
        stem.length = ending ? (size_t)(ending - stem.start) : stem.length;
    }
    return stem;
}

bool ttg_vector_is_init_name(const char *name) { return find(identifier_of(name), "_init"); }
bool ttg_vector_is_tile_name(const char *name) { return find(identifier_of(name), "_tile"); }

bool ttg_vector_is_api_name(const char *name)
{
    return name && find((struct text){name, strcspn(name, "(")}, "ckernel::");
}

bool ttg_vector_same_stem(const char *a, const char *b)
{
    const struct text stem = stem_of(a);
    return stem.length > 0 && is_equal(stem, stem_of(b));
}

bool ttg_vector_stem_extends(const char *shorter, const char *longer)
{
    const struct text start = stem_of(shorter), whole = stem_of(longer);
    return start.length > 0 && start.length < whole.length && whole.start[start.length] == '_' &&
           memcmp(start.start, whole.start, start.length) == 0;
}

/* Template arguments follow the parameters: "[a = 1, b = 2]" from clang, and "[with int a = 1; int b = 2]" from gcc. */
static const char *next_equals_sign(const char *at) { return strstr(at + 1, " = "); }
static struct text value_after(const char *sign) { return (struct text){sign + 3, strcspn(sign + 3, ",;]")}; }

int ttg_vector_first_disagreement(const char *init, const char *function)
{
    int place = 0;
    for (const char *own = next_equals_sign(init); own; own = next_equals_sign(own), place++)
        for (const char *other = next_equals_sign(function); other; other = next_equals_sign(other))
            if (is_equal(word_before(init, own), word_before(function, other)) &&
                !is_equal(value_after(own), value_after(other)))
                return place;
    return -1;
}

bool ttg_vector_is_elementwise(const char *name)
{
    const struct text stem = stem_of(name);
    for (size_t i = 0; stem.length > 0 && i < TTK_SFPU_FUNCTION_COUNT; i++) {
        const char *row = ttg_sfpu_functions[i].name;
        if (strncmp(row, stem.start, stem.length) == 0 && strncmp(row + stem.length, "_tile", 5) == 0)
            return true;
    }
    return false;
}
