#include "client/job/transfer.h"

#include <stdlib.h>
#include <string.h>

static void *allocate(struct ttg_job *job, size_t count, size_t size)
{
    void *memory = reallocarray(NULL, count + 1, size);
    if (!memory)
        (void)ttg_fail_memory(job->problem);
    return memory;
}

static bool upload_floats(struct ttg_job *job, const struct ttg_job_tensor *tensor)
{
    const struct ttg_npy *array = &tensor->values;
    const float *values = ttg_npy_floats_in_place(array);
    float *converted = NULL;
    if (!values) {
        if (!(values = converted = allocate(job, array->count, sizeof *converted)))
            return false;
        ttg_npy_to_floats(array, converted);
    }
    bool ok = ttg_succeeds(job->problem, ttgrid_tensor_write(tensor->tensor, values, array->count));
    free(converted);
    return ok;
}

/* A float has only 24 bits, so whole numbers go by way of doubles. What becomes of others is the library's rule. */
static bool upload_integers(struct ttg_job *job, const struct ttg_job_tensor *tensor)
{
    size_t count = tensor->values.count, whole = 0;
    double *values = allocate(job, count, sizeof *values);
    int64_t *integers = allocate(job, count, sizeof *integers);
    bool ok = values && integers;
    if (ok) {
        ttg_npy_to_doubles(&tensor->values, values);
        for (; whole < count && values[whole] == trunc(values[whole]) && fabs(values[whole]) < 0x1p63; whole++)
            integers[whole] = (int64_t)values[whole];
        ok = whole < count ? upload_floats(job, tensor)
                           : ttg_succeeds(job->problem, ttgrid_tensor_write_ints(tensor->tensor, integers, count));
    }
    free(values);
    free(integers);
    return ok;
}

static bool holds_integers(const struct ttg_job_tensor *tensor)
{
    return ttgrid_dtype_is_integer(ttgrid_spec_dtype(ttgrid_tensor_spec(tensor->tensor)));
}

bool ttg_upload(struct ttg_job *job, struct ttg_job_tensor *tensor)
{
    bool ok = holds_integers(tensor) ? upload_integers(job, tensor) : upload_floats(job, tensor);
    if (!ok)
        ttg_problem_set(job->problem, job->problem->status, "%s: %s", tensor->file, job->problem->text);
    return ok || ttg_fail_at(&tensor->node);
}

/* Returns int64_t values for an integer tensor and floats for any other, for the caller to free. */
static void *download(struct ttg_job *job, const struct ttg_job_tensor *tensor, size_t count)
{
    bool integers = holds_integers(tensor);
    void *values = allocate(job, count, integers ? sizeof(int64_t) : sizeof(float));
    if (values && !ttg_succeeds(job->problem, integers ? ttgrid_tensor_read_ints(tensor->tensor, values, count)
                                                       : ttgrid_tensor_read(tensor->tensor, values, count))) {
        free(values);
        return NULL;
    }
    return values;
}

static bool find_wrong_pages(struct ttg_job *job, struct ttg_job_tensor *tensor, const double *got, const double *want)
{
    struct ttg_expectation *expect = &tensor->expect;
    uint32_t pages = ttgrid_tensor_page_count(tensor->tensor);
    bool *wrong = calloc((size_t)pages + 1, sizeof *wrong);
    if (!wrong)
        return ttg_fail_memory(job->problem);
    for (size_t i = 0; i < expect->values.count; i++)
        if (!ttg_is_close(got[i], want[i], expect->comparison.rtol, expect->comparison.atol))
            wrong[ttgrid_tensor_page_of(tensor->tensor, i)] = true;
    expect->wrong_pages = 0;
    for (uint32_t page = 0; page < pages; page++)
        if (wrong[page] && expect->wrong_pages++ == 0)
            expect->first_wrong_page = page;
    free(wrong);
    return true;
}

bool ttg_judge(struct ttg_job *job, struct ttg_job_tensor *tensor)
{
    struct ttg_expectation *expect = &tensor->expect;
    size_t count = expect->values.count;
    bool integers = holds_integers(tensor);
    void *values = download(job, tensor, count);
    double *got = values ? allocate(job, 2 * count, sizeof *got) : NULL;
    if (got) {
        double *want = got + count;
        for (size_t i = 0; i < count; i++)
            got[i] = integers ? (double)((int64_t *)values)[i] : ((float *)values)[i];
        ttg_npy_to_doubles(&expect->values, want);
        expect->comparison = ttg_compare(got, want, &expect->values, expect->criteria, integers);
        expect->judged = !expect->comparison.miss[0] || find_wrong_pages(job, tensor, got, want);
    }
    free(values);
    free(got);
    return expect->judged;
}

bool ttg_save(struct ttg_job *job, const struct ttg_job_tensor *tensor, struct ttg_outputs *outputs)
{
    const struct ttgrid_spec *spec = ttgrid_tensor_spec(tensor->tensor);
    size_t count = ttgrid_spec_volume(spec);
    char *values = download(job, tensor, count);
    if (!values)
        return false;
    enum ttgrid_dtype dtype = ttgrid_spec_dtype(spec);
    const char *descr = dtype == TTGRID_INT32    ? "<i4"
                        : dtype == TTGRID_UINT32 ? "<u4"
                        : dtype == TTGRID_UINT16 ? "<u2"
                        : dtype == TTGRID_UINT8  ? "|u1"
                                                 : "<f4";
    size_t width = (size_t)(descr[2] - '0');
    if (holds_integers(tensor)) /* keep the low bytes of each */
        for (size_t i = 0; i < count; i++)
            memmove(values + i * width, values + i * sizeof(int64_t), width);
    bool ok = ttg_npy_save(outputs, tensor->save, descr, (uint32_t)ttgrid_spec_rank(spec), ttgrid_spec_shape(spec),
                           values, width, job->problem);
    free(values);
    return ok;
}
