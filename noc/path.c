#include "noc/path.h"

/* The hops from one place on a ring to another, going the way that the NoC flows. */
static uint32_t distance(uint32_t noc, uint32_t ring, uint32_t from, uint32_t to)
{
    uint32_t ahead = noc == 0 ? to + ring - from : from + ring - to;
    return ahead < ring ? ahead : ahead - ring;
}

static uint32_t next(uint32_t noc, uint32_t ring, uint32_t at)
{
    if (noc == 0)
        return at + 1 == ring ? 0 : at + 1;
    return at == 0 ? ring - 1 : at - 1;
}

struct ttg_xy ttg_link_end(const struct ttg_arch *arch, struct ttg_link link)
{
    if (link.port == TTG_PORT_X)
        link.from.x = next(link.noc, arch->torus.x, link.from.x);
    else if (link.port == TTG_PORT_Y)
        link.from.y = next(link.noc, arch->torus.y, link.from.y);
    return link.from;
}

/* The head of a packet. */
struct head {
    uint32_t noc;
    struct ttg_xy at;
    uint32_t hops;
};

static void add_link(struct ttg_path *path, const struct head *head, enum ttg_port port)
{
    uint32_t link = ttg_link_index((struct ttg_link){head->noc, head->at, port});
    path->steps[path->count++] = (struct ttg_path_step){(uint16_t)link, (uint16_t)head->hops};
}

static struct head set_out(struct ttg_path *path, uint32_t noc, struct ttg_xy from)
{
    struct head head = {noc, from, 0};
    path->count = path->hops = 0;
    add_link(path, &head, TTG_PORT_OUT);
    return head;
}

static void travel(const struct ttg_arch *arch, struct ttg_path *path, struct head *head, enum ttg_port port,
                   uint32_t hops)
{
    for (uint32_t i = 0; i < hops; i++) {
        add_link(path, head, port);
        head->at = ttg_link_end(arch, (struct ttg_link){head->noc, head->at, port});
        head->hops++;
    }
    path->hops = head->hops > path->hops ? head->hops : path->hops;
}

uint32_t ttg_unicast_hops(const struct ttg_arch *arch, uint32_t noc, struct ttg_xy from, struct ttg_xy to)
{
    return distance(noc, arch->torus.x, from.x, to.x) + distance(noc, arch->torus.y, from.y, to.y);
}

void ttg_unicast_path(const struct ttg_arch *arch, uint32_t noc, struct ttg_xy from, struct ttg_xy to,
                      struct ttg_path *path)
{
    struct head head = set_out(path, noc, from);
    if (noc == 0)
        travel(arch, path, &head, TTG_PORT_X, distance(noc, arch->torus.x, from.x, to.x));
    travel(arch, path, &head, TTG_PORT_Y, distance(noc, arch->torus.y, from.y, to.y));
    if (noc == 1)
        travel(arch, path, &head, TTG_PORT_X, distance(noc, arch->torus.x, from.x, to.x));
    add_link(path, &head, TTG_PORT_IN);
}

/* The hops from a place on a ring until every place from low to high has been passed. */
static uint32_t hops_to_cover(uint32_t noc, uint32_t ring, uint32_t from, uint32_t low, uint32_t high)
{
    uint32_t first = noc == 0 ? low : high, last = noc == 0 ? high : low;
    bool wraps = from >= low && from <= high && from != first;
    return wraps ? ring - 1 : distance(noc, ring, from, last);
}

void ttg_multicast_path(const struct ttg_arch *arch, uint32_t noc, struct ttg_xy from, struct ttg_xy low,
                        struct ttg_xy high, struct ttg_path *path)
{
    struct head trunk = set_out(path, noc, from);
    if (from.x < low.x || from.x > high.x)
        travel(arch, path, &trunk, TTG_PORT_X, distance(noc, arch->torus.x, from.x, noc == 0 ? low.x : high.x));
    uint32_t across = hops_to_cover(noc, arch->torus.x, trunk.at.x, low.x, high.x);
    for (uint32_t down = hops_to_cover(noc, arch->torus.y, from.y, low.y, high.y);; down--) {
        struct head branch = trunk;
        if (trunk.at.y >= low.y && trunk.at.y <= high.y)
            travel(arch, path, &branch, TTG_PORT_X, across);
        if (down == 0)
            return;
        travel(arch, path, &trunk, TTG_PORT_Y, 1);
    }
}
