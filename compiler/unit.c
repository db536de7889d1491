#include "compiler/unit.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "chip/format.h"
#include "compiler/bindings.h"
#include "compiler/descriptors.h"
#include "compiler/own_inits.h"
#include "compiler/tokens.h"

struct fact {
    const char *name;
    uint32_t value;
};

static void write_facts(FILE *unit, const struct fact *facts)
{
    for (; facts->name; facts++)
        fprintf(unit, "#define %s %" PRIu32 "\n", facts->name, facts->value);
}

/* A tree has the other facts in its headers. */
static void write_arch(FILE *unit, const struct ttg_task *task)
{
    const struct ttg_arch *arch = task->build->chip->arch;
    fputs("#define ARCH_", unit);
    for (const char *letter = arch->name; *letter; letter++)
        fputc(toupper((unsigned char)*letter), unit);
    fprintf(unit, " 1\n#define NUM_DRAM_BANKS %" PRIu32 "\n", arch->dram_banks);
    if (task->tree)
        write_facts(unit, (const struct fact[]){{"TTGRID_TREE", 1},
                                                {"TTGRID_RELEASE", task->release},
                                                {"TENSIX_FIRMWARE", 1},
                                                {"LOCAL_MEM_EN", 0},
                                                {"PROGRAMMABLE_CORE_TYPE", 0},
                                                {"DISABLE_SFPLOADMACRO", 1},
                                                {0}});
    else
        write_facts(unit, (const struct fact[]){{"DRAM_ALIGNMENT", arch->dram_alignment},
                                                {"MEM_L1_SIZE", arch->l1_bytes},
                                                {"NOC_MAX_BURST_SIZE", arch->max_packet_bytes},
                                                {"NOC_WORD_BYTES", arch->flit_bytes},
                                                {"NOC_X_SIZE", arch->torus.x},
                                                {"NOC_Y_SIZE", arch->torus.y},
                                                {"VIRTUAL_TENSIX_START_X", arch->virtual_x[0]},
                                                {"VIRTUAL_TENSIX_START_Y", arch->virtual_y[0]},
                                                {"TTGRID_CBS", arch->cbs},
                                                {0}});
}

/* A compute kernel's passes are told apart on the command line. */
static void write_processor(FILE *unit, const struct ttg_kernel_description *kernel)
{
    if (kernel->processor == TTG_COMPUTE)
        fputs("#define PROCESSOR_INDEX (2 + COMPILE_FOR_TRISC)\n", unit);
    else
        write_facts(unit, (const struct fact[]){
                              {kernel->processor == TTG_RISCV_0 ? "COMPILE_FOR_BRISC" : "COMPILE_FOR_NCRISC", 1},
                              {"PROCESSOR_INDEX", kernel->processor},
                              {"NOC_INDEX", kernel->noc},
                              {"NOC_MODE", kernel->dynamic_noc},
                              {0}});
}

static void write_compute_settings(FILE *unit, const struct ttg_compute_config *config)
{
    write_facts(unit, (const struct fact[]){{"TTGRID_MATH_FIDELITY", config->phases > 1 ? config->phases : 0},
                                            {"TTGRID_FP32_DEST", ttg_dst_is_wide(config->dst_format)},
                                            {"TTGRID_FULL_SYNC", config->full_sync != 0},
                                            {"TTGRID_APPROX", config->approximate != 0},
                                            {0}});
}

/* For api/tree/ttgrid_cxx/job_accessors.h. */
static void write_long_accessors(FILE *unit, const struct ttg_kernel_description *kernel)
{
    fputs("#define TTGRID_JOB_ACCESSORS", unit);
    for (size_t i = 0, added = 0; i < kernel->arg_count; i++) {
        fprintf(unit, " TTGRID_LONG_WORD(%zu, %" PRIu32 "U)", i + added, kernel->args[i]);
        if (added < kernel->accessor_count && kernel->accessors[added].position == i) {
            fprintf(unit, " TTGRID_ACCESSOR(%zu, %zu) TTGRID_LONG_WORD(%zu, %" PRIu32 "U)", i, i + added, i + added + 1,
                    kernel->accessors[added].page_stride);
            added++;
        }
    }
    fputc('\n', unit);
}

static void write_arguments(FILE *unit, const struct ttg_kernel_description *kernel)
{
    for (size_t i = 0; i < kernel->arg_count; i++)
        fprintf(unit, "%s%" PRIu32, i ? "," : "#define KERNEL_COMPILE_TIME_ARGS ", kernel->args[i]);
    fputc('\n', unit);
    for (size_t i = 0; i < kernel->named_arg_count; i++) {
        fputs(i ? ",{" : "#define KERNEL_COMPILE_TIME_ARG_MAP {", unit);
        ttg_write_quoted(unit, kernel->named_args[i].name);
        fprintf(unit, ",%" PRIu32 "}", kernel->named_args[i].value);
    }
    fputc('\n', unit);
}

static void write_standalone_settings(FILE *unit, const struct ttg_task *task)
{
    const struct ttg_kernel_description *kernel = task->kernel;
    if (task->release)
        fprintf(unit, "#define TTGRID_RELEASE %" PRIu32 "\n", task->release);
    fprintf(unit, "#define TTGRID_UNKNOWN_PAGE_BYTES %" PRIu32 "\n#define TTGRID_FOR_EACH_ACCESSOR(X)",
            ttg_stands_alone(task) ? ttg_tile_bytes(ttg_format_info(TTG_BFLOAT16), TTG_FULL_TILE) : 0);
    for (size_t i = 0; i < kernel->accessor_count; i++)
        fprintf(unit, " X(%" PRIu32 "U, %" PRIu32 "U)", kernel->accessors[i].position,
                kernel->accessors[i].page_stride);
    fputc('\n', unit);
}

