/* Prints docs/findings.md from the table of codes. */
#include <stdio.h>

#include "plan/codes.h"

int main(void)
{
    puts("# Findings\n\n"
         "Every finding has one of these codes. `ttgrid-submit explain CODE` prints the same text, and\n"
         "[How bugs are found](checking.md) describes the checks. The level given is the usual one; a finding that is "
         "less\n"
         "sure has a lower one.\n\n"
         "<!-- Generated from plan/codes.c: build/tests/findings/manual > docs/findings.md -->\n\n"
         "| Code | Level | What it is |\n|---|---|---|");
    for (const struct ttg_code_info *code = ttg_codes; code < ttg_codes + TTG_CODES; code++)
        printf("| [`%s`](#%s) | %s | %s |\n", code->name, code->name, ttg_level_names[code->level], code->summary);
    for (const struct ttg_code_info *code = ttg_codes; code < ttg_codes + TTG_CODES; code++)
        printf("\n## %s\n\n%s\n\n- **On silicon:** %s\n- **Likely fix:** %s\n- **Not reported:** %s\n", code->name,
               code->summary, code->on_silicon, code->fix, code->legal);
    return 0;
}
