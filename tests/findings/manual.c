/* Prints docs/findings.md from the table of codes. */
#include <stdio.h>

#include "plan/codes.h"

int main(void)
{
    puts("# Findings\n\n"
         "Every finding has one of these codes, which `ttgrid-submit explain CODE` explains too. Each entry gives the "
         "usual\n"
         "level, what a chip does, the likely fix, and what looks alike but is allowed. [What is checked](checking.md) "
         "has the\n"
         "rules.\n\n"
         "<!-- Generated from plan/codes.c: build/tests/findings/manual > docs/findings.md -->");
    for (const struct ttg_code_info *code = ttg_codes; code < ttg_codes + TTG_CODES; code++)
        printf("\n## %s\n\n%s (%s)\n\n- **Chip:** %s\n- **Fix:** %s\n- **Allowed:** %s\n", code->name, code->summary,
               ttg_level_names[code->level], code->on_silicon, code->fix, code->legal);
    return 0;
}
