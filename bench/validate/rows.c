#include "bench/validate/rows.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "chip/array.h"

enum column { KIND, ARCH, CASE, PARAMS, CYCLES, QUALITY, COLUMNS };
enum { MAX_CELLS = 32 };

const char *const row_kind_names[ROW_KINDS] = {"matmul", "noc"};

static size_t split(char *line, const char *cells[MAX_CELLS])
{
    size_t count = 0;
    line[strcspn(line, "\r\n")] = '\0';
    for (size_t i = 0; i < MAX_CELLS; i++) {
        count += line != NULL;
        cells[i] = line ? strsep(&line, "\t") : "";
    }
    return count;
}

static const char *find_columns(char *header, size_t places[COLUMNS])
{
    static const char *const names[COLUMNS] = {"kind", "arch", "case", "params", "cycles", "quality"};
    const char *cells[MAX_CELLS];
    size_t count = split(header, cells);
    for (size_t column = 0; column < COLUMNS; column++) {
        places[column] = 0;
        while (places[column] < count && strcmp(cells[places[column]], names[column]) != 0)
            places[column]++;
        if (places[column] == count)
            return "the header must name the columns kind, arch, case, params, cycles and quality";
    }
    return NULL;
}

static const char *parse_row(const char *const *cells, const size_t places[COLUMNS], struct row *row)
{
    while (row->kind < ROW_KINDS && strcmp(cells[places[KIND]], row_kind_names[row->kind]) != 0)
        row->kind++;
    if (row->kind == ROW_KINDS)
        return "the kind must be matmul or noc";
    const char *arch = cells[places[ARCH]];
    row->arch = ttg_arch_find(strcmp(arch, "wormhole_b0") == 0 ? "wormhole" : arch);
    if (!row->arch)
        return "the architecture is unknown";
    snprintf(row->name, sizeof row->name, "%s", cells[places[CASE]]);
    if (snprintf(row->params, sizeof row->params, "%s", cells[places[PARAMS]]) >= (int)sizeof row->params)
        return "the parameters are too long";
    row->cycles = strtod(cells[places[CYCLES]], NULL);
    return row->cycles > 0 ? NULL : "the cycles must be a positive number";
}

bool read_rows(const char *path, struct row **rows, size_t *count)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        fprintf(stderr, "validate: cannot read %s: %s\n", path, strerror(errno));
        return false;
    }
    char *line = NULL;
    size_t capacity = 0, number = 1, places[COLUMNS], seen[ROW_KINDS] = {0};
    const char *problem = getline(&line, &capacity, file) < 0 ? "the file is empty" : find_columns(line, places);
    while (!problem && getline(&line, &capacity, file) >= 0) {
        const char *cells[MAX_CELLS];
        struct row row = {.line = ++number};
        split(line, cells);
        if (strcmp(cells[places[QUALITY]], "ok") != 0 || (problem = parse_row(cells, places, &row)))
            continue;
        if (!TTG_GROW(*rows, *count, 1)) {
            problem = "out of memory";
            continue;
        }
        row.held_out = seen[row.kind]++ % 2 == 1;
        (*rows)[(*count)++] = row;
    }
    free(line);
    fclose(file);
    if (problem)
        fprintf(stderr, "validate: %s:%zu: %s\n", path, number, problem);
    return !problem;
}

struct param row_param(const struct row *row, const char *key)
{
    struct param param = {""};
    size_t length = strlen(key);
    for (const char *at = row->params; *at; at += strcspn(at, ";"), at += *at == ';')
        if (strncmp(at, key, length) == 0 && at[length] == '=')
            snprintf(param.text, sizeof param.text, "%.*s", (int)strcspn(at + length + 1, ";"), at + length + 1);
    return param;
}

uint32_t row_number(const struct row *row, const char *key)
{
    return (uint32_t)strtoul(row_param(row, key).text, NULL, 10);
}
