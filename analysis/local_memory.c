#include "analysis/local_memory.h"

#include <dwarf.h>
#include <gelf.h>
#include <string.h>
#include <sys/param.h>

enum { LARGE_BYTES = 64, LEAST_FRAME_BYTES = 16, WORD_BYTES = 4, DEEPEST_TYPE = 64 };

/* ---- Sizes on the chip ---- */

static uint64_t size_on_chip(Dwarf_Die *type, uint32_t depth);

static uint64_t size_of_its_type(Dwarf_Die *die, uint32_t depth)
{
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    const bool typed = dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), &type);
    return typed && depth < DEEPEST_TYPE ? size_on_chip(&type, depth + 1) : 0;
}

/* Without the gaps between them. Values of the vector unit are in its registers. */
static uint64_t size_of_members(Dwarf_Die *type, uint32_t depth)
{
    const char *file = dwarf_decl_file(type);
    uint64_t bytes = 0;
    Dwarf_Die member;
    for (int more = file && strstr(file, "/sfpi/") ? 1 : dwarf_child(type, &member); more == 0;
         more = dwarf_siblingof(&member, &member)) {
        const bool takes_room = (dwarf_tag(&member) == DW_TAG_member || dwarf_tag(&member) == DW_TAG_inheritance) &&
                                !dwarf_hasattr(&member, DW_AT_declaration) && !dwarf_hasattr(&member, DW_AT_bit_size);
        const uint64_t size = takes_room ? size_of_its_type(&member, depth) : 0;
        bytes = dwarf_tag(type) == DW_TAG_union_type ? MAX(bytes, size) : bytes + size;
    }
    return bytes;
}

static uint64_t size_of_array(Dwarf_Die *type, uint32_t depth)
{
    Dwarf_Attribute attribute;
    Dwarf_Die element;
    Dwarf_Word whole, each;
    if (dwarf_aggregate_size(type, &whole) != 0 ||
        !dwarf_formref_die(dwarf_attr(type, DW_AT_type, &attribute), &element) ||
        dwarf_aggregate_size(&element, &each) != 0 || each == 0)
        return 0;
    return whole / each * size_of_its_type(type, depth);
}

/* A pointer and a long have 32 bits there. */
static uint64_t size_on_chip(Dwarf_Die *type, uint32_t depth)
{
    const char *name = dwarf_diename(type) ? dwarf_diename(type) : "";
    const char *first_long = strstr(name, "long");
    switch (dwarf_tag(type)) {
    case DW_TAG_base_type:
    case DW_TAG_enumeration_type:
        return first_long && !strstr(first_long + 1, "long") ? WORD_BYTES : (uint64_t)MAX(dwarf_bytesize(type), 0);
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
        return WORD_BYTES;
    case DW_TAG_array_type:
        return size_of_array(type, depth);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
        return size_of_members(type, depth);
    default:
        return strstr(name, "int64_t") ? sizeof(uint64_t) : size_of_its_type(type, depth);
    }
}

/* ---- Variables ---- */

enum storage { IN_REGISTERS, ON_THE_STACK, GLOBAL };

static enum storage storage_of(Dwarf_Die *variable)
{
    Dwarf_Attribute attribute;
    Dwarf_Addr base, start, end;
    Dwarf_Op *steps;
    size_t count;
    if (dwarf_tag(variable) != DW_TAG_variable || !dwarf_attr(variable, DW_AT_location, &attribute) ||
        dwarf_getlocations(&attribute, 0, &base, &start, &end, &steps, &count) <= 0 || count != 1)
        return IN_REGISTERS;
    if (steps->atom == DW_OP_addr || steps->atom == DW_OP_addrx)
        return GLOBAL;
    return steps->atom == DW_OP_fbreg || (steps->atom >= DW_OP_breg0 && steps->atom <= DW_OP_breg31) ? ON_THE_STACK
                                                                                                     : IN_REGISTERS;
}

struct survey {
    struct ttg_sources *sources;
    uint32_t kernel;
    const uint32_t *frames; /* TTG_KEPT_FRAMES sites, of which the last may be 0 */
    uint64_t locals, globals;
    Dwarf_Die largest;
    uint64_t largest_bytes;
};

static uint64_t weigh(struct survey *survey, Dwarf_Die *variable)
{
    const char *file = dwarf_decl_file(variable);
    const uint64_t bytes =
        file && !ttg_is_api_header(survey->sources, survey->kernel, file) ? size_of_its_type(variable, 0) : 0;
    if (bytes < LARGE_BYTES)
        return 0;
    if (bytes > survey->largest_bytes) {
        survey->largest = *variable;
        survey->largest_bytes = bytes;
    }
    return bytes;
}

/* Scopes that follow one another share their room. */
static uint64_t weigh_scope(struct survey *survey, Dwarf_Die *scope)
{
    uint64_t own = 0, inner = 0;
    Dwarf_Die child;
    for (int more = dwarf_child(scope, &child); more == 0; more = dwarf_siblingof(&child, &child)) {
        const bool nests = dwarf_tag(&child) == DW_TAG_lexical_block || dwarf_tag(&child) == DW_TAG_inlined_subroutine;
        const uint64_t bytes = nests ? weigh_scope(survey, &child) : 0;
        inner = MAX(inner, bytes);
        own += storage_of(&child) == ON_THE_STACK ? weigh(survey, &child) : 0;
    }
    return own + inner;
}

