/* A subcommand for each built-in operation. Its options are turned into a job of one step. */
#include "client/cli/command.h"
#include "client/job/tensor.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char output_name[] = "out";

struct option_name {
    char text[64];
};

/* Every tensor has these options, after its role: --b-dtype, --out-shard-shape. Alone they mean the first input. */
static struct option_name tensor_option_name(const char *role, const struct ttg_tensor_key *key)
{
    struct option_name name;
    snprintf(name.text, sizeof name.text, "%s%s%s%s%s", role ? role : "", role ? "-" : "",
             key->within ? key->within : "", key->within ? "-" : "", key->key);
    return name;
}

/* --help lists the options without a role, and its heading stands for the rest. */
static void add_tensor_options(struct ttg_command_line *line, const char *role)
{
    for (const struct ttg_tensor_key *key = ttg_tensor_keys; key->key; key++) {
        if (!key->help)
            continue;
        struct ttg_option *option =
            ttg_add_option(line, tensor_option_name(role, key).text, key->value, role ? NULL : key->help);
        if (key->choices)
            ttg_set_choices(option, key->choices);
    }
}

static void declare(const struct ttg_command *command, struct ttg_command_line *line)
{
    const struct ttgrid_op *op = command->op;
    const char *role;
    line->heading = "Files";
    ttg_add_option(line, "output", "FILE.npy", "where to write the result")->letter = 'o';
    for (size_t i = ttgrid_op_required_inputs(op); (role = ttgrid_op_input_at(op, i)); i++)
        ttg_add_option(line, role, "FILE.npy", ttgrid_op_input_help(op, i));

    line->heading = "Tensors (put an input's name, or \"out\", in front for that tensor alone: --a-mem, --out-dtype)";
    add_tensor_options(line, NULL);
    add_tensor_options(line, output_name);
    for (size_t i = 0; (role = ttgrid_op_input_at(op, i)); i++)
        add_tensor_options(line, role);

    line->heading = "The operation";
    for (size_t i = 0; ttgrid_op_field_at(op, i); i++)
        ttg_add_field(line, ttgrid_op_field_at(op, i));
}

/* NULL unless the key has an option, and it was given. */
static const struct ttg_option *given_option(struct ttg_session *session, const char *role,
                                             const struct ttg_tensor_key *key)
{
    const struct ttg_option *option =
        key->help ? ttg_find_option(&session->line, tensor_option_name(role, key).text) : NULL;
    return option && option->given ? option : NULL;
}

static void put_tensor_key(struct ttg_session *session, json_t *tensor, const char *role,
                           const struct ttg_tensor_key *key)
{
    const struct ttg_option *option = given_option(session, role, key);
    if (!option)
        return;
    if (key->within && !json_object_get(tensor, key->within))
        ttg_session_put(session, tensor, key->within, json_object(), "a shard needs --shard-cores and --shard-shape");
    json_t *object = key->within ? json_object_get(tensor, key->within) : tensor;
    if (key->is_list) {
        char label[sizeof option->name + 2];
        snprintf(label, sizeof label, "--%s", option->name);
        ttg_session_put(session, object, key->key, json_incref(option->given), label);
    } else {
        ttg_session_put_option(session, object, key->key, option);
    }
}

enum position { FIRST_INPUT, OTHER_INPUT, OUTPUT };

static void put_tensor(struct ttg_session *session, const char *role, const char *file, enum position position)
{
    json_t *tensor = json_object();
    char label[80];
    snprintf(label, sizeof label, "tensor %s", role);
    ttg_session_put(session, ttg_child_object(session->document.root, "tensors"), role, tensor, label);
    if (file) /* no label, since its messages name the file */
        ttg_session_put(session, tensor, position == OUTPUT ? "save" : "file", json_string_nocheck(file), "");
    for (const struct ttg_tensor_key *key = ttg_tensor_keys; key->key; key++) {
        if (position == FIRST_INPUT || (position == OTHER_INPUT && key->for_every_input))
            put_tensor_key(session, tensor, NULL, key);
        put_tensor_key(session, tensor, role, key);
    }
}

static enum ttgrid_status put_inputs(const struct ttg_command *command, struct ttg_session *session, json_t *step)
{
    const char *role;
    for (size_t i = 0; (role = ttgrid_op_input_at(command->op, i)); i++) {
        const char *file =
            i < command->min_operands ? session->line.operands[i] : ttg_option_text(&session->line, role);
        if (file) {
            put_tensor(session, role, file, i == 0 ? FIRST_INPUT : OTHER_INPUT);
            json_object_set_new(ttg_child_object(step, "inputs"), role, json_string(role));
        }
        for (const struct ttg_tensor_key *key = ttg_tensor_keys; !file && key->key; key++)
            if (given_option(session, role, key))
                return ttg_invalid("--%s needs --%s", tensor_option_name(role, key).text, role);
    }
    return TTGRID_OK;
}

static void put_fields(const struct ttg_command *command, struct ttg_session *session, json_t *step)
{
    const struct ttgrid_field *field;
    for (size_t i = 0; (field = ttgrid_op_field_at(command->op, i)); i++) {
        const struct ttg_option *option = session->line.options;
        while (option->field != field)
            option++;
        const char *name = ttgrid_field_name(field), *dot = strchr(name, '.');
        char group[64];
        snprintf(group, sizeof group, "%.*s", (int)strcspn(name, "."), name);
        ttg_session_put_option(session, dot ? ttg_child_object(step, group) : step, dot ? dot + 1 : name, option);
    }
}

static enum ttgrid_status run(const struct ttg_command *command, struct ttg_session *session)
{
    struct ttg_command_line *line = &session->line;
    const char *output = ttg_option_text(line, "output");
    bool has_purpose = output || ttg_option_is_on(line, "verify") || ttg_option_is_on(line, "time") ||
                       ttg_option_text(line, "trace") || ttg_option_text(line, "noc_trace") ||
                       ttg_option_text(line, "report") || ttg_option_is_on(line, "dry_run");
    if (!has_purpose)
        return ttg_invalid("%s needs -o FILE.npy, for its result", command->name);

    json_t *root = ttg_session_new_document(session),
           *step = json_pack("{ssss}", "op", command->name, "output", output_name);
    if (json_object_set_new(root, "steps", json_pack("[o]", step)) != 0)
        return ttg_no_memory();
    if (put_inputs(command, session, step) != TTGRID_OK)
        return TTGRID_INVALID;
    put_tensor(session, output_name, output, OUTPUT);
    put_fields(command, session, step);
    session->run.place_inputs = true;
    return ttg_session_run_job(session);
}

struct ttg_command ttg_operation_command(const struct ttgrid_op *op)
{
    struct ttg_command command = {
        .name = ttgrid_op_name(op),
        .summary = ttgrid_op_summary(op),
        .min_operands = ttgrid_op_required_inputs(op),
        .max_operands = ttgrid_op_required_inputs(op),
        .op = op,
        .declare = declare,
        .run = run,
    };
    char *end = command.usage;
    for (size_t i = 0; i < command.min_operands; i++) {
        const char *role = ttgrid_op_input_at(op, i);
        for (size_t j = 0; role[j] && j < 12; j++)
            *end++ = (char)toupper((unsigned char)role[j]);
        end = stpcpy(end, ".npy ");
    }
    stpcpy(end, "-o OUT.npy");
    return command;
}
