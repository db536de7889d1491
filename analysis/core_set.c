#include "analysis/core_set.h"

#include <string.h>

static bool has_run(const struct ttg_core_set *set, uint32_t first, uint32_t width)
{
    return !memchr(&set->has[first], false, width);
}

void ttg_core_set_print(FILE *out, const struct ttg_chip *chip, const struct ttg_core_set *set)
{
    struct ttg_core_set left = *set;
    const char *separator = "";
    for (uint32_t core = 0; core < chip->cores; core++) {
        if (!left.has[core])
            continue;
        struct ttg_xy low = ttg_core_logical(chip, core);
        uint32_t width = 1, height = 0;
        while (low.x + width < chip->grid.x && left.has[core + width])
            width++;
        for (; low.y + height < chip->grid.y && has_run(&left, core + height * chip->grid.x, width); height++)
            memset(&left.has[core + height * chip->grid.x], false, width);
        fprintf(out, "%s(%u,%u)", separator, low.x, low.y);
        if (width * height > 1)
            fprintf(out, "-(%u,%u)", low.x + width - 1, low.y + height - 1);
        separator = ", ";
    }
}
