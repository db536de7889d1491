/* The findings, and the waits of a program that has hung. */
#include "analysis/hangs/hang.h"
#include "analysis/report/writer.h"
#include "plan/codes.h"

static void put_members(struct ttg_writer *writer, const char *key, const bool *has, uint32_t count)
{
    ttg_put_open(writer, key, '[');
    for (uint32_t i = 0; i < count; i++)
        if (has[i])
            ttg_put_count(writer, NULL, i);
    ttg_put_close(writer, ']');
}

static void put_finding(struct ttg_writer *writer, const struct ttg_digest_entry *entry)
{
    const struct ttg_code_info *code = &ttg_codes[entry->code];
    const char *fix = ttg_usual_fix(entry->code, entry->message);
    ttg_put_open(writer, NULL, '{');
    ttg_put_text(writer, "code", code->name);
    ttg_put_text(writer, "level", ttg_level_names[entry->level]);
    ttg_put_text(writer, "message", entry->message);
    ttg_put_text(writer, "details", entry->details ? entry->details : "");
    ttg_put_text(writer, "onSilicon", code->on_silicon ? code->on_silicon : "");
    ttg_put_text(writer, "fix", fix ? fix : "");
    put_members(writer, "cores", entry->cores.has, writer->report->plan->chip->cores);
    ttg_put_open(writer, "sites", '[');
    for (uint32_t i = 0; i < entry->site_count; i++) {
        ttg_put_open(writer, NULL, '{');
        ttg_put_place(writer, entry->sites[i].place, true);
        ttg_put_count(writer, "processor", entry->sites[i].processor);
        ttg_put_close(writer, '}');
    }
    ttg_put_close(writer, ']');
    ttg_put_close(writer, '}');
}

static void put_subject(struct ttg_writer *writer, const struct ttg_wait *wait)
{
    char subject[2 * sizeof(struct ttg_phrase)] = "";
    FILE *out = fmemopen(subject, sizeof subject - 1, "w");
    if (out) {
        ttg_wait_print_subject(out, writer->report->plan, wait);
        fclose(out);
    }
    ttg_put_text(writer, "subject", subject);
}

static void put_wait(struct ttg_writer *writer, const struct ttg_wait *wait)
{
    const struct ttg_report *report = writer->report;
    struct ttg_site site = ttg_site_of(wait->core, wait->processor, wait->condition.site);
    ttg_put_open(writer, NULL, '{');
    ttg_put_count(writer, "core", wait->core);
    ttg_put_count(writer, "processor", wait->processor);
    ttg_put_count(writer, "stream", wait->stream);
    ttg_put_place(writer, ttg_source_place(report->sources, site), true);
    put_subject(writer, wait);
    ttg_put_bool(writer, "cause", wait->is_cause);
    ttg_put_bool(writer, "guessed", wait->guessed);
    put_members(writer, "suppliers", wait->suppliers, report->plan->chip->cores * TTG_PROCESSORS);
    ttg_put_close(writer, '}');
}

void ttg_put_faults(struct ttg_writer *writer)
{
    const struct ttg_report *report = writer->report;
    ttg_put_open(writer, "findings", '[');
    for (uint32_t i = 0; i < report->digest->count && i < TTG_MAX_FINDINGS; i++)
        put_finding(writer, &report->digest->entries[i]);
    ttg_put_close(writer, ']');
    ttg_put_count(writer, "findingCount", report->digest->count);
    ttg_put_open(writer, "waits", '[');
    for (uint32_t i = 0; report->hang && i < report->hang->count; i++)
        put_wait(writer, &report->hang->waits[i]);
    ttg_put_close(writer, ']');
}
