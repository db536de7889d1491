#include "client/metal/run/ops_csv.h"

#include <string.h>

static const char *const first_columns[] = {"OP CODE",
                                            "OP TYPE",
                                            "GLOBAL CALL COUNT",
                                            "DEVICE ID",
                                            "DEVICE ARCH",
                                            "ATTRIBUTES",
                                            "MATH FIDELITY",
                                            "CORE COUNT",
                                            "AVAILABLE WORKER CORE COUNT",
                                            "HOST START TS",
                                            "OP TO OP LATENCY [ns]",
                                            "DEVICE KERNEL DURATION [ns]",
                                            NULL};
static const char *const last_columns[] = {
    "METAL TRACE ID", "METAL TRACE REPLAY SESSION ID", "PROGRAM CACHE HIT", "PYTHON FILE", "PYTHON LINE", NULL};
static const char *const operand_fields[] = {"W_PAD[LOGICAL]", "Z_PAD[LOGICAL]", "Y_PAD[LOGICAL]", "X_PAD[LOGICAL]",
                                             "LAYOUT",         "DATATYPE",       "MEMORY",         NULL};

bool ttg_ops_table_add(struct ttg_ops_table *table, const char *text)
{
    json_t *row = json_loads(text, 0, NULL);
    const bool added = json_object_update_missing(table->columns, row) == 0 &&
                       (json_dumpf(row, table->backlog, JSON_COMPACT) == 0 || ferror(table->backlog));
    table->rows += added;
    json_decref(row);
    return added;
}

static bool add_columns(json_t *columns, const char *prefix, const char *const *names)
{
    for (; *names; names++)
        if (json_array_append_new(columns, json_sprintf("%s%s", prefix, *names)) != 0)
            return false;
    return true;
}

static bool any_has(const struct ttg_ops_table *table, const char *prefix)
{
    char column[64];
    snprintf(column, sizeof column, "%s%s", prefix, operand_fields[0]);
    return json_object_get(table->columns, column) != NULL;
}

static bool add_operand_columns(json_t *columns, const struct ttg_ops_table *table, const char *role)
{
    for (unsigned index = 0;; index++) {
        char prefix[32];
        snprintf(prefix, sizeof prefix, "%s_%u_", role, index);
        if (index > 0 && !any_has(table, prefix))
            return true;
        if (!add_columns(columns, prefix, operand_fields))
            return false;
    }
}

static void write_cell(FILE *out, const char *text)
{
    /* A spreadsheet would take these for a formula. */
    const bool is_formula = text[0] && strchr("=+-@\t\r", text[0]);
    const char *quote = strpbrk(text, "\",\r\n") ? "\"" : "";
    fprintf(out, "%s%s", quote, is_formula ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc(*text, out);
    }
    fputs(quote, out);
}

/* Readers sort by the host's time, which means nothing here. So it is the row's number too. */
static void write_row(FILE *out, const json_t *columns, const json_t *row, size_t number)
{
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const char *column = json_string_value(json_array_get(columns, i));
        const json_t *text = json_object_get(row, column);
        if (!row)
            fputs(column, out);
        else if (json_is_string(text))
            write_cell(out, json_string_value(text));
        else if (strcmp(column, "GLOBAL CALL COUNT") == 0 || strcmp(column, "HOST START TS") == 0)
            fprintf(out, "%zu", number);
        fputc(i + 1 < json_array_size(columns) ? ',' : '\n', out);
    }
}

bool ttg_write_ops_csv(FILE *out, const void *context)
{
    const struct ttg_ops_table *table = context;
    json_t *columns = json_array();
    bool whole = add_columns(columns, "", first_columns) && add_operand_columns(columns, table, "INPUT") &&
                 add_operand_columns(columns, table, "OUTPUT") && add_columns(columns, "", last_columns);
    write_row(out, columns, NULL, 0);
    for (size_t number = 1; whole && number <= table->rows; number++) {
        json_t *row = json_loadf(table->backlog, JSON_DISABLE_EOF_CHECK, NULL);
        if ((whole = row != NULL))
            write_row(out, columns, row, number);
        json_decref(row);
    }
    json_decref(columns);
    return whole;
}
