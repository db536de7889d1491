#include "client/job/expect.h"

#include <stdio.h>
#include <string.h>

#define DEFAULT_PCC 0.999
#define DEFAULT_FROBENIUS 0.05

struct pairs {
    const double *got, *want;
    const struct ttg_npy *shape;
};

static bool both_finite(const struct pairs *p, size_t i) { return isfinite(p->got[i]) && isfinite(p->want[i]); }

static struct ttg_comparison measure(const struct pairs *p)
{
    double count = 0, got_sum = 0, want_sum = 0, low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < p->shape->count; i++) {
        if (both_finite(p, i)) {
            count++;
            got_sum += p->got[i];
            want_sum += p->want[i];
            low = fmin(low, p->want[i]);
            high = fmax(high, p->want[i]);
        }
    }
    struct ttg_comparison result = {.pcc = NAN};
    double got_spread = 0, want_spread = 0, covariance = 0, error_squares = 0, want_squares = 0;
    for (size_t i = 0; i < p->shape->count; i++) {
        if (both_finite(p, i)) {
            double got = p->got[i] - got_sum / count, want = p->want[i] - want_sum / count;
            double error = fabs(p->got[i] - p->want[i]);
            got_spread += got * got;
            want_spread += want * want;
            covariance += got * want;
            error_squares += error * error;
            want_squares += p->want[i] * p->want[i];
            result.max_error = fmax(result.max_error, error);
        }
    }
    result.relative_error = error_squares == 0 ? 0 : sqrt(error_squares / want_squares);
    if (low < high)
        result.pcc = error_squares == 0 ? 1 : got_spread == 0 ? 0 : covariance / sqrt(got_spread * want_spread);
    return result;
}

static void format_index(const struct ttg_npy *shape, size_t flat, char *text, size_t size)
{
    size_t stride = shape->count, used = 0;
    text[0] = '\0';
    for (uint32_t i = 0; i < shape->rank && used < size; i++) {
        stride /= shape->shape[i];
        used += (size_t)snprintf(text + used, size - used, "%s%zu", i ? ", " : "", flat / stride);
        flat %= stride;
    }
}

bool ttg_is_close(double got, double want, double rtol, double atol)
{
    if (!isfinite(got) || !isfinite(want))
        return got == want || (isnan(got) && isnan(want));
    return fabs(got - want) <= atol + (want == 0 ? 0 : rtol * fabs(want));
}

/* Describes the first element further than atol + rtol * |want| from its expected value, if there is one. */
static bool all_close(const struct pairs *p, double rtol, double atol, const char *fault, struct ttg_comparison *result)
{
    size_t wrong = 0, first = 0;
    for (size_t i = 0; i < p->shape->count; i++)
        if (!ttg_is_close(p->got[i], p->want[i], rtol, atol) && wrong++ == 0)
            first = i;
    if (wrong == 0)
        return true;
    result->rtol = rtol;
    result->atol = atol;
    char index[128];
    format_index(p->shape, first, index, sizeof index);
    snprintf(result->miss, sizeof result->miss, "%zu of %zu values %s; the first, at [%s], is %.10g instead of %.10g",
             wrong, p->shape->count, fault, index, p->got[first], p->want[first]);
    return false;
}

static double or_zero(double value) { return isnan(value) ? 0 : value; }

struct ttg_comparison ttg_compare(const double *got, const double *want, const struct ttg_npy *shape,
                                  struct ttg_criteria criteria, bool integers)
{
    struct pairs pairs = {got, want, shape};
    struct ttg_comparison result = measure(&pairs);
    bool elementwise = !isnan(criteria.rtol) || !isnan(criteria.atol);
    if (!elementwise && !criteria.exact && isnan(criteria.pcc) && isnan(criteria.frobenius)) {
        criteria.exact = integers;
        criteria.pcc = DEFAULT_PCC;
        criteria.frobenius = DEFAULT_FROBENIUS;
    }
    /* PCC says nothing about a constant, and an expectation that cannot fail is worse than none. */
    if (isnan(result.pcc) && !elementwise && isnan(criteria.frobenius))
        criteria.frobenius = DEFAULT_FROBENIUS;

    if (!all_close(&pairs, 0, INFINITY, "differ in being NaN or infinite", &result) ||
        (criteria.exact && !all_close(&pairs, 0, 0, "are not exact", &result)) ||
        (elementwise &&
         !all_close(&pairs, or_zero(criteria.rtol), or_zero(criteria.atol), "are outside rtol and atol", &result)))
        return result;
    /* These two criteria blame no element, so those whose errors are among the largest stand in. */
    result.atol = result.max_error / 8;
    if (result.pcc < criteria.pcc)
        snprintf(result.miss, sizeof result.miss, "the PCC is %.7g, below %g", result.pcc, criteria.pcc);
    else if (result.relative_error > criteria.frobenius)
        snprintf(result.miss, sizeof result.miss, "the relative error (frobenius) is %.4g, above %g",
                 result.relative_error, criteria.frobenius);
    return result;
}
