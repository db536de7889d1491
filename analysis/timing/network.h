/* The NoCs and DRAM in simulated time. network.c moves unicast packets, and multicast.c the rest. */
#pragma once
#include "analysis/timing/agenda.h"
#include "analysis/timing/spool.h"
#include "analysis/timing/timeline.h"

struct ttg_packet {
    struct ttg_timer timer;
    struct ttg_packet *behind; /* in its queue */
    struct ttg_packet *rival;  /* the next that waits for the same link */
    struct ttg_packet_queue *queue;
    union {
        const struct ttg_route *route;
        const struct ttg_tree *tree;
    };
    uint64_t arrival; /* of its head in its queue */
    uint16_t flits;
    uint8_t step, tail; /* the next link of its route, and the first whose buffer it still fills */
    uint8_t length;     /* how many buffers it fills when it is held up */
    uint8_t lane;
    bool is_response;

    /* The sender fills in the rest. */
    uint16_t core, stream;
    uint32_t bytes;
    const struct ttg_op *op;
    uint64_t issued;
    struct ttg_chain *cause;
    size_t transfer; /* in the timeline */
};

struct ttg_packet_queue {
    struct ttg_packet *first, *last;
    uint64_t free_at; /* when the tail of the last packet to leave has left */
    uint32_t flits;
};

/* Virtual channels: two for requests and two for responses, each doubled so that a ring cannot deadlock. */
enum { TTG_LANES = 8 };

struct ttg_link_state {
    struct ttg_timer timer;
    bool timer_set;
    uint64_t free_at;
    struct ttg_packet *waiting;
    struct ttg_load load;
    const struct ttg_multicaster *reserved_by;
};

/* One node's interface to one NoC. */
struct ttg_interface {
    struct ttg_packet_queue requests, responses;
    uint32_t unanswered;
    uint32_t answers;
};

struct ttg_multicaster {
    struct ttg_timer timer;
    struct ttg_packet_queue packets;
    const struct ttg_tree *reserved;
    struct ttg_multicaster *next_waiting;
    uint32_t flits_left; /* of the first packet */
    bool busy;
    bool linked; /* the last packet keeps the tree for the next */
};

struct ttg_network {
    struct ttg_agenda agenda;
    const struct ttg_chip *chip;
    const struct ttg_timing *timing;
    struct ttg_budget *budget;
    struct ttg_pool packets, routes;
    struct ttg_table trees;
    struct ttg_multicaster *waiting_multicasters;
    uint64_t bank_free_at[TTG_MAX_DRAM_BANKS];
    uint8_t last_burst[TTG_MAX_DRAM_BANKS];
    struct ttg_load banks[TTG_MAX_DRAM_BANKS];
    struct ttg_link_state links[TTG_MAX_LINKS];
    struct ttg_packet_queue buffers[TTG_MAX_LINKS * TTG_LANES]; /* at the far end of each link */
    struct ttg_interface interfaces[TTG_NOCS * TTG_MAX_NODES];
    struct ttg_multicaster multicasters[TTG_MAX_CORES][TTG_NOCS];
    const struct ttg_route *route_cache[TTG_NOCS * TTG_MAX_NODES][TTG_MAX_NODES];
};

/* For zeroed memory. Its timers take the network as their context. */
void ttg_network_init(struct ttg_network *network, const struct ttg_chip *chip, struct ttg_budget *budget);
void ttg_network_free(struct ttg_network *network);

/* Each takes a packet from the network's pool, at the present time. */
void ttg_unicast_send(struct ttg_network *network, struct ttg_packet *packet);
void ttg_multicast_send(struct ttg_network *network, struct ttg_packet *packet);

/* Ends linked multicasts that were left open. Returns whether there were any. */
bool ttg_multicast_break_chains(struct ttg_network *network);
void ttg_multicast_init(struct ttg_network *network);
void ttg_multicast_free(struct ttg_network *network);

/* The network's user defines these, which tell of a packet's progress. After the last, the packet is the user's. */
void ttg_packet_departs(struct ttg_network *network, const struct ttg_packet *packet, uint64_t tail_leaves);
void ttg_packet_lands(struct ttg_network *network, const struct ttg_packet *packet, uint32_t core);
void ttg_packet_is_done(struct ttg_network *network, struct ttg_packet *packet);

static inline uint64_t ttg_cycles(double cycles) { return (uint64_t)(cycles + 0.5); }

/* With the header. */
static inline uint16_t ttg_flits(const struct ttg_network *network, uint32_t bytes)
{
    uint32_t flit_bytes = network->chip->arch->flit_bytes;
    return (uint16_t)(1 + (bytes + flit_bytes - 1) / flit_bytes);
}

static inline void ttg_packets_add(struct ttg_packet_queue *queue, struct ttg_packet *packet)
{
    packet->behind = NULL;
    packet->queue = queue;
    *(queue->first ? &queue->last->behind : &queue->first) = packet;
    queue->last = packet;
}

static inline void ttg_packet_wake(struct ttg_network *network, struct ttg_packet *packet, uint64_t time,
                                   void (*fire)(void *, struct ttg_timer *))
{
    packet->timer.fire = fire;
    ttg_agenda_set(&network->agenda, &packet->timer, time);
}

/* A timer's function that calls ttg_packet_is_done. */
void ttg_packet_finish(void *context, struct ttg_timer *timer);
