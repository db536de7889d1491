/* The table of built-in operations, which meson.build lists. */
#include "client/lib/names.h"
#include "client/ops/op.h"
#include "client/ops/operations.h"

#define DECLARE(name) extern const struct ttgrid_op ttg_op_##name;
#define ADDRESS(name) &ttg_op_##name,
#define NAME(name) #name,

TTG_OPERATIONS(DECLARE)
static const struct ttgrid_op *const ops[] = {TTG_OPERATIONS(ADDRESS) NULL};
static const char *const names[] = {TTG_OPERATIONS(NAME) NULL};

const struct ttgrid_op *ttgrid_op_at(size_t index) { return index < sizeof ops / sizeof ops[0] ? ops[index] : NULL; }

const struct ttgrid_op *ttgrid_op_find(const char *name)
{
    const int index = name ? ttg_find_name(name, names) : -1;
    return index < 0 ? NULL : ops[index];
}
