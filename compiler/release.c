#include "compiler/release.h"

#include <regex.h>
#include <stdlib.h>

#include "plan/landmarks.h"

enum { OLDEST_RELEASE = 600, OLDEST_TREE = 770 };

static bool parse_release(const char *name, uint32_t *release, struct ttg_failure *failure)
{
    regex_t form;
    regmatch_t parts[3];
    if (regcomp(&form, "^v?([0-9])\\.([0-9]{1,3})(\\.[0-9]+([-.+]?[a-z][-.+a-z0-9]*)?)?$", REG_EXTENDED) != 0)
        return ttg_out_of_memory(failure);
    bool matches = regexec(&form, name, 3, parts, 0) == 0;
    regfree(&form);
    if (!matches)
        return ttg_refuse(failure, TTG_BAD_INPUT,
                          "the release \"%.40s\" is not a version of ttnn, such as \"0.81\" or \"0.66.0\"", name);
    *release =
        (uint32_t)(10000 * strtoul(name + parts[1].rm_so, NULL, 10) + 10 * strtoul(name + parts[2].rm_so, NULL, 10));
    return *release >= OLDEST_RELEASE ||
           ttg_refuse(failure, TTG_BAD_INPUT, "the release \"%.40s\" is older than 0.%d, the first that ttgrid knows",
                      name, OLDEST_RELEASE / 10);
}

bool ttg_release_find(const struct ttg_build_options *options, uint32_t *release, struct ttg_failure *failure)
{
    uint32_t named = 0;
    if (options->release[0] && !parse_release(options->release, &named, failure))
        return false;
    uint32_t of_tree = ttg_release_of_tree(options->tt_metal_home);
    *release = of_tree ? of_tree : named;
    return true;
}

bool ttg_release_gives_headers(const struct ttg_build_options *options)
{
    return ttg_release_of_tree(options->tt_metal_home) >= OLDEST_TREE;
}
