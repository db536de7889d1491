#include "analysis/source.h"

#include <dwarf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { REMEMBERED = 1024, LONGEST_LINE = 400 };

struct ttg_sources {
    const struct ttg_plan *plan;
    const char *resources;
    struct module {
        bool tried;
        int fd;
        Dwarf *dwarf;
    } modules[TTG_MAX_KERNELS];
    struct remembered {
        uint32_t kernel, offset;
        struct ttg_place place;
    } remembered[REMEMBERED];
};

struct ttg_sources *ttg_sources_open(const struct ttg_plan *plan, const char *resources)
{
    struct ttg_sources *sources = calloc(1, sizeof *sources);
    if (!sources)
        return NULL;
    sources->plan = plan;
    sources->resources = resources;
    return sources;
}

void ttg_sources_close(struct ttg_sources *sources)
{
    if (!sources)
        return;
    for (uint32_t kernel = 0; kernel < sources->plan->kernel_count; kernel++) {
        dwarf_end(sources->modules[kernel].dwarf);
        if (sources->modules[kernel].tried && sources->modules[kernel].fd >= 0)
            close(sources->modules[kernel].fd);
    }
    free(sources);
}

static bool has_any(const char *file, const char *const *parts)
{
    while (*parts && !strstr(file, *parts))
        parts++;
    return *parts != NULL;
}

/* The kernel API and the LLK of a tt-metal tree. */
static bool is_tree_header(const char *file)
{
    static const char *const folders[] = {"/tt_metal/hw/inc/", "/tt_metal/hw/ckernels/", "/tt_metal/tt-llk/", NULL};
    return has_any(file, folders);
}

/* A built-in kernel has the paths of the machine that built it, and none of a user's. */
bool ttg_is_api_header(const struct ttg_sources *sources, uint32_t kernel, const char *file)
{
    static const char *const system[] = {"/usr/include/", "/include/c++/", "/lib/gcc/", "/lib/clang/", NULL};
    static const char *const ours[] = {"api/ttk/", "api/ttgrid/", NULL};
    const size_t length = strlen(sources->resources);
    if (has_any(file, system) || is_tree_header(file))
        return true;
    if (sources->plan->kernels[kernel].source[0] != '/')
        return has_any(file, ours);
    return strncmp(file, sources->resources, length) == 0 && strncmp(file + length, "/api/", 5) == 0;
}

/* Where an inlined function was called from. */
static bool call_place(Dwarf_Die *unit, Dwarf_Die *inlined, struct ttg_place *place)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return false;
    *place = (struct ttg_place){dwarf_filesrc(files, file, NULL, NULL), (uint32_t)line};
    return place->file;
}

/* Goes down through the functions inlined at address, and keeps the innermost call that the user wrote. In a function
 * of the tree's that was not inlined there is none, and its own line is the best there is. */
static bool find_inlined_call(const struct ttg_sources *sources, uint32_t kernel, Dwarf_Die *unit, Dwarf_Die *parent,
                              Dwarf_Addr address, bool own_file, struct ttg_place *best)
{
    Dwarf_Die child;
    for (int more = dwarf_child(parent, &child); more == 0; more = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        bool is_code = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block;
        bool holds = is_code && dwarf_haspc(&child, address) == 1;
        if (!holds && tag == DW_TAG_inlined_subroutine)
            continue;
        struct ttg_place place;
        if (tag == DW_TAG_inlined_subroutine && call_place(unit, &child, &place) &&
            (own_file
                 ? strcmp(place.file, sources->plan->kernels[kernel].source) == 0
                 : !ttg_is_api_header(sources, kernel, place.file) || (best->line == 0 && is_tree_header(place.file))))
            *best = place;
        /* The code of a lambda or a local class lies under a function that does not hold it. */
        if (find_inlined_call(sources, kernel, unit, &child, address, own_file, best) || holds)
            return true;
    }
    return false;
}

/* clang gives line 0 to a store that it made of two, and to a load that it lifted out of a loop. The code before is of
 * the same statement. */
static Dwarf_Line *row_with_line(const struct ttg_sources *sources, uint32_t kernel, Dwarf_Die *unit,
                                 Dwarf_Addr *address)
{
    Dwarf_Line *row;
    for (int line; (row = dwarf_getsrc_die(unit, *address)) != NULL; --*address) {
        const char *file = dwarf_linesrc(row, NULL, NULL);
        if (!file || ttg_is_api_header(sources, kernel, file) || dwarf_lineno(row, &line) != 0 || line != 0 ||
            dwarf_lineaddr(row, address) != 0)
            break;
    }
    return row;
}

