#include "daemon/server/reply.h"

#include <stdlib.h>
#include <string.h>

#include "plan/codes.h"
#include "proto/wire/wire.h"

/* A finding with the messages that it points to. */
struct finding_parts {
    Ttg__Finding finding;
    Ttg__Finding__Core cores[TTG_MAX_CORES], *core_list[TTG_MAX_CORES];
    Ttg__Finding__Site sites[TTG_FINDING_SITES], *site_list[TTG_FINDING_SITES];
    char *lines[TTG_FINDING_SITES];
};

static void fill_finding(struct finding_parts *parts, const struct ttg_chip *chip, const struct ttg_digest_entry *entry)
{
    Ttg__Finding *finding = &parts->finding;
    ttg__finding__init(finding);
    finding->code = (char *)ttg_codes[entry->code].name;
    finding->level = (char *)ttg_level_names[entry->level];
    finding->message = entry->message;
    finding->details = entry->details ? (char *)entry->details : "";
    finding->cores = parts->core_list;
    finding->sites = parts->site_list;
    for (uint32_t index = 0; index < chip->cores; index++) {
        if (!entry->cores.has[index])
            continue;
        Ttg__Finding__Core *core = parts->core_list[finding->n_cores++] = &parts->cores[index];
        ttg__finding__core__init(core);
        core->x = ttg_core_logical(chip, index).x;
        core->y = ttg_core_logical(chip, index).y;
    }
    for (uint32_t i = 0; i < entry->site_count; i++) {
        Ttg__Finding__Site *site = parts->site_list[finding->n_sites++] = &parts->sites[i];
        ttg__finding__site__init(site);
        parts->lines[i] = ttg_place_text(entry->sites[i].place);
        site->file = (char *)entry->sites[i].place.file;
        site->line = entry->sites[i].place.line;
        site->thread = (char *)ttg_processor_names[entry->sites[i].processor];
        site->text = parts->lines[i] ? parts->lines[i] : "";
    }
}

static Ttg__NocCounters counters_of(const struct ttg_traffic *traffic)
{
    Ttg__NocCounters counters = TTG__NOC_COUNTERS__INIT;
    counters.reads = traffic->reads;
    counters.writes = traffic->writes;
    counters.multicasts = traffic->multicasts;
    counters.semaphore_ops = traffic->semaphore_ops;
    counters.dram_read_bytes = traffic->dram_read_bytes;
    counters.dram_write_bytes = traffic->dram_write_bytes;
    counters.l1_read_bytes = traffic->l1_read_bytes;
    counters.l1_write_bytes = traffic->l1_write_bytes;
    counters.multicast_bytes = traffic->multicast_bytes;
    return counters;
}

static uint8_t *pack_result(const struct ttg_job *job, size_t *size)
{
    const struct ttg_digest *digest = &job->digest;
    uint32_t count = digest->count < TTG_MAX_FINDINGS ? digest->count : TTG_MAX_FINDINGS;
    struct finding_parts *parts = calloc(count + 1, sizeof *parts);
    if (!parts)
        return NULL;
    Ttg__Finding *findings[TTG_MAX_FINDINGS];
    for (uint32_t i = 0; i < count; i++) {
        fill_finding(&parts[i], job->plan.chip, &digest->entries[i]);
        findings[i] = &parts[i].finding;
    }
    Ttg__NocCounters counters = counters_of(&job->traffic);
    Ttg__Result result = job->result;
    result.noc = &counters;
    result.findings = findings;
    result.n_findings = count;
    uint32_t left_out[TTG_LEVELS] = {0};
    for (uint32_t i = count; i < digest->count; i++)
        left_out[digest->entries[i].level]++;
    result.findings_left_out = left_out;
    result.n_findings_left_out = TTG_LEVELS;
    Ttg__Reply reply = TTG__REPLY__INIT;
    reply.body_case = TTG__REPLY__BODY_RESULT;
    reply.result = &result;
    uint8_t *frame = ttg_frame_pack(&reply.base, size);
    for (uint32_t i = 0; i < count * TTG_FINDING_SITES; i++)
        free(parts[i / TTG_FINDING_SITES].lines[i % TTG_FINDING_SITES]);
    free(parts);
    return frame;
}

static Ttg__Failure message_of(const struct ttg_failure *failure)
{
    Ttg__Failure message = TTG__FAILURE__INIT;
    message.kind = failure->kind;
    message.message = (char *)failure->message;
    return message;
}

uint8_t *ttg_failure_frame(const struct ttg_failure *failure, size_t *size)
{
    Ttg__Failure message = message_of(failure);
    Ttg__Reply reply = TTG__REPLY__INIT;
    reply.body_case = TTG__REPLY__BODY_FAILURE;
    reply.failure = &message;
    return ttg_frame_pack(&reply.base, size);
}

uint8_t *ttg_build_frame(const struct ttg_build_step *step, size_t *size)
{
    const struct ttg_build *build = &step->build;
    Ttg__Built__Module modules[TTG_MAX_KERNELS], *module_list[TTG_MAX_KERNELS];
    Ttg__Built built = TTG__BUILT__INIT;
    built.modules = module_list;
    built.n_modules = build->kernel_count;
    for (size_t i = 0; i < build->kernel_count; i++) {
        ttg__built__module__init(module_list[i] = &modules[i]);
        modules[i].path = build->kernels[i].module;
        modules[i].files = build->kernels[i].files;
        modules[i].n_files = build->kernels[i].file_count;
        modules[i].tree_files = build->kernels[i].tree_files;
        modules[i].n_tree_files = build->kernels[i].tree_file_count;
    }
    if (build->output)
        built.output = build->output;
    Ttg__Failure failure = message_of(&step->failure);
    built.failure = step->failure.failed ? &failure : NULL;
    Ttg__Reply reply = TTG__REPLY__INIT;
    reply.body_case = TTG__REPLY__BODY_BUILT;
    reply.built = &built;
    return ttg_frame_pack(&reply.base, size);
}

uint8_t *ttg_job_frame(struct ttg_job *job, size_t *size)
{
    uint8_t *frame = job->failure.failed ? NULL : pack_result(job, size);
    if (frame)
        return frame;
    ttg_out_of_memory(&job->failure);
    return ttg_failure_frame(&job->failure, size);
}