/* Writes either those that configure our headers, or the others. */
static bool write_defines(FILE *unit, struct ttg_task *task, bool ours)
{
    const struct ttg_kernel_description *kernel = task->kernel;
    fputs("#line 1 \"<defines>\"\n", unit);
    for (size_t i = 0; i < kernel->define_count; i++) {
        const char *name = kernel->defines[i].name;
        if ((strncmp(name, "TTGRID_", 7) == 0 || strcmp(name, "KERNEL_COMPILE_TIME_ARG_MAP") == 0) != ours)
            continue;
        size_t length = ttg_identifier_length(name);
        if (length == 0 || (name[length] != '\0' && name[length] != '(') || strpbrk(name, "\r\n"))
            return ttg_refuse(&task->failure, TTG_BAD_INPUT, "the define \"%s\" of %s is not a macro's name", name,
                              task->name);
        fprintf(unit, "#undef %.*s\n#define %s ", (int)length, name, name);
        for (const char *at = kernel->defines[i].value; *at; at++)
            fputc(*at == '\n' || *at == '\r' ? ' ' : *at, unit);
        fputs("\n\n", unit); /* a final backslash joins the empty line */
    }
    fputs("#line 1 \"<ttgrid>\"\n", unit);
    return true;
}

static void write_tables(FILE *unit, const struct ttg_task *task)
{
    static const char once[] = "#pragma once\n";
    const char *given = task->kernel->descriptors;
    fputs("#line 1 \"chlkc_descriptors.h\"\n", unit);
    if (task->tree && given[0])
        fprintf(unit, "%s\n", given + (strncmp(given, once, strlen(once)) == 0 ? strlen(once) - 1 : 0));
    else
        ttg_write_descriptors(unit, task);
}

/* With a tree the kernel's defines come first, as on a card. Otherwise they follow the prelude, so that one such as N
 * cannot break it. */
static bool write_prelude(FILE *unit, struct ttg_task *task, const char *text)
{
    if (!task->tree)
        write_standalone_settings(unit, task);
    else if (task->kernel->accessor_count > 0)
        write_long_accessors(unit, task->kernel);
    write_arguments(unit, task->kernel);
    ttg_write_kernel_call(unit, text);
    if (!ttg_write_bindings(unit, task))
        return false;
    write_tables(unit, task);
    if (!write_defines(unit, task, true) || (task->tree && !write_defines(unit, task, false)))
        return false;
    fputs("#include <ttgrid_cxx/prelude.h>\n", unit);
    return task->tree || write_defines(unit, task, false);
}

static bool write_c_prelude(FILE *unit, struct ttg_task *task)
{
    if (!write_defines(unit, task, true))
        return false;
    fputs("#include <ttgrid/common.h>\n", unit);
    return write_defines(unit, task, false);
}

static bool write_unit(FILE *unit, struct ttg_task *task, const char *source, const char *text, bool cxx)
{
    if (strpbrk(source, "\"\r\n"))
        return ttg_refuse(&task->failure, TTG_BAD_INPUT,
                          "the path of the kernel %s has a double quote or a line break in it", task->name);
    fprintf(unit, "#line 1 \"<ttgrid>\"\n#define NUM_L1_BANKS %" PRIu32 "\n", task->build->chip->cores);
    if (task->kernel->processor == TTG_COMPUTE && !task->tree)
        write_compute_settings(unit, &task->kernel->compute);
    if (!(cxx ? write_prelude(unit, task, text) : write_c_prelude(unit, task)))
        return false;
    if (!cxx)
        return fprintf(unit, "#include \"%s\"\n", source) > 0;
    return ttg_write_source_with_own_inits(unit, task, source, text) &&
           fputs("#include <ttgrid_cxx/entry.h>\n", unit) >= 0;
}

static char *finish(struct ttg_task *task, FILE *unit, char **whole, bool written)
{
    if (unit && fclose(unit) == 0 && written)
        return *whole;
    free(*whole);
    ttg_out_of_memory(&task->failure);
    return NULL;
}

char *ttg_unit_text(struct ttg_task *task, const char *start, const char *source, const char *text, bool cxx)
{
    char *whole = NULL;
    size_t size;
    FILE *unit = open_memstream(&whole, &size);
    return finish(task, unit, &whole, unit && fputs(start, unit) >= 0 && write_unit(unit, task, source, text, cxx));
}

char *ttg_unit_prefix(struct ttg_task *task, bool cxx)
{
    char *whole = NULL;
    size_t size;
    FILE *unit = open_memstream(&whole, &size);
    if (unit) {
        fputs("#line 1 \"<ttgrid>\"\n#define KERNEL_BUILD 1\n#define TTGRID 1\n#include <ttk/checked.h>\n", unit);
        write_arch(unit, task);
        write_processor(unit, task->kernel);
        fputs(cxx ? "#include <ttgrid_cxx/precompiled.h>\n" : "", unit);
    }
    return finish(task, unit, &whole, true);
}
