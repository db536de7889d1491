#include "compiler/unit.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "chip/format.h"
#include "compiler/bindings.h"
#include "compiler/tokens.h"

static void write_chip(FILE *unit, const struct ttg_chip *chip)
{
    const struct ttg_arch *arch = chip->arch;
    fputs("#define ARCH_", unit);
    for (const char *letter = arch->name; *letter; letter++)
        fputc(toupper((unsigned char)*letter), unit);
    fputs(" 1\n", unit);

    const struct {
        const char *name;
        uint32_t value;
    } facts[] = {
        {"NUM_DRAM_BANKS", arch->dram_banks},
        {"NUM_L1_BANKS", chip->cores},
        {"DRAM_ALIGNMENT", arch->dram_alignment},
        {"MEM_L1_SIZE", arch->l1_bytes},
        {"NOC_MAX_BURST_SIZE", arch->max_packet_bytes},
        {"NOC_WORD_BYTES", arch->flit_bytes},
        {"NOC_X_SIZE", arch->torus.x},
        {"NOC_Y_SIZE", arch->torus.y},
        {"VIRTUAL_TENSIX_START_X", arch->virtual_x[0]},
        {"VIRTUAL_TENSIX_START_Y", arch->virtual_y[0]},
        {"TTGRID_CBS", arch->cbs},
    };
    for (size_t i = 0; i < sizeof facts / sizeof facts[0]; i++)
        fprintf(unit, "#define %s %" PRIu32 "\n", facts[i].name, facts[i].value);
}

static void write_processor(FILE *unit, const struct ttg_kernel_description *kernel)
{
    if (kernel->processor != TTG_COMPUTE) {
        bool first = kernel->processor == TTG_RISCV_0;
        fprintf(unit, "#define COMPILE_FOR_%s 1\n#define NOC_INDEX %" PRIu32 "\n", first ? "BRISC" : "NCRISC",
                kernel->noc);
        return;
    }
    const struct ttg_compute_config *config = &kernel->compute;
    fprintf(unit, "#define TTGRID_MATH_FIDELITY %" PRIu32 "\n", config->phases > 1 ? config->phases : 0);
    fprintf(unit, "#define TTGRID_FP32_DEST %d\n#define TTGRID_FULL_SYNC %d\n#define TTGRID_APPROX %d\n",
            ttg_dst_is_wide(config->dst_format), !!config->full_sync, !!config->approximate);
    fprintf(unit, "#define TTGRID_UNPACK_TO_DEST %" PRIu64 "ULL\n", config->unpack_to_dest);
}

/* A kernel that is only checked, outside any program, is given bfloat16 tiles wherever it looks. */
static bool stands_alone(const struct ttg_task *task)
{
    bool any_cb = false;
    for (uint32_t cb = 0; cb < TTG_MAX_CBS; cb++)
        any_cb |= task->kernel->cb_formats[cb] != TTG_NO_FORMAT;
    return task->build->options.compile_only && !any_cb && task->kernel->accessor_count == 0;
}

static bool has_define(const struct ttg_kernel_description *kernel, const char *name)
{
    for (size_t i = 0; i < kernel->define_count; i++)
        if (strcmp(kernel->defines[i].name, name) == 0)
            return true;
    return false;
}

/* A kernel of tt-metal's host brings its own list. Ours would only keep it from sharing a module. */
static void write_cbs(FILE *unit, const struct ttg_task *task)
{
    bool alone = stands_alone(task);
    const bool given = has_define(task->kernel, "TTGRID_FOR_EACH_CB(X)");
    fputs("#define TTGRID_FOR_EACH_CB(X)", unit);
    for (uint32_t cb = 0; !given && cb < task->build->chip->arch->cbs; cb++) {
        const struct ttg_format_info *info = ttg_cb_format_info(alone ? TTG_BFLOAT16 : task->kernel->cb_formats[cb]);
        fprintf(unit, " X(%" PRIu32 ", %d, %" PRIu32 ")", cb, info ? (int)info->format : TTG_NO_FORMAT,
                info ? info->tile_bytes : 0);
    }
    fprintf(unit, "\n#define TTGRID_UNKNOWN_PAGE_BYTES %" PRIu32 "\n",
            alone ? ttg_format_info(TTG_BFLOAT16)->tile_bytes : 0);
}

static void write_string(FILE *unit, const char *text)
{
    fputc('"', unit);
    for (; *text; text++)
        fprintf(unit, isalnum((unsigned char)*text) || *text == '_' ? "%c" : "\\%03o", (unsigned char)*text);
    fputc('"', unit);
}

static void write_arguments(FILE *unit, const struct ttg_kernel_description *kernel)
{
    for (size_t i = 0; i < kernel->arg_count; i++)
        fprintf(unit, "%s%" PRIu32, i ? "," : "#define KERNEL_COMPILE_TIME_ARGS ", kernel->args[i]);
    fputc('\n', unit);
    for (size_t i = 0; i < kernel->named_arg_count; i++) {
        fputs(i ? ",{" : "#define KERNEL_COMPILE_TIME_ARG_MAP {", unit);
        write_string(unit, kernel->named_args[i].name);
        fprintf(unit, ",%" PRIu32 "}", kernel->named_args[i].value);
    }
    fputs("\n#define TTGRID_FOR_EACH_ACCESSOR(X)", unit);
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
        if ((strncmp(name, "TTGRID_", 7) == 0) != ours)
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

static bool write_unit(FILE *unit, struct ttg_task *task, const char *source, const char *text, bool cxx)
{
    const struct ttg_kernel_description *kernel = task->kernel;
    if (strpbrk(source, "\"\r\n"))
        return ttg_refuse(&task->failure, TTG_BAD_INPUT,
                          "the path of the kernel %s has a double quote or a line break in it", task->name);
    fputs("#line 1 \"<ttgrid>\"\n#define KERNEL_BUILD 1\n#define TTGRID 1\n#include <ttk/checked.h>\n", unit);
    write_chip(unit, task->build->chip);
    write_processor(unit, kernel);
    if (cxx) {
        if (task->release)
            fprintf(unit, "#define TTGRID_RELEASE %" PRIu32 "\n", task->release);
        write_cbs(unit, task);
        write_arguments(unit, kernel);
        ttg_write_kernel_call(unit, text);
    }
    if ((cxx && !ttg_write_bindings(unit, task)) || !write_defines(unit, task, true))
        return false;
    fprintf(unit, "#include <%s>\n", cxx ? "ttgrid_cxx/prelude.h" : "ttgrid/common.h");
    /* Coming after the prelude, a define such as N cannot break it. */
    if (!write_defines(unit, task, false))
        return false;
    fprintf(unit, "#include \"%s\"\n", source);
    if (cxx)
        fputs("#include <ttgrid_cxx/entry.h>\n", unit);
    return true;
}

char *ttg_unit_text(struct ttg_task *task, const char *source, const char *text, bool cxx)
{
    char *whole = NULL;
    size_t size;
    FILE *unit = open_memstream(&whole, &size);
    bool written = unit && write_unit(unit, task, source, text, cxx);
    if (unit && fclose(unit) == 0 && written)
        return whole;
    free(whole);
    ttg_out_of_memory(&task->failure);
    return NULL;
}

char *ttg_unit_of_standard_headers(enum ttg_pass pass)
{
    char *unit;
    int size =
        asprintf(&unit, "// %s\n#include <ttk/checked.h>\n#include <ttgrid_cxx/standard.h>\n", ttg_passes[pass].name);
    return size < 0 ? NULL : unit;
}
