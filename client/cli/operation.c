/* A subcommand for each built-in operation. Its options are turned into a job of one step. */
#include "client/cli/command.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char output_name[] = "out";

/* Every tensor has these options, after its role: --b-dtype, --out-mem. Alone they mean the first input. */
static const struct {
    const char *option, *object, *key, *value, *help;
} tensor_keys[] = {
    {"dtype", NULL, "dtype", "NAME", "the data format of every input (bfloat16)"},
    {"layout", NULL, "layout", "NAME", "the layout of the first input (TILE)"},
    {"mem", NULL, "mem", "NAME", "where the first input lies (the operation chooses)"},
    {"shard-cores", "shard", "cores", "X0,Y0,X1,Y1", "a range of cores that hold its shards; may be repeated"},
    {"shard-shape", "shard", "shape", "H,W", "the height and width of a shard, in elements"},
    {"shard-orientation", "shard", "orientation", "NAME", "the order in which shards are dealt (ROW_MAJOR)"},
    {"pad", NULL, "pad", "X", "what its tile padding holds: a number or nan (0)"},
};
enum { TENSOR_KEYS = sizeof tensor_keys / sizeof tensor_keys[0], HIGHEST_CODE = 64 };

static const char *choice_name(const char *key, int code)
{
    if (strcmp(key, "dtype") == 0)
        return ttgrid_dtype_name((enum ttgrid_dtype)code);
    if (strcmp(key, "layout") == 0)
        return ttgrid_layout_name((enum ttgrid_layout)code);
    if (strcmp(key, "mem") == 0)
        return ttgrid_memory_name((enum ttgrid_memory)code);
    return strcmp(key, "orientation") == 0 ? ttgrid_orientation_name((enum ttgrid_orientation)code) : NULL;
}

struct option_name {
    char text[64];
};

static struct option_name tensor_option_name(const char *role, size_t key)
{
    struct option_name name;
    snprintf(name.text, sizeof name.text, "%s%s%s", role ? role : "", role ? "-" : "", tensor_keys[key].option);
    return name;
}

/* --help lists the options without a role, and its heading stands for the rest. */
static void add_tensor_options(struct ttg_command_line *line, const char *role)
{
    for (size_t i = 0; i < TENSOR_KEYS; i++) {
        struct ttg_option *option = ttg_add_option(line, tensor_option_name(role, i).text, tensor_keys[i].value,
                                                   role ? NULL : tensor_keys[i].help);
        size_t count = 0;
        for (int code = 0; code < HIGHEST_CODE; code++)
            if (choice_name(tensor_keys[i].key, code))
                option->choices[count++] = choice_name(tensor_keys[i].key, code);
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

static void put_tensor_key(struct ttg_session *session, json_t *tensor, const char *role, size_t key)
{
    const struct ttg_option *option = ttg_find_option(&session->line, tensor_option_name(role, key).text);
    if (!option->given)
        return;
    const char *part = tensor_keys[key].object;
    if (part && !json_object_get(tensor, part))
        ttg_session_put(session, tensor, part, json_object(), "a shard needs --shard-cores and --shard-shape");
    json_t *object = part ? json_object_get(tensor, part) : tensor;
    if (strcmp(tensor_keys[key].key, "cores") == 0) {
        char label[sizeof option->name + 2];
        snprintf(label, sizeof label, "--%s", option->name);
        ttg_session_put(session, object, "cores", json_incref(option->given), label);
    } else {
        ttg_session_put_option(session, object, tensor_keys[key].key, option);
    }
}

/* shared_keys is how many of the options without a role apply to it. */
static void put_tensor(struct ttg_session *session, const char *role, const char *file_key, const char *file,
                       size_t shared_keys)
{
    json_t *tensor = json_object();
    char label[80];
    snprintf(label, sizeof label, "tensor %s", role);
    ttg_session_put(session, ttg_child_object(session->document.root, "tensors"), role, tensor, label);
    if (file) /* no label, since its messages name the file */
        ttg_session_put(session, tensor, file_key, json_string_nocheck(file), "");
    for (size_t i = 0; i < TENSOR_KEYS; i++) {
        if (i < shared_keys)
            put_tensor_key(session, tensor, NULL, i);
        put_tensor_key(session, tensor, role, i);
    }
}

static bool put_inputs(const struct ttg_command *command, struct ttg_session *session, json_t *step)
{
    const char *role;
    for (size_t i = 0; (role = ttgrid_op_input_at(command->op, i)); i++) {
        const char *file =
            i < command->min_operands ? session->line.operands[i] : ttg_option_text(&session->line, role);
        if (file) {
            put_tensor(session, role, "file", file, i == 0 ? TENSOR_KEYS : 1);
            json_object_set_new(ttg_child_object(step, "inputs"), role, json_string(role));
        }
        for (size_t key = 0; !file && key < TENSOR_KEYS; key++)
            if (ttg_option_text(&session->line, tensor_option_name(role, key).text))
                return ttg_refuse(&session->problem, "--%s needs --%s", tensor_option_name(role, key).text, role);
    }
    return true;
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

static bool run(const struct ttg_command *command, struct ttg_session *session)
{
    struct ttg_command_line *line = &session->line;
    const char *output = ttg_option_text(line, "output");
    bool has_purpose = output || ttg_option_is_on(line, "verify") || ttg_option_is_on(line, "time") ||
                       ttg_option_text(line, "trace") || ttg_option_text(line, "noc_trace") ||
                       ttg_option_text(line, "report") || session->run.dry;
    if (!has_purpose)
        return ttg_refuse(&session->problem, "%s needs -o FILE.npy, for its result", command->name);

    json_t *root = ttg_session_new_document(session),
           *step = json_pack("{ssss}", "op", command->name, "output", output_name);
    if (json_object_set_new(root, "steps", json_pack("[o]", step)) != 0)
        return ttg_fail_memory(&session->problem);
    if (!put_inputs(command, session, step))
        return false;
    put_tensor(session, output_name, "save", output, 0);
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
