/* The table of built-in operations, which meson.build lists. */
#include <strings.h>

#include "client/ops/op.h"
#include "client/ops/operations.h"

#define DECLARE(name) extern const struct ttgrid_op ttg_op_##name;
#define ADDRESS(name) &ttg_op_##name,

TTG_OPERATIONS(DECLARE)
static const struct ttgrid_op *const ops[] = {TTG_OPERATIONS(ADDRESS) NULL};

const struct ttgrid_op *ttgrid_op_at(size_t index) { return index < sizeof ops / sizeof ops[0] ? ops[index] : NULL; }

const struct ttgrid_op *ttgrid_op_find(const char *name)
{
    for (const struct ttgrid_op *const *op = ops; name && *op; op++)
        if (strcasecmp((*op)->name, name) == 0)
            return *op;
    return NULL;
}
