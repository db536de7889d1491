#include "client/job/parts.h"

#include <stdlib.h>
#include <sys/param.h>

#include "chip/format.h"

#define PART_TOLERANCE 0.1    /* of the part's own expected norm */
#define VALUE_TOLERANCE 0.125 /* of the largest expected magnitude in the value's row and column */
#define NOISE_PEAK 3          /* how far a single error may exceed the noise of rows */
#define OUTSIZED 8            /* times the ordinary size */
/* Where the expected values cancel or vanish, a sound result still has errors in proportion to the tensor's ordinary
 * values. A part that is all zero has less excuse. */
#define NEGLIGIBLE 0x1p-8
#define NEGLIGIBLE_IN_BLOCKS 0x1p-4 /* whose rounding hides how large the errors are elsewhere */
#define NEGLIGIBLE_IF_BLANK 0x1p-16

enum { FEWEST_VALUES = 8 }; /* fewer may cancel by chance, so they are judged only as values */

enum kind { TILES, ROWS, COLUMNS, KINDS };
static const char *const kind_names[KINDS] = {"tile", "row", "column"};

struct part {
    double want, error; /* sums of squares, and then root mean squares */
    double peak;
    size_t count, nonzero_wanted;
    bool has_nonzero;
    double limit; /* on error */
};

struct partition {
    struct part *parts;
    size_t count;
    double ordinary; /* the size of the values of a small part: the first quartile */
    double noise;    /* an error that does not stand out */
};

struct survey {
    const struct ttg_pairs *pairs;
    const double *undone;
    size_t width, height, rows; /* height is that of one matrix of a batch */
    struct partition of[KINDS];
};

static size_t tiles_in(size_t values) { return (values + TTG_TILE_SIDE - 1) / TTG_TILE_SIDE; }

/* How many parts lie between that of a row's first value and that of this column's. */
static size_t parts_to(enum kind kind, size_t column)
{
    return kind == ROWS ? 0 : kind == COLUMNS ? column : column / TTG_TILE_SIDE;
}

static struct part *part_at(const struct survey *s, enum kind kind, size_t row, size_t column)
{
    if (kind == ROWS)
        return &s->of[ROWS].parts[row];
    size_t matrix = row / s->height;
    if (kind == COLUMNS) /* the short columns of a batch are taken together */
        return &s->of[COLUMNS].parts[(s->height < FEWEST_VALUES ? 0 : matrix * s->width) + column];
    size_t tile_row = matrix * tiles_in(s->height) + row % s->height / TTG_TILE_SIDE;
    return &s->of[TILES].parts[tile_row * tiles_in(s->width) + parts_to(TILES, column)];
}

static double error_at(const struct survey *s, size_t element)
{
    return isfinite(s->pairs->want[element]) ? fabs(s->undone[element] - s->pairs->want[element]) : 0;
}

static void add_sizes(const struct survey *s, enum kind kind)
{
    for (size_t row = 0, i = 0; row < s->rows; row++) {
        struct part *first = part_at(s, kind, row, 0);
        for (size_t column = 0; column < s->width; column++, i++) {
            const double want = s->pairs->want[i];
            if (!isfinite(want))
                continue;
            struct part *part = first + parts_to(kind, column);
            part->want += want * want;
            part->peak = MAX(part->peak, fabs(want));
            part->count++;
            part->nonzero_wanted += want != 0;
            part->has_nonzero |= s->pairs->got[i] != 0;
        }
    }
}

/* The errors of a row of very large values would swamp each column that crosses it, and those of such a column each
 * row. What is within the large one's own tolerance is not held against the others. */
static double spill_from(const struct survey *s, enum kind kind, size_t row, size_t column)
{
    return PART_TOLERANCE * MAX(part_at(s, kind, row, column)->want - OUTSIZED * s->of[kind].ordinary, 0);
}

