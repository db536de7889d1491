#include "client/metal/device/ops_row.h"

#include <string.h>

#include "plan/json_text.h"
#include "proto/shared/finding.h"

#define NAME_OF(names, index) ((index) < sizeof(names) / sizeof *(names) && (names)[index] ? (names)[index] : "UNKNOWN")

/* In the order of tt-metal's enumerations. */
static const char *const dtypes[] = {"BFLOAT16", "FLOAT32", "UINT32",   "BFLOAT8_B", "BFLOAT4_B", "UINT8",
                                     "UINT16",   "INT32",   "FP8_E4M3", "INT8",      "FLOAT16"};
static const char *const layouts[] = {"ROW_MAJOR", "TILE"};
static const char *const buffer_types[] = {"DRAM", "L1", "SYSTEM_MEMORY", "L1_SMALL", "TRACE"};
static const char *const memory_layouts[] = {"INTERLEAVED",   NULL,        "HEIGHT_SHARDED", "WIDTH_SHARDED",
                                             "BLOCK_SHARDED", "ND_SHARDED"};

static void set_of_operand(json_t *row, const char *role, uint32_t index, const char *field, json_t *value)
{
    char column[64];
    snprintf(column, sizeof column, "%s_%u_%s", role, index, field);
    json_object_set_new(row, column, value);
}

static void add_operands(json_t *row, const char *role, const struct ttg_operand_list *list)
{
    static const char *const sides[] = {"W_PAD[LOGICAL]", "Z_PAD[LOGICAL]", "Y_PAD[LOGICAL]", "X_PAD[LOGICAL]"};
    for (uint32_t i = 0; i < list->count; i++) {
        const struct ttg_seen_operand *operand = &list->items[i];
        for (size_t side = 0; side < TTG_OPERAND_RANK; side++)
            set_of_operand(row, role, i, sides[side],
                           json_sprintf("%u[%u]", operand->padded[side], operand->logical[side]));
        set_of_operand(row, role, i, "LAYOUT", json_string(NAME_OF(layouts, operand->layout)));
        set_of_operand(row, role, i, "DATATYPE", json_string(NAME_OF(dtypes, operand->dtype)));
        set_of_operand(row, role, i, "MEMORY",
                       operand->on_device ? json_sprintf("DEV_0_%s_%s", NAME_OF(buffer_types, operand->buffer_type),
                                                         NAME_OF(memory_layouts, operand->memory_layout))
                                          : json_string("HOST"));
    }
}

static void print_operand(FILE *out, const struct ttg_seen_operand *operand)
{
    size_t side = 0;
    while (side < TTG_OPERAND_RANK - 2 && operand->logical[side] == 1)
        side++;
    for (; side < TTG_OPERAND_RANK; side++)
        fprintf(out, "%u%c", operand->logical[side], side + 1 < TTG_OPERAND_RANK ? 'x' : ' ');
    for (const char *letter = NAME_OF(dtypes, operand->dtype); *letter; letter++)
        fputc(*letter >= 'A' && *letter <= 'Z' ? *letter - 'A' + 'a' : *letter, out);
    if (operand->on_device && operand->buffer_type != 0)
        fprintf(out, " %s", NAME_OF(buffer_types, operand->buffer_type));
    if (operand->memory_layout != 0)
        fputs(" sharded", out);
}

struct ttg_operands_text ttg_operands_text(const struct ttg_operand_list *list)
{
    enum { LISTED = 4 };
    struct ttg_operands_text brief = {""};
    FILE *out = fmemopen(brief.text, sizeof brief.text - 1, "w");
    if (!out)
        return brief;
    for (uint32_t i = 0; i < list->count && i < LISTED; i++) {
        fputs(i > 0 ? ", " : "", out);
        print_operand(out, &list->items[i]);
    }
    if (list->count > LISTED)
        fprintf(out, ", %u more", list->count - LISTED);
    fclose(out);
    return brief;
}

/* A card's file has semicolons for commas, and its readers split on them. */
static json_t *attributes_text(const struct ttg_seen_operands *operands)
{
    char text[sizeof operands->attributes];
    memcpy(text, operands->attributes, sizeof text);
    for (char *comma = text; (comma = strchr(comma, ',')) != NULL;)
        *comma = ';';
    return ttg_json_text(text);
}

static void add_fidelity(json_t *row, const struct ttgrid_program *program)
{
    uint32_t phases = 0;
    for (size_t i = 0; i < program->kernel_count; i++) {
        struct ttg_configured_kernel kernel;
        ttg_kernel_configure(program->kernels[i], &kernel);
        if (kernel.message.compute && kernel.compute.phases > phases)
            phases = kernel.compute.phases;
    }
    if (phases > 0)
        json_object_set_new(row, "MATH FIDELITY", json_string(ttg_fidelity_names[phases - 1]));
}

json_t *ttg_ops_row_new(const struct ttg_chip *chip, const struct ttgrid_program *program,
                        const struct ttg_operation_note *operation, const struct ttg_seen_operands *operands)
{
    json_t *row = json_pack(
        "{so ss ss ss so ss}", "OP CODE", ttg_json_text(operation->name[0] ? operation->name : "Program"), "OP TYPE",
        "tt_dnn_device", "DEVICE ID", "0", "DEVICE ARCH",
        strcmp(chip->arch->name, "wormhole") == 0 ? "wormhole_b0" : chip->arch->name, "AVAILABLE WORKER CORE COUNT",
        json_sprintf("%u", chip->cores), "PROGRAM CACHE HIT", operation->is_new ? "False" : "True");
    add_fidelity(row, program);
    if (operation->file[0]) {
        json_object_set_new(row, "PYTHON FILE", ttg_json_text(operation->file));
        json_object_set_new(row, "PYTHON LINE", json_sprintf("%u", operation->line));
    }
    if (operands) {
        json_object_set_new(row, "ATTRIBUTES", attributes_text(operands));
        add_operands(row, "INPUT", &operands->inputs);
        add_operands(row, "OUTPUT", &operands->outputs);
    }
    return row;
}

void ttg_ops_row_add_run(json_t *row, const struct ttg_chip *chip, const Ttg__Result *run,
                         const struct ttg_replay *replay)
{
    json_object_set_new(row, "CORE COUNT", json_sprintf("%u", run->cores));
    json_object_set_new(row, "DEVICE KERNEL DURATION [ns]",
                        json_sprintf("%.0f", (double)run->device_cycles / chip->arch->timing->clock_ghz));
    if (replay) {
        json_object_set_new(row, "METAL TRACE ID", json_sprintf("%u", replay->trace));
        json_object_set_new(row, "METAL TRACE REPLAY SESSION ID", json_sprintf("%u", replay->count));
    }
}
