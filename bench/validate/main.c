/* Compares the time model with measurements of real cards, and fails if it misses its targets. */
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/validate/cases.h"

static const char usage[] = "Usage: validate [OPTION]... MEASUREMENTS.tsv\n"
                            "  --quick      leave out the rows that take long to simulate\n"
                            "  --whole      run large matmuls whole, instead of four output blocks a core\n"
                            "  --only KIND  matmul or noc\n"
                            "  --rows       print every row's estimate too\n";

static const struct {
    double median, nine_in_ten; /* the largest errors that pass */
    double quick_size;
} limits[ROW_KINDS] = {[ROW_MATMUL] = {0.10, 0.25, 1.1e6}, [ROW_NOC] = {0.10, INFINITY, 3e4}};

struct options {
    bool quick, whole, rows;
    const char *only;
};

struct outcome {
    const struct row *row;
    double error;
};

static int by_error(const void *a, const void *b)
{
    double left = ((const struct outcome *)a)->error, right = ((const struct outcome *)b)->error;
    return (left > right) - (left < right);
}

struct part {
    enum row_kind kind;
    const struct ttg_arch *arch;
    bool held_out;
};

static bool is_in(struct part part, const struct row *row)
{
    return row->kind == part.kind && row->arch == part.arch && row->held_out == part.held_out;
}

/* The least error that this fraction of the part's rows do not exceed. */
static double quantile(const struct outcome *sorted, struct part part, size_t rows, double fraction)
{
    for (size_t wanted = (size_t)ceil((double)rows * fraction);; sorted++)
        if (is_in(part, sorted->row) && --wanted == 0)
            return sorted->error;
}

/* Only rows that were held out are judged. */
static bool report_part(const struct outcome *sorted, size_t count, struct part part)
{
    size_t rows = 0;
    for (size_t i = 0; i < count; i++)
        rows += is_in(part, sorted[i].row);
    if (rows == 0)
        return true;
    double median = quantile(sorted, part, rows, 0.5), most = quantile(sorted, part, rows, 0.9);
    bool met = median <= limits[part.kind].median && most <= limits[part.kind].nine_in_ten;
    printf("%-7s %-10s %-9s %5zu %7.1f%% %7.1f%% %7.1f%%%s\n", row_kind_names[part.kind], part.arch->name,
           part.held_out ? "held out" : "fitted", rows, 100 * median, 100 * most, 100 * quantile(sorted, part, rows, 1),
           met || !part.held_out ? "" : "  misses its target");
    return met || !part.held_out;
}

static bool report(struct outcome *outcomes, size_t count)
{
    qsort(outcomes, count, sizeof *outcomes, by_error);
    printf("%-7s %-10s %-9s %5s %8s %8s %8s\n", "kind", "chip", "half", "rows", "median", "9 in 10", "worst");
    bool met = true;
    for (enum row_kind kind = 0; kind < ROW_KINDS; kind++) {
        for (const struct ttg_arch *const *arch = ttg_archs; *arch; arch++) {
            met &= report_part(outcomes, count, (struct part){kind, *arch, false});
            met &= report_part(outcomes, count, (struct part){kind, *arch, true});
        }
    }
    return met;
}

static bool is_wanted(const struct row *row, struct options options)
{
    double size = row->kind == ROW_MATMUL ? matmul_case_size(row) : noc_case_size(row);
    return (!options.only || strcmp(options.only, row_kind_names[row->kind]) == 0) &&
           (!options.quick || size <= limits[row->kind].quick_size);
}

static bool validate(const struct row *rows, size_t count, struct options options)
{
    struct outcome *outcomes = calloc(count + 1, sizeof *outcomes);
    size_t done = 0;
    bool all_ran = true;
    for (const struct row *row = rows; outcomes && row < rows + count; row++) {
        if (!is_wanted(row, options))
            continue;
        double cycles = row->kind == ROW_MATMUL ? estimate_matmul_case(row, options.whole) : estimate_noc_case(row);
        double error = cycles / row->cycles - 1;
        all_ran &= !isnan(error);
        outcomes[done++] = (struct outcome){row, isnan(error) ? INFINITY : fabs(error)};
        if (options.rows)
            printf("%s\t%s\t%s\t%s\t%.0f\t%.0f\t%+.1f%%\n", row->held_out ? "held out" : "fitted", row->arch->name,
                   row->name, row->params, row->cycles, cycles, 100 * error);
    }
    close_matmul_device();
    if (done == 0)
        fputs("validate: there is no row to compare\n", stderr);
    bool met = done > 0 && report(outcomes, done);
    free(outcomes);
    return met && all_ran;
}

int main(int argc, char **argv)
{
    static const struct option flags[] = {{"quick", no_argument, NULL, 'q'},      {"whole", no_argument, NULL, 'w'},
                                          {"only", required_argument, NULL, 'o'}, {"rows", no_argument, NULL, 'r'},
                                          {"help", no_argument, NULL, 'h'},       {0}};
    struct options options = {0};
    for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
        if (flag == '?' || flag == 'h') {
            fputs(usage, flag == 'h' ? stdout : stderr);
            return flag == 'h' ? 0 : 2;
        }
        options.quick |= flag == 'q';
        options.whole |= flag == 'w';
        options.rows |= flag == 'r';
        options.only = flag == 'o' ? optarg : options.only;
    }
    if (optind + 1 != argc) {
        fputs(usage, stderr);
        return 2;
    }
    struct row *rows = NULL;
    size_t count = 0;
    int status = 2;
    if (read_rows(argv[optind], &rows, &count))
        status = validate(rows, count, options) ? 0 : 1;
    free(rows);
    return status;
}