static void add_errors(const struct survey *s, enum kind kind)
{
    for (size_t row = 0, i = 0; row < s->rows; row++) {
        struct part *first = part_at(s, kind, row, 0);
        for (size_t column = 0; column < s->width; column++, i++) {
            double error = error_at(s, i);
            if (error > 0 && kind != TILES)
                error = fmax(error - spill_from(s, kind == ROWS ? COLUMNS : ROWS, row, column), 0);
            first[parts_to(kind, column)].error += error * error;
        }
    }
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Parts that should be all zero are left out of quartiles, as they are mostly exact. Returns how many are in. */
static size_t sort_figures(const struct partition *partition, bool errors, double *sorted)
{
    size_t count = 0;
    sorted[0] = 0;
    for (const struct part *part = partition->parts; part < partition->parts + partition->count; part++)
        if (part->want > 0)
            sorted[count++] = errors ? part->error : part->want;
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    return MAX(count, 1);
}

static void find_ordinary(struct partition *partition, double *scratch)
{
    for (struct part *part = partition->parts; part < partition->parts + partition->count; part++)
        part->want = sqrt(part->want / (double)MAX(part->count, 1));
    partition->ordinary = scratch[(sort_figures(partition, false, scratch) - 1) / 4];
}

/* A part is wrong only if its error also stands out from those of its kind. Quartiles tell, since a few wrong parts do
 * not move them. */
static void set_limits(struct partition *partition, double negligible, double *scratch)
{
    struct part *const end = partition->parts + partition->count;
    for (struct part *part = partition->parts; part < end; part++)
        part->error = sqrt(part->error / (double)MAX(part->count, 1));
    const size_t last = sort_figures(partition, true, scratch) - 1;
    const double low = scratch[last / 4], median = scratch[last / 2];
    partition->noise = fmax(2 * median + 10 * (median - low), negligible * partition->ordinary);
    for (struct part *part = partition->parts; part < end; part++) {
        bool blank = !part->has_nonzero && 2 * part->nonzero_wanted > part->count;
        double least = blank ? NEGLIGIBLE_IF_BLANK * partition->ordinary : partition->noise;
        part->limit = part->count < FEWEST_VALUES ? INFINITY : fmax(PART_TOLERANCE * part->want, least);
    }
}

/* How many times its limit an error is, or 0 if it is within it. */
static double excess(double error, double limit) { return error > limit ? error / limit : 0; }

/* One fault spoils a tile, rows and columns at once. The part that is furthest over its limit describes it best. */
struct worst {
    double excess;
    enum kind kind; /* KINDS for a single value */
    size_t element; /* the part's first */
};

static void note(struct worst *worst, double excess, enum kind kind, size_t element)
{
    if (excess > worst->excess)
        *worst = (struct worst){excess, kind, element};
}

static struct worst find_worst(const struct survey *s)
{
    struct worst worst = {0};
    for (size_t row = 0, i = 0; row < s->rows; row++) {
        const struct part *first[KINDS] = {part_at(s, TILES, row, 0), part_at(s, ROWS, row, 0),
                                           part_at(s, COLUMNS, row, 0)};
        for (size_t column = 0; column < s->width; column++, i++) {
            const double error = error_at(s, i);
            for (enum kind kind = 0; kind < KINDS; kind++) {
                const struct part *part = first[kind] + parts_to(kind, column);
                note(&worst, excess(part->error, part->limit), kind, i);
                s->pairs->wrong[i] |= part->error > part->limit && error > part->limit;
            }
            const double peak = MAX(first[ROWS]->peak, first[COLUMNS][column].peak);
            const double over = excess(error, MAX(VALUE_TOLERANCE * peak, NOISE_PEAK * s->of[ROWS].noise));
            note(&worst, over, KINDS, i);
            s->pairs->wrong[i] |= over > 0;
        }
    }
    return worst;
}

static void describe(const struct survey *s, struct worst worst, char *miss, size_t size)
{
    const struct ttg_pairs *pairs = s->pairs;
    const struct ttg_index_text index = ttg_index_text(pairs->array, worst.element);
    if (worst.kind == KINDS) {
        snprintf(miss, size, "the value at [%s] is %.10g instead of %.10g", index.text, pairs->got[worst.element],
                 pairs->want[worst.element]);
        return;
    }
    const struct part *part = part_at(s, worst.kind, worst.element / s->width, worst.element % s->width);
    snprintf(miss, size,
             "the %s that starts at [%s] %s %.3g, where its values should be about %.3g (root mean squares)",
             kind_names[worst.kind], index.text, part->has_nonzero ? "is off by" : "is all zero, and off by",
             part->error, part->want);
}

enum ttgrid_status ttg_judge_parts(const struct ttg_pairs *pairs, const double *undone, char *miss, size_t size)
{
    const struct ttg_npy *array = pairs->array;
    if (array->count == 0)
        return TTGRID_OK;
    struct survey s = {.pairs = pairs,
                       .undone = undone,
                       .width = ttg_pairs_width(pairs),
                       .height = array->rank > 1 ? array->shape[array->rank - 2] : 1};
    s.rows = array->count / s.width;
    const size_t matrices = s.rows / s.height;
    s.of[TILES].count = matrices * tiles_in(s.height) * tiles_in(s.width);
    s.of[ROWS].count = s.rows;
    s.of[COLUMNS].count = (s.height < FEWEST_VALUES ? 1 : matrices) * s.width;

    const bool blocks = ttg_format_info(pairs->dtype)->kind == TTG_BLOCK_FLOAT;
    const size_t total = s.of[TILES].count + s.of[ROWS].count + s.of[COLUMNS].count;
    struct part *parts = calloc(total + 1, sizeof *parts);
    double *scratch = calloc(total + 1, sizeof *scratch);
    const enum ttgrid_status status = parts && scratch ? TTGRID_OK : ttg_no_memory();
    if (status == TTGRID_OK) {
        for (enum kind kind = 0; kind < KINDS; kind++) {
            s.of[kind].parts = kind == 0 ? parts : s.of[kind - 1].parts + s.of[kind - 1].count;
            add_sizes(&s, kind);
            find_ordinary(&s.of[kind], scratch);
        }
        for (enum kind kind = 0; kind < KINDS; kind++) {
            add_errors(&s, kind);
            set_limits(&s.of[kind], blocks ? NEGLIGIBLE_IN_BLOCKS : NEGLIGIBLE, scratch);
        }
        const struct worst worst = find_worst(&s);
        if (worst.excess > 0)
            describe(&s, worst, miss, size);
    }
    free(parts);
    free(scratch);
    return status;
}
