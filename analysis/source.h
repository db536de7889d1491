/* From a site to a line of the user's source, through the debug information of the kernel's module. */
#pragma once
#include <elfutils/libdw.h>
#include <stdio.h>

#include "plan/plan.h"

struct ttg_sources;

struct ttg_place {
    const char *file; /* lives as long as the sources; the kernel's own file if nothing better is known */
    uint32_t line;    /* or 0 */
};

/* No place is in the headers under resources/api. Returns NULL if memory is short. */
struct ttg_sources *ttg_sources_open(const struct ttg_plan *plan, const char *resources);
void ttg_sources_close(struct ttg_sources *sources);

/* Accepts any site. */
struct ttg_place ttg_source_place(struct ttg_sources *sources, struct ttg_site site);

/* For a site in a helper that was inlined: the line of the kernel's own file that led there, or else line 0. */
struct ttg_place ttg_source_own_place(struct ttg_sources *sources, struct ttg_site site);

/* The debug information of a kernel's module, which lives as long as the sources, or NULL. */
Dwarf *ttg_kernel_dwarf(struct ttg_sources *sources, uint32_t kernel);

/* Finds the pass, or the one unit of a data mover, that holds the site with that offset. */
bool ttg_find_unit(Dwarf *dwarf, uint32_t offset, Dwarf_Die *unit);

/* Whether a file that the kernel was built from is ttgrid's, the platform's or the system's. */
bool ttg_is_api_header(const struct ttg_sources *sources, uint32_t kernel, const char *file);

/* Writes "reader.cpp:58". */
void ttg_place_print(FILE *out, struct ttg_place place);

/* Returns that line of the file for the caller to free, or NULL. */
char *ttg_place_text(struct ttg_place place);
