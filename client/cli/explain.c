/* ttgrid-submit explain */
#include "client/cli/command.h"
#include "client/lib/names.h"
#include "plan/codes.h"

#include <stdio.h>

static void print_part(const char *heading, const char *text)
{
    if (text && text[0])
        ttg_print_wrapped(text, printf("  %-14s", heading));
}

static void explain(struct ttg_session *session, const struct ttg_code_info *code, bool in_full)
{
    const char *level = ttg_level_names[code->level];
    if (session->json) {
        json_array_append_new(json_object_get(session->extras, "codes"),
                              json_pack("{ss ss ss ss* ss* ss*}", "code", code->name, "level", level, "summary",
                                        code->summary, "on_silicon", code->on_silicon, "fix", code->fix, "legal",
                                        code->legal));
    } else if (in_full) {
        printf("%s (%s)\n", code->name, level);
        print_part("What it is", code->summary);
        print_part("On silicon", code->on_silicon);
        print_part("Likely fix", code->fix);
        print_part("Not reported", code->legal);
    } else {
        ttg_print_wrapped(code->summary, printf("%-21s%-9s", code->name, level));
    }
}

static enum ttgrid_status run(const struct ttg_command *command, struct ttg_session *session)
{
    (void)command;
    const char *names[TTG_CODES + 1] = {0};
    json_object_set_new(session->extras, "codes", json_array());
    for (size_t i = 0; i < TTG_CODES; i++) {
        names[i] = ttg_codes[i].name;
        if (session->line.operand_count == 0)
            explain(session, &ttg_codes[i], false);
    }
    if (session->line.operand_count == 0)
        return TTGRID_OK;
    struct ttg_suggestion suggestion = {.text = session->line.operands[0]};
    int index = ttg_find_name(suggestion.text, names);
    for (size_t i = 0; index < 0 && names[i]; i++)
        ttg_suggest(&suggestion, names[i]);
    if (index < 0)
        return ttg_invalid("no finding has the code \"%.80s\"%s", suggestion.text,
                           suggestion.hint[0] ? suggestion.hint : "; explain alone lists them");
    explain(session, &ttg_codes[index], true);
    return TTGRID_OK;
}

const struct ttg_command ttg_explain_command = {
    .name = "explain",
    .summary = "explain a finding's code, or list the codes",
    .usage = "[CODE]",
    .max_operands = 1,
    .run = run,
};
