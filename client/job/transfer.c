#include "client/job/transfer.h"

#include <stdlib.h>
#include <string.h>

#include "chip/format.h"
#include "client/job/npy_values.h"
#include "client/lib/settings.h"

/* Room for a tensor's values as the library takes them: int64_t for an integer dtype, and float for any other. */
static void *new_values(const struct ttgrid_spec *spec)
{
    bool integers = ttgrid_dtype_is_integer(ttgrid_spec_dtype(spec));
    return calloc(ttgrid_spec_volume(spec) + 1, integers ? sizeof(int64_t) : sizeof(float));
}

static enum ttgrid_status write_values(const struct ttg_job_tensor *tensor, struct ttgrid_tensor *target,
                                       const void *values)
{
    const struct ttgrid_spec *spec = ttgrid_tensor_spec(target);
    if (ttgrid_dtype_is_integer(ttgrid_spec_dtype(spec)))
        return ttgrid_tensor_write_ints(target, values, tensor->values.count);
    if (ttg_check_blocks(spec, values, ttg_npy_origin(&tensor->values)) != TTGRID_OK)
        return ttg_invalid("%s: %s", tensor->file, ttgrid_error());
    return ttgrid_tensor_write(target, values, tensor->values.count);
}

static enum ttgrid_status upload_to(struct ttg_job_tensor *tensor, struct ttgrid_tensor *target)
{
    const struct ttgrid_spec *spec = ttgrid_tensor_spec(target);
    void *values = new_values(spec);
    enum ttgrid_status status =
        values ? ttg_npy_read_for(&tensor->values, ttgrid_spec_dtype(spec), values) : ttg_no_memory();
    if (status == TTGRID_OK)
        status = write_values(tensor, target, values);
    free(values);
    return status;
}

/* The file's shape has the same pages as the tensor's. */
static enum ttgrid_status upload_padded(struct ttg_job_tensor *tensor)
{
    if (ttgrid_spec_layout(tensor->spec) != TTGRID_TILE)
        return ttg_invalid("only a tensor in the TILE layout can be padded");
    uint32_t shape[TTGRID_MAX_RANK];
    for (size_t i = 0; i < tensor->values.rank; i++)
        shape[i] = (uint32_t)tensor->values.shape[i];
    struct ttgrid_tensor *view = NULL;
    enum ttgrid_status status = ttgrid_tensor_view(tensor->tensor, shape, tensor->values.rank, &view);
    if (status == TTGRID_OK)
        status = upload_to(tensor, view);
    ttgrid_tensor_free(view);
    return status;
}

enum ttgrid_status ttg_upload(struct ttg_job_tensor *tensor)
{
    return ttg_status_at(&tensor->node, tensor->padded ? upload_padded(tensor) : upload_to(tensor, tensor->tensor));
}

/* values is from new_values(). */
static enum ttgrid_status download(const struct ttgrid_tensor *tensor, void *values)
{
    const struct ttgrid_spec *spec = ttgrid_tensor_spec(tensor);
    if (!values)
        return ttg_no_memory();
    if (ttgrid_dtype_is_integer(ttgrid_spec_dtype(spec)))
        return ttgrid_tensor_read_ints(tensor, values, ttgrid_spec_volume(spec));
    return ttgrid_tensor_read(tensor, values, ttgrid_spec_volume(spec));
}

static enum ttgrid_status download_doubles(const struct ttgrid_tensor *tensor, double *doubles)
{
    const struct ttgrid_spec *spec = ttgrid_tensor_spec(tensor);
    const bool integers = ttgrid_dtype_is_integer(ttgrid_spec_dtype(spec));
    void *values = new_values(spec);
    enum ttgrid_status status = download(tensor, values);
    for (size_t i = 0, count = ttgrid_spec_volume(spec); status == TTGRID_OK && i < count; i++)
        doubles[i] = integers ? (double)((int64_t *)values)[i] : ((float *)values)[i];
    free(values);
    return status;
}

static enum ttgrid_status count_wrong_pages(struct ttg_job_tensor *tensor, const bool *wrong_values)
{
    struct ttg_expectation *expect = &tensor->expect;
    uint32_t pages = ttgrid_tensor_page_count(tensor->tensor);
    bool *wrong = calloc((size_t)pages + 1, sizeof *wrong);
    if (!wrong)
        return ttg_no_memory();
    for (size_t i = 0; i < expect->values.count; i++)
        if (wrong_values[i])
            wrong[ttgrid_tensor_page_of(tensor->tensor, i)] = true;
    expect->wrong_pages = 0;
    for (uint32_t page = 0; page < pages; page++)
        if (wrong[page] && expect->wrong_pages++ == 0)
            expect->first_wrong_page = page;
    free(wrong);
    return TTGRID_OK;
}

enum ttgrid_status ttg_judge(const struct ttg_job_file *job, struct ttg_job_tensor *tensor)
{
    struct ttg_expectation *expect = &tensor->expect;
    const size_t count = expect->values.count;
    double *got = calloc(count + 1, sizeof *got), *want = calloc(count + 1, sizeof *want);
    bool *wrong = calloc(count + 1, sizeof *wrong);
    const struct ttg_pairs pairs = {.got = got,
                                    .want = want,
                                    .wrong = wrong,
                                    .array = &expect->values,
                                    .dtype = ttgrid_spec_dtype(ttgrid_tensor_spec(tensor->tensor))};
    enum ttgrid_status status = got && want && wrong ? download_doubles(tensor->tensor, got) : ttg_no_memory();
    if (status == TTGRID_OK)
        status = ttg_npy_read_doubles(&expect->values, want);
    if (status == TTGRID_OK)
        status = ttg_compare(&pairs, expect->criteria, &expect->comparison);
    if (status == TTGRID_OK && expect->comparison.miss[0])
        status = count_wrong_pages(tensor, wrong);
    uint32_t gap;
    if (status == TTGRID_OK && !expect->comparison.miss[0] && !ttg_setting_bool(job->options, "skip_math", false) &&
        ttgrid_tensor_has_gap(tensor->tensor, &gap))
        snprintf(expect->comparison.miss, sizeof expect->comparison.miss,
                 "nothing has written page %u, which matches only by chance", gap);
    expect->judged = status == TTGRID_OK;
    free(got);
    free(want);
    free(wrong);
    return status;
}

enum ttgrid_status ttg_save(const struct ttg_job_tensor *tensor, struct ttg_outputs *outputs)
{
    const struct ttgrid_spec *spec = ttgrid_tensor_spec(tensor->tensor);
    const struct ttg_format_info *format = ttg_format_info(ttgrid_spec_dtype(spec));
    char *values = new_values(spec);
    enum ttgrid_status status = download(tensor->tensor, values);
    if (status == TTGRID_OK && format->kind == TTG_INTEGER) /* keep the low bytes of each */
        for (size_t i = 0, count = ttgrid_spec_volume(spec); i < count; i++)
            memmove(values + i * format->value_bytes, values + i * sizeof(int64_t), format->value_bytes);
    if (status == TTGRID_OK)
        status = ttg_npy_save(outputs, tensor->save, spec, values);
    free(values);
    return status;
}