static void look_up(const struct ttg_sources *sources, uint32_t kernel, Dwarf *dwarf, Dwarf_Addr address,
                    struct ttg_place *place)
{
    Dwarf_CU *cursor = NULL;
    Dwarf_Die unit;
    while (dwarf_get_units(dwarf, cursor, &cursor, NULL, NULL, &unit, NULL) == 0) {
        Dwarf_Line *row = dwarf_haspc(&unit, address) == 1 ? row_with_line(sources, kernel, &unit, &address) : NULL;
        const char *file = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
        int line = 0;
        if (!file)
            continue;
        const bool users = !ttg_is_api_header(sources, kernel, file);
        if (!users)
            find_inlined_call(sources, kernel, &unit, &unit, address, false, place);
        if ((users || (place->line == 0 && is_tree_header(file))) && dwarf_lineno(row, &line) == 0)
            *place = (struct ttg_place){file, (uint32_t)line};
    }
}

bool ttg_find_unit(Dwarf *dwarf, uint32_t offset, Dwarf_Die *unit)
{
    for (Dwarf_CU *cursor = NULL; dwarf_get_units(dwarf, cursor, &cursor, NULL, NULL, unit, NULL) == 0;)
        if (dwarf_haspc(unit, offset - 1) == 1)
            return true;
    return false;
}

Dwarf *ttg_kernel_dwarf(struct ttg_sources *sources, uint32_t kernel)
{
    struct module *module = &sources->modules[kernel];
    if (!module->tried) {
        module->tried = true;
        module->fd = open(sources->plan->kernels[kernel].module, O_RDONLY | O_CLOEXEC);
        module->dwarf = module->fd < 0 ? NULL : dwarf_begin(module->fd, DWARF_C_READ);
    }
    return module->dwarf;
}

struct ttg_place ttg_source_place(struct ttg_sources *sources, struct ttg_site site)
{
    const struct ttg_plan *plan = sources->plan;
    if (site.core >= plan->chip->cores || site.processor >= TTG_PROCESSORS ||
        !ttg_runs(plan, site.core, site.processor))
        return (struct ttg_place){"", 0};
    uint32_t kernel = plan->cores[site.core].kernels[site.processor];
    struct remembered *known = &sources->remembered[(site.offset + 331 * kernel) % REMEMBERED];
    if (known->place.file && known->kernel == kernel && known->offset == site.offset)
        return known->place;

    Dwarf *dwarf = site.offset != 0 ? ttg_kernel_dwarf(sources, kernel) : NULL;
    *known = (struct remembered){kernel, site.offset, {plan->kernels[kernel].source, 0}};
    if (dwarf)
        look_up(sources, kernel, dwarf, site.offset - 1, &known->place);
    return known->place;
}

struct ttg_place ttg_source_own_place(struct ttg_sources *sources, struct ttg_site site)
{
    struct ttg_place place = {"", 0};
    if (ttg_source_place(sources, site).line == 0)
        return place;
    const uint32_t kernel = sources->plan->cores[site.core].kernels[site.processor];
    Dwarf_Die unit;
    if (ttg_find_unit(ttg_kernel_dwarf(sources, kernel), site.offset, &unit))
        find_inlined_call(sources, kernel, &unit, &unit, site.offset - 1, true, &place);
    return place;
}

void ttg_place_print(FILE *out, struct ttg_place place)
{
    const char *slash = strrchr(place.file, '/');
    fputs(slash ? slash + 1 : place.file, out);
    if (place.line != 0)
        fprintf(out, ":%u", place.line);
}

char *ttg_place_text(struct ttg_place place)
{
    struct stat status;
    FILE *file =
        place.line != 0 && stat(place.file, &status) == 0 && S_ISREG(status.st_mode) ? fopen(place.file, "re") : NULL;
    if (!file)
        return NULL;
    char *text = NULL;
    size_t capacity = 0;
    uint32_t line = 0;
    while (line < place.line && getline(&text, &capacity, file) >= 0)
        line++;
    fclose(file);
    if (line < place.line) {
        free(text);
        return NULL;
    }
    size_t length = strcspn(text, "\r\n");
    text[length < LONGEST_LINE ? length : LONGEST_LINE] = '\0';
    return text;
}
