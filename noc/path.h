/* The links that a packet takes: unicast routes and multicast trees. All coordinates are physical, as on NoC 0. */
#pragma once
#include "chip/arch.h"

/* Links are one-way. NoC 0 flows towards +x and +y, NoC 1 towards -x and -y, and both wrap round. */
enum ttg_port {
    TTG_PORT_X,   /* from a node's router to the next one in its row */
    TTG_PORT_Y,   /* to the next one in its column */
    TTG_PORT_OUT, /* from the node's interface into its router */
    TTG_PORT_IN,  /* from the router into the interface */
    TTG_PORTS,
};

enum {
    TTG_MAX_TORUS_X = 17,
    TTG_MAX_TORUS_Y = 12,
    TTG_MAX_NODES = TTG_MAX_TORUS_X * TTG_MAX_TORUS_Y,
    TTG_MAX_LINKS = TTG_NOCS * TTG_MAX_NODES * TTG_PORTS,
};

struct ttg_link {
    uint32_t noc;
    struct ttg_xy from;
    enum ttg_port port;
};

static inline uint32_t ttg_link_index(struct ttg_link link)
{
    return ((link.noc * TTG_MAX_TORUS_Y + link.from.y) * TTG_MAX_TORUS_X + link.from.x) * TTG_PORTS + link.port;
}

static inline struct ttg_link ttg_link_at(uint32_t index)
{
    uint32_t node = index / TTG_PORTS % TTG_MAX_NODES;
    return (struct ttg_link){index / TTG_PORTS / TTG_MAX_NODES,
                             {node % TTG_MAX_TORUS_X, node / TTG_MAX_TORUS_X},
                             (enum ttg_port)(index % TTG_PORTS)};
}

/* The node that a link leads to. */
struct ttg_xy ttg_link_end(const struct ttg_arch *arch, struct ttg_link link);

/* Links in the order of flow, the sender's TTG_PORT_OUT first. */
struct ttg_path {
    uint32_t count;
    uint32_t hops; /* between routers, to the farthest destination */
    struct ttg_path_step {
        uint16_t link;
        uint16_t hops; /* passed before this link */
    } steps[2 * TTG_MAX_NODES + TTG_MAX_TORUS_X + TTG_MAX_TORUS_Y];
};

uint32_t ttg_unicast_hops(const struct ttg_arch *arch, uint32_t noc, struct ttg_xy from, struct ttg_xy to);
void ttg_unicast_path(const struct ttg_arch *arch, uint32_t noc, struct ttg_xy from, struct ttg_xy to,
                      struct ttg_path *path);

/* The tree to the rectangle from low to high. It leaves out the TTG_PORT_IN links, since not every node stores. */
void ttg_multicast_path(const struct ttg_arch *arch, uint32_t noc, struct ttg_xy from, struct ttg_xy low,
                        struct ttg_xy high, struct ttg_path *path);
