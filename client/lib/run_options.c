#include "client/lib/run_options.h"

#include <string.h>

#include "client/lib/names.h"
#include "plan/codes.h"
#include "proto/shared/control.h"

static char *trim(char *text)
{
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length > 0 && strchr(" \t", text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static enum ttgrid_status find_code(const char *typed, uint32_t *code)
{
    struct ttg_suggestion suggestion = {.text = typed};
    for (*code = 0; *code < TTG_CODES; ++*code) {
        if (ttg_find_name(typed, TTG_NAMES(ttg_codes[*code].name)) == 0)
            return TTGRID_OK;
        ttg_suggest(&suggestion, ttg_codes[*code].name);
    }
    return ttg_invalid("cannot suppress \"%s\", which is not the code of a finding%s", typed, suggestion.hint);
}

static enum ttgrid_status describe_suppressions(struct ttg_run_options *request, const char *text)
{
    char *rest = request->suppression_text = strdup(text);
    if (!rest)
        return ttg_no_memory();
    Ttg__Options *options = &request->message;
    options->suppressions = request->suppression_list;
    for (char *item; (item = strsep(&rest, ",\r\n")) != NULL;) {
        char *code = trim(strsep(&item, ":"));
        if (!code[0] && !item)
            continue;
        if (options->n_suppressions == TTG_MAX_SUPPRESSIONS)
            return ttg_invalid("at most %d findings can be suppressed", TTG_MAX_SUPPRESSIONS);
        Ttg__Options__Suppression *suppression = &request->suppressions[options->n_suppressions];
        ttg__options__suppression__init(suppression);
        if (find_code(code, &suppression->code) != TTGRID_OK)
            return TTGRID_INVALID;
        if (item)
            suppression->file = trim(item);
        options->suppressions[options->n_suppressions++] = suppression;
    }
    return TTGRID_OK;
}

enum ttgrid_status ttg_run_options_read(struct ttg_run_options *request, const struct ttgrid_settings *given,
                                        bool has_user_kernel)
{
    Ttg__Options *options = &request->message;
    ttg__options__init(options);
    options->fast_math = strcmp(ttg_setting_text(given, "math", "exact"), "fast") == 0;
    options->portable_math = ttg_setting_bool(given, "portable_math", false);
    options->without_avx512 = ttg_setting_bool(given, "without_avx512", false);
    options->skip_math = ttg_setting_bool(given, "skip_math", false);
    const char *unrounded = ttg_setting_text(given, "unrounded", "");
    options->unrounded = strcmp(unrounded, "all") == 0
                             ? TTG_ROUNDING_FIDELITY | TTG_ROUNDING_DST | TTG_ROUNDING_REGISTERS
                         : strcmp(unrounded, "dst") == 0      ? TTG_ROUNDING_DST
                         : strcmp(unrounded, "fidelity") == 0 ? TTG_ROUNDING_FIDELITY
                                                              : 0;
    options->check = ttg_setting_bool(given, "check", has_user_kernel);
    options->check_finite = ttg_setting_bool(given, "check_finite", false);
    options->strict = ttg_setting_bool(given, "strict", false);
    options->shuffle = ttg_setting(given, "shuffle") != NULL;
    options->shuffle_seed = (uint64_t)ttg_setting_int(given, "shuffle", 0);
    options->trace = ttg_setting_bool(given, "trace", false);
    options->noc_trace = ttg_setting_bool(given, "noc_trace", false);
    options->report = ttg_setting_bool(given, "report", false);
    options->time = ttg_setting_bool(given, "time", false) || options->trace || options->noc_trace || options->report;
    options->timeout_s = ttg_setting_float(given, "timeout", 0);
    options->validate_only = ttg_setting_bool(given, "dry_run", false);
    const struct ttg_value *core = ttg_setting(given, "debug_core");
    if (core) {
        options->debug_core = &request->debug_core;
        ttg__core_range__init(options->debug_core);
        options->debug_core->x0 = options->debug_core->x1 = (uint32_t)core->list[0];
        options->debug_core->y0 = options->debug_core->y1 = (uint32_t)core->list[1];
    }
    return describe_suppressions(request, ttg_setting_text(given, "suppress", ""));
}
