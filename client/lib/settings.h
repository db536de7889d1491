/* Values by name, checked against tables of fields: the options of a run, a kernel's config, an operation's fields. */
#pragma once
#include "client/lib/field.h"
#include "client/lib/status.h"

struct ttg_value {
    bool given;
    int64_t integer; /* a bool, an integer, or the index of a choice */
    double real;
    int64_t *list; /* a pair or a list */
    size_t count;
    char *text;
};

struct ttgrid_settings {
    const char *owner;                    /* for messages: "matmul" */
    const struct ttgrid_field *tables[2]; /* either may be NULL */
    struct ttg_value *values;             /* one for each field; allocated when the first is set */
    struct ttg_sticky *error;             /* the owner's */
};

const struct ttgrid_field *ttg_field_at(const struct ttgrid_field *const tables[2], size_t index);
void ttg_settings_clear(struct ttgrid_settings *settings);

/* NULL unless the field was given. settings may be NULL. */
const struct ttg_value *ttg_setting(const struct ttgrid_settings *settings, const char *name);
int64_t ttg_setting_int(const struct ttgrid_settings *settings, const char *name, int64_t otherwise);
bool ttg_setting_bool(const struct ttgrid_settings *settings, const char *name, bool otherwise);
double ttg_setting_float(const struct ttgrid_settings *settings, const char *name, double otherwise);
/* The text, or a choice's name as the table spells it. */
const char *ttg_setting_text(const struct ttgrid_settings *settings, const char *name, const char *otherwise);

/* The first error of options, which may be NULL. */
enum ttgrid_status ttg_options_check(const struct ttgrid_settings *options);

/* LoFi to HiFi4. */
extern const char *const ttg_fidelity_names[];
