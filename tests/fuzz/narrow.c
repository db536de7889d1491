/* Any text as a kernel's source, on its way to 32-bit longs. */
#include <string.h>

#include "compiler/narrow_words.h"
#include "tests/fuzz/fuzz.h"

static const char *replace_quoted(void *context, struct ttg_token name)
{
    REQUIRE(name.length > 2);
    *(bool *)context |= name.text[0] == '"';
    return name.text[0] == '"' ? "/copy" : NULL;
}

static size_t lines_of(const char *text)
{
    size_t lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size), *copy;
    bool replaced = false;
    struct ttg_respelling respelling = {.replace_header = replace_quoted, .context = &replaced};
    FILE *out = open_memstream(&copy, &size);
    ttg_narrow_words(&respelling, text, out);
    fclose(out);
    REQUIRE(lines_of(copy) == lines_of(text));
    REQUIRE(replaced || respelling.narrowed == (strcmp(copy, text) != 0));
    free(copy);
    free(text);
    return 0;
}
