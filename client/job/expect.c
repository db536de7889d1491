#include "client/job/expect.h"

#include <float.h>
#include <stdlib.h>
#include <sys/param.h>

#include "chip/convert.h"
#include "client/job/parts.h"

#define DEFAULT_PCC 0.999
#define DEFAULT_FROBENIUS 0.05

static bool both_finite(const struct ttg_pairs *p, size_t i) { return isfinite(p->got[i]) && isfinite(p->want[i]); }

static struct ttg_comparison measure(const struct ttg_pairs *p)
{
    double count = 0, got_sum = 0, want_sum = 0, low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < p->array->count; i++) {
        if (both_finite(p, i)) {
            count++;
            got_sum += p->got[i];
            want_sum += p->want[i];
            low = MIN(low, p->want[i]);
            high = MAX(high, p->want[i]);
        }
    }
    struct ttg_comparison result = {.pcc = NAN};
    double got_spread = 0, want_spread = 0, covariance = 0, error_squares = 0, want_squares = 0;
    for (size_t i = 0; i < p->array->count; i++) {
        if (both_finite(p, i)) {
            double got = p->got[i] - got_sum / count, want = p->want[i] - want_sum / count;
            double error = fabs(p->got[i] - p->want[i]);
            got_spread += got * got;
            want_spread += want * want;
            covariance += got * want;
            error_squares += error * error;
            want_squares += p->want[i] * p->want[i];
            result.max_error = MAX(result.max_error, error);
        }
    }
    result.relative_error = error_squares == 0 ? 0 : sqrt(error_squares / want_squares);
    if (low < high && want_spread > 0)
        result.pcc = error_squares == 0 ? 1 : got_spread == 0 ? 0 : covariance / (sqrt(got_spread) * sqrt(want_spread));
    return result;
}

static bool is_close(double got, double want, double rtol, double atol)
{
    if (!isfinite(got) || !isfinite(want))
        return got == want || (isnan(got) && isnan(want));
    return fabs(got - want) <= atol + (want == 0 ? 0 : rtol * fabs(want));
}

/* Describes the first element further than atol + rtol * |want| from its expected value, if there is one. */
static bool all_close(const struct ttg_pairs *p, double rtol, double atol, const char *fault,
                      struct ttg_comparison *result)
{
    size_t wrong = 0, first = 0;
    for (size_t i = 0; i < p->array->count; i++)
        if ((p->wrong[i] = !is_close(p->got[i], p->want[i], rtol, atol)) && wrong++ == 0)
            first = i;
    if (wrong > 0)
        snprintf(result->miss, sizeof result->miss,
                 "%zu of %zu values %s; the first, at [%s], is %.10g instead of %.10g", wrong, p->array->count, fault,
                 ttg_index_text(p->array, first).text, p->got[first], p->want[first]);
    return wrong == 0;
}

/* Judges the figures of p, which need not be those of the result. A criterion that is NaN holds. */
static bool whole_is_close(const struct ttg_pairs *p, struct ttg_comparison figures, double pcc, double frobenius,
                           const char *proviso, struct ttg_comparison *result)
{
    if (figures.pcc < pcc)
        snprintf(result->miss, sizeof result->miss, "%sthe PCC is %.7g, below %g", proviso, figures.pcc, pcc);
    else if (figures.relative_error > frobenius)
        snprintf(result->miss, sizeof result->miss, "%sthe relative error (frobenius) is %.4g, above %g", proviso,
                 figures.relative_error, frobenius);
    else
        return true;
    /* These two criteria blame no element, so those whose errors are among the largest stand in. */
    for (size_t i = 0; i < p->array->count; i++)
        p->wrong[i] = !is_close(p->got[i], p->want[i], 0, figures.max_error / 8);
    return false;
}