static void survey_children(struct survey *survey, Dwarf_Die *parent)
{
    Dwarf_Die child;
    for (int more = dwarf_child(parent, &child); more == 0; more = dwarf_siblingof(&child, &child)) {
        uint32_t calls = 0;
        for (uint32_t i = 0; dwarf_tag(&child) == DW_TAG_subprogram && i < TTG_KEPT_FRAMES && survey->frames[i]; i++)
            calls += dwarf_haspc(&child, survey->frames[i] - 1) == 1;
        if (calls > 0)
            survey->locals += calls * (LEAST_FRAME_BYTES + weigh_scope(survey, &child));
        survey->globals += storage_of(&child) == GLOBAL ? weigh(survey, &child) : 0;
        survey_children(survey, &child);
    }
}

/* The first code at or after the variable's declaration, as a site, or else `otherwise`. */
static uint32_t site_near(Dwarf_Die *unit, Dwarf_Die *variable, uint32_t otherwise)
{
    Dwarf_Lines *rows;
    size_t count;
    int declared, best_line = INT_MAX, line;
    if (dwarf_decl_line(variable, &declared) != 0 || dwarf_getsrclines(unit, &rows, &count) != 0)
        return otherwise;
    for (size_t i = 0; i < count; i++) {
        Dwarf_Addr address;
        Dwarf_Line *row = dwarf_onesrcline(rows, i);
        const char *file = dwarf_linesrc(row, NULL, NULL);
        if (file && dwarf_lineno(row, &line) == 0 && line >= declared && line < best_line &&
            strcmp(file, dwarf_decl_file(variable)) == 0 && dwarf_lineaddr(row, &address) == 0 &&
            dwarf_getsrc_die(unit, address) == row) {
            best_line = line;
            otherwise = (uint32_t)address + 1;
        }
    }
    return otherwise;
}

/* ---- A processor ---- */

/* The host's symbols are quick to read, and no smaller than the chip's variables. */
static uint64_t large_symbols(Elf *elf)
{
    uint64_t bytes = 0;
    GElf_Shdr header;
    GElf_Sym symbol;
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        const bool lists = gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB;
        for (int i = 0; lists && gelf_getsym(elf_getdata(section, NULL), i, &symbol); i++)
            bytes += GELF_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_size >= LARGE_BYTES ? symbol.st_size : 0;
    }
    return bytes;
}

static struct ttg_deepest_call deepest_call(const struct ttg_plan *plan, uint32_t core, uint32_t stream)
{
    return ttg_plan_core(plan, core).block->deepest[stream];
}

static void review(const struct ttg_plan *plan, struct ttg_sources *sources, uint32_t core, uint32_t stream,
                   struct ttg_findings *findings)
{
    static const char *const names[TTG_STREAMS] = {"RISCV_0", "RISCV_1", "the unpack processor", "the math processor",
                                                   "the pack processor"};
    const struct ttg_arch *arch = plan->chip->arch;
    const enum ttg_processor processor = ttg_stream_processor(stream);
    const uint32_t whole = processor == TTG_COMPUTE ? arch->compute_local_bytes : arch->data_movement_local_bytes;
    const uint32_t room = whole - arch->firmware_local_bytes[stream];
    const struct ttg_deepest_call deepest = deepest_call(plan, core, stream);
    struct survey survey = {.sources = sources,
                            .kernel = plan->cores[core].kernels[processor],
                            .frames = deepest.sites,
                            .locals = deepest.variable_bytes,
                            .largest_bytes = deepest.variable_bytes};
    Dwarf *dwarf = ttg_kernel_dwarf(sources, survey.kernel);
    Dwarf_Die unit;
    if (!dwarf || deepest.host_bytes + large_symbols(dwarf_getelf(dwarf)) <= room ||
        !ttg_find_unit(dwarf, deepest.sites[0], &unit))
        return;
    survey_children(&survey, &unit);
    if (survey.locals + survey.globals <= room || survey.largest_bytes == 0)
        return;
    const bool varies = survey.largest_bytes == deepest.variable_bytes;
    const char *largest = varies ? "an array of variable length" : dwarf_diename(&survey.largest);
    const uint32_t site = varies ? deepest.variable_site : site_near(&unit, &survey.largest, deepest.sites[0]);
    ttg_findings_report(
        findings, TTG_STACK_OVERFLOW, TTG_WARNING, (struct ttg_parties){{ttg_site_of(core, processor, site)}},
        "At {0} the kernel has at least %llu bytes of locals and %llu of globals, and %.80s takes %llu of them. On %s, "
        "%s has %u KiB of local memory, of which the firmware leaves %u bytes.",
        (unsigned long long)survey.locals, (unsigned long long)survey.globals, largest ? largest : "one variable",
        (unsigned long long)survey.largest_bytes, arch->title, names[stream], whole / 1024, room);
}

void ttg_review_local_memory(const struct ttg_plan *plan, struct ttg_sources *sources, struct ttg_findings *findings)
{
    for (uint32_t stream = 0; stream < TTG_STREAMS; stream++) {
        /* For each kernel, one more than the core where it went deepest. */
        uint16_t cores[TTG_MAX_KERNELS] = {0};
        for (uint32_t core = 0; core < plan->chip->cores; core++) {
            const uint32_t kernel = plan->cores[core].kernels[ttg_stream_processor(stream)];
            if (kernel != TTG_NO_KERNEL &&
                deepest_call(plan, core, stream).host_bytes >
                    (cores[kernel] ? deepest_call(plan, cores[kernel] - 1U, stream).host_bytes : 0))
                cores[kernel] = (uint16_t)(core + 1);
        }
        for (uint32_t kernel = 0; kernel < plan->kernel_count; kernel++)
            if (cores[kernel] != 0)
                review(plan, sources, cores[kernel] - 1U, stream, findings);
    }
}
