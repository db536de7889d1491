/* ttgrid-submit compile. Its options are turned into one entry of a program's "kernels". */
#include "client/cli/command.h"
#include "client/job/steps.h"
#include "client/lib/enums.h"

#include <stdio.h>
#include <string.h>

/* The fields are static, so they outlive the kernel that lists them. */
static void add_config_fields(struct ttg_command_line *line, enum ttgrid_kernel_type type)
{
    struct ttgrid_program *program = ttgrid_program_new();
    const struct ttgrid_settings *config =
        ttgrid_kernel_config(ttgrid_program_add_kernel(program, "any.c", type, &(struct ttgrid_range){0}, 1));
    for (size_t i = 0; ttgrid_settings_field_at(config, i); i++)
        ttg_add_field(line, ttgrid_settings_field_at(config, i));
    ttgrid_program_free(program);
}

static void declare(const struct ttg_command *command, struct ttg_command_line *line)
{
    (void)command;
    line->heading = "The kernel";
    ttg_set_choices(ttg_add_option(line, "as", "TYPE", "what it is compiled as"), ttg_kernel_type_names);
    ttg_add_option(line, "define", "NAME[=VALUE]", "a preprocessor definition; may be repeated")->letter = 'D';
    ttg_add_option(line, "include", "DIR", "a folder to search for headers; may be repeated")->letter = 'I';
    ttg_add_option(line, "compile-time-args", "N,N,...", "its compile-time arguments")->repeats = true;
    ttg_add_option(line, "named-compile-time-arg", "NAME=N", "a named compile-time argument; may be repeated");
    line->heading = "With --as compute";
    add_config_fields(line, TTGRID_COMPUTE);
    line->heading = "With --as data_movement";
    add_config_fields(line, TTGRID_DATA_MOVEMENT);
}

/* As for a compiler, a name alone has the value 1. */
static json_t *assignments(struct ttg_command_line *line, const char *name)
{
    const json_t *given = ttg_find_option(line, name)->given;
    json_t *object = json_object();
    for (size_t i = 0; i < json_array_size(given); i++) {
        const char *text = json_string_value(json_array_get(given, i));
        size_t length = strcspn(text, "=");
        json_object_setn_new_nocheck(object, text, length, json_string_nocheck(text[length] ? text + length + 1 : "1"));
    }
    return object;
}

static json_t *split_at_commas(const struct ttg_option *option)
{
    json_t *joined = ttg_option_json(option), *list = json_array();
    for (const char *text = joined ? json_string_value(joined) : ""; *text;) {
        size_t length = strcspn(text, ",");
        json_array_append_new(list, json_stringn_nocheck(text, length));
        text += length + (text[length] == ',');
    }
    json_decref(joined);
    return list;
}

/* Returns false if memory ran out. */
static bool describe_kernel(struct ttg_session *session, json_t *kernel)
{
    struct ttg_command_line *line = &session->line;
    json_t *config = ttg_child_object(kernel, "config");
    json_object_set_new(kernel, "kernel_source", json_string_nocheck(line->operands[0]));
    json_object_set_new(kernel, "core_ranges", json_pack("[ii]", 0, 0));
    ttg_session_put_option(session, config, "type", ttg_find_option(line, "as"));
    ttg_session_put(session, kernel, "defines", assignments(line, "define"), "-D");
    ttg_session_put(session, kernel, "include_paths", json_incref(ttg_find_option(line, "include")->given), "-I");
    ttg_session_put(session, kernel, "compile_time_args", split_at_commas(ttg_find_option(line, "compile-time-args")),
                    "--compile-time-args");
    ttg_session_put(session, kernel, "named_compile_time_args", assignments(line, "named-compile-time-arg"),
                    "--named-compile-time-arg");
    for (const struct ttg_option *option = line->options; option < line->options + line->option_count; option++)
        if (option->field && !ttgrid_settings_field(session->job.options, ttgrid_field_name(option->field)))
            ttg_session_put_option(session, config, ttgrid_field_name(option->field), option);
    return config != NULL;
}

static enum ttgrid_status run(const struct ttg_command *command, struct ttg_session *session)
{
    (void)command;
    if (!ttg_option_text(&session->line, "as"))
        return ttg_invalid("compile needs --as reader, --as writer or --as compute");
    if (!describe_kernel(session, ttg_session_new_document(session)))
        return ttg_no_memory();
    struct ttg_json_node kernel = ttg_root(&session->document);
    struct ttgrid_program *program = ttgrid_program_new();
    enum ttgrid_status status = ttg_status_of(&kernel, ttg_read_kernel(&session->job, &kernel, program));
    if (status == TTGRID_OK)
        status = ttg_session_open_device(session);
    if (status == TTGRID_OK)
        status = ttgrid_program_compile(session->run.device, program, session->job.options, session->run.result);
    ttgrid_program_free(program);
    if (status == TTGRID_OK && !session->json && !ttg_option_is_on(&session->line, "quiet"))
        printf("%s compiles\n", session->line.operands[0]);
    return status;
}

const struct ttg_command ttg_compile_command = {
    .name = "compile",
    .summary = "check that a kernel compiles",
    .usage = "KERNEL --as reader|writer|compute",
    .min_operands = 1,
    .max_operands = 1,
    .declare = declare,
    .run = run,
};
