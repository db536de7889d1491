/* Any bytes as a job file, read as far as is possible without a device. */
#include "client/job/job.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

/* The job's paths must stay in the corpus's folder of files. */
static bool leaves_folder(json_t *json)
{
    const char *text = json_string_value(json);
    bool leaves = text && (text[0] == '/' || text[0] == '\\' || strstr(text, ".."));
    for (size_t i = 0; i < json_array_size(json); i++)
        leaves |= leaves_folder(json_array_get(json, i));
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        leaves |= leaves_folder(json_object_iter_value(at));
    return leaves;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ttg_document document;
    struct ttg_job_file job = {.options = ttgrid_options_new()};
    enum ttgrid_status status = ttg_document_parse(FUZZ_FILES "/job.json", (const char *)data, size, &document);
    if (status == TTGRID_OK && !leaves_folder(document.root))
        status = ttg_job_file_read(&document, &job);
    REQUIRE(status == TTGRID_OK || (status == TTGRID_INVALID && strstr(ttgrid_error(), "/job.json:")));
    ttgrid_options_free(job.options);
    ttg_job_file_free(&job);
    ttg_document_free(&document);
    return 0;
}
