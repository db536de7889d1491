#include "compiler/trisc_branches.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/tokens.h"

static bool names_a_trisc(struct ttg_token directive)
{
    static const char *const macros[] = {"TRISC_UNPACK",     "TRISC_MATH",     "TRISC_PACK",
                                         "UCK_CHLKC_UNPACK", "UCK_CHLKC_MATH", "UCK_CHLKC_PACK"};
    for (struct ttg_token token = ttg_next_token(directive); token.length; token = ttg_next_token(token))
        for (size_t i = 0; i < sizeof macros / sizeof *macros; i++)
            if (ttg_token_is(token, macros[i]))
                return true;
    return false;
}

void ttg_refuse_trisc_branches(FILE *unit, const char *source, const char *text)
{
    char *copy = strdup(text), *rest = copy;
    uint64_t chains = 0; /* a stack of bits, innermost lowest: whether an open conditional has named a TRISC */
    uint32_t number = 1;
    for (const char *line; (line = strsep(&rest, "\n")) != NULL; number++) {
        line += strspn(line, " \t");
        if (*line != '#')
            continue;
        const struct ttg_token directive = ttg_next_token((struct ttg_token){line, 1});
        if (strncmp(directive.text, "if", 2) == 0) {
            chains = chains << 1 | names_a_trisc(directive);
        } else if (ttg_token_is(directive, "endif")) {
            chains >>= 1;
        } else if (strncmp(directive.text, "elif", 4) == 0 && names_a_trisc(directive)) {
            if (chains & 1)
                fprintf(unit,
                        "#line %u \"%s\"\n#error \"ttgrid runs unpack, math and pack as one thread, which takes only "
                        "the first branch that names one of them. Give this branch an #if of its own.\"\n",
                        number, source);
            chains |= 1;
        }
    }
    free(copy);
}