/* The distance between the dtype's values, among those whose exponent is that of magnitude. */
static double spacing(enum ttgrid_dtype dtype, double magnitude)
{
    int bits = dtype == TTGRID_FLOAT32 ? 24 : dtype == TTGRID_BFLOAT16 ? 8 : dtype == TTGRID_BFLOAT8_B ? 7 : 3;
    double power_of_two = ttg_bits_float(ttg_float_bits((float)MIN(magnitude, FLT_MAX)) & ttg_float_bits(INFINITY));
    return power_of_two / (1 << (bits - 1));
}

/* A small error can carry a value over to the next exponent. */
static double carried_magnitude(double got, double want) { return got < want ? want : MIN(got, 1.125 * want); }

/* Moves each value towards the expected one by what storing it can have cost: half a step, or for a block format a
 * whole one towards zero, since the packer cuts its last bits off. Denormals become zero. */
static void undo_rounding(const struct ttg_pairs *p, double *undone)
{
    const bool blocks = ttg_format_info(p->dtype)->kind == TTG_BLOCK_FLOAT;
    const size_t width = ttg_pairs_width(p);
    for (size_t first = 0, end; first < p->array->count; first = end) {
        end = first + (blocks ? MIN(TTG_FACE_SIDE, width - first % width) : 1);
        double largest = 0;
        for (size_t i = first; i < end; i++)
            if (both_finite(p, i))
                largest = MAX(largest, carried_magnitude(fabs(p->got[i]), fabs(p->want[i])));
        const double step = spacing(p->dtype, largest);
        for (size_t i = first; i < end; i++) {
            double error = p->got[i] - p->want[i];
            double allowed = FLT_MIN + (blocks && fabs(p->got[i]) < fabs(p->want[i]) ? step : step / 2);
            undone[i] = both_finite(p, i) && fabs(error) > allowed ? p->got[i] - copysign(allowed, error) : p->want[i];
        }
    }
}

static enum ttgrid_status compare_by_default(const struct ttg_pairs *p, struct ttg_comparison *result)
{
    double *values = calloc(p->array->count + 1, sizeof *values);
    if (!values)
        return ttg_no_memory();
    undo_rounding(p, values);
    struct ttg_pairs undone = *p;
    undone.got = values;
    char proviso[64] = "";
    if (p->dtype != TTGRID_FLOAT32)
        snprintf(proviso, sizeof proviso, "beyond the rounding of %s, ", ttgrid_dtype_name(p->dtype));
    enum ttgrid_status status = TTGRID_OK;
    /* A step of bfloat4_b is a quarter of its block's range, and says nothing of a spread that is finer. */
    const double pcc = p->dtype == TTGRID_BFLOAT4_B ? NAN : DEFAULT_PCC;
    if (whole_is_close(&undone, measure(&undone), pcc, DEFAULT_FROBENIUS, proviso, result))
        status = ttg_judge_parts(p, values, result->miss, sizeof result->miss);
    free(values);
    return status;
}

static double or_zero(double value) { return isnan(value) ? 0 : value; }

enum ttgrid_status ttg_compare(const struct ttg_pairs *pairs, struct ttg_criteria criteria,
                               struct ttg_comparison *result)
{
    *result = measure(pairs);
    if (!all_close(pairs, 0, INFINITY, "differ in being NaN or infinite", result))
        return TTGRID_OK;
    bool elementwise = !isnan(criteria.rtol) || !isnan(criteria.atol);
    if (!elementwise && !criteria.exact && isnan(criteria.pcc) && isnan(criteria.frobenius)) {
        if (!ttgrid_dtype_is_integer(pairs->dtype))
            return compare_by_default(pairs, result);
        criteria.exact = true;
    }
    /* PCC says nothing about a constant, and an expectation that cannot fail is worse than none. */
    if (isnan(result->pcc) && !elementwise && isnan(criteria.frobenius))
        criteria.frobenius = DEFAULT_FROBENIUS;

    if ((!criteria.exact || all_close(pairs, 0, 0, "are not exact", result)) &&
        (!elementwise ||
         all_close(pairs, or_zero(criteria.rtol), or_zero(criteria.atol), "are outside rtol and atol", result)))
        whole_is_close(pairs, *result, criteria.pcc, criteria.frobenius, "", result);
    return TTGRID_OK;
}
