/* Multicasts. A packet reserves its whole tree against other multicasts, unless the linked packet before it has, and
 * then flows down every branch at once. It goes in slices, between which unicast packets get their turn on the links.
 */
#include <stdlib.h>

#include "analysis/timing/network.h"

enum { SLICE_FLITS = 64 };

struct ttg_tree {
    uint32_t hops;
    uint32_t round_trip_hops; /* until the last acknowledgement is back */
    uint32_t core_count, link_count;
    struct tree_core {
        uint16_t core, hops;
    } cores[TTG_MAX_CORES]; /* nearest first */
    struct tree_link {
        uint16_t link;
        uint16_t acks; /* that come back through it */
    } links[];
};

struct tree_entry {
    struct tree_key {
        uint16_t core;
        uint8_t noc, loopback, low_x, low_y, high_x, high_y;
    } key;
    struct ttg_tree *tree;
};

static int by_hops(const void *a, const void *b)
{
    const struct tree_core *left = a, *right = b;
    return left->hops != right->hops ? left->hops - right->hops : left->core - right->core;
}

static uint32_t hops_to(const struct ttg_arch *arch, const struct ttg_path *path, struct ttg_xy node)
{
    for (uint32_t i = 0; i < path->count; i++) {
        struct ttg_link link = ttg_link_at(path->steps[i].link);
        struct ttg_xy end = ttg_link_end(arch, link);
        if (end.x == node.x && end.y == node.y)
            return path->steps[i].hops + (link.port == TTG_PORT_OUT ? 0U : 1U);
    }
    return path->hops;
}

static void add_core(const struct ttg_chip *chip, struct tree_key key, const struct ttg_path *path, uint32_t core,
                     struct ttg_tree *tree, uint16_t *acks)
{
    struct ttg_xy node = ttg_core_physical(chip, core);
    uint32_t hops = hops_to(chip->arch, path, node);
    tree->cores[tree->core_count++] = (struct tree_core){(uint16_t)core, (uint16_t)hops};
    tree->links[tree->link_count++].link = (uint16_t)ttg_link_index((struct ttg_link){key.noc, node, TTG_PORT_IN});
    struct ttg_path back;
    ttg_unicast_path(chip->arch, key.noc, node, ttg_core_physical(chip, key.core), &back);
    for (uint32_t i = 0; i < back.count; i++)
        acks[back.steps[i].link]++;
    tree->round_trip_hops = (uint32_t)ttg_later(tree->round_trip_hops, hops + back.hops);
}

static struct ttg_tree *grow_tree(struct ttg_network *network, struct tree_key key)
{
    const struct ttg_chip *chip = network->chip;
    const struct ttg_arch *arch = chip->arch;
    struct ttg_xy own = ttg_core_physical(chip, key.core);
    struct ttg_path path;
    ttg_multicast_path(arch, key.noc, own, (struct ttg_xy){arch->physical_x[key.low_x], arch->physical_y[key.low_y]},
                       (struct ttg_xy){arch->physical_x[key.high_x], arch->physical_y[key.high_y]}, &path);
    struct ttg_tree *tree =
        ttg_budget_alloc(network->budget, sizeof *tree + (path.count + chip->cores) * sizeof tree->links[0]);
    if (!tree)
        return NULL;
    tree->hops = path.hops;
    for (uint32_t i = 0; i < path.count; i++)
        tree->links[tree->link_count++].link = path.steps[i].link;
    uint16_t acks[TTG_MAX_LINKS] = {0};
    for (uint32_t y = key.low_y; y <= key.high_y; y++) {
        for (uint32_t x = key.low_x; x <= key.high_x; x++) {
            uint32_t core = ttg_core_index(chip, (struct ttg_xy){x, y});
            if (core != key.core || key.loopback)
                add_core(chip, key, &path, core, tree, acks);
        }
    }
    for (uint32_t i = 0; i < tree->link_count; i++)
        tree->links[i].acks = acks[tree->links[i].link];
    qsort(tree->cores, tree->core_count, sizeof tree->cores[0], by_hops);
    return tree;
}

static const struct ttg_tree *find_tree(struct ttg_network *network, const struct ttg_packet *packet)
{
    const struct ttg_transfer_op *op = &packet->op->transfer;
    struct tree_key key = {packet->core, op->noc,   (op->flags & TTG_LOOPBACK) != 0, op->low_x, op->low_y,
                           op->high_x,   op->high_y};
    uint32_t number = ttg_table_add(&network->trees, network->budget, &key);
    if (number == TTG_NO_ITEM)
        return NULL;
    struct tree_entry *entry = ttg_table_item(&network->trees, number);
    if (!entry->tree)
        entry->tree = grow_tree(network, key);
    return entry->tree;
}

static void mark(struct ttg_network *network, const struct ttg_tree *tree, const struct ttg_multicaster *owner)
{
    for (uint32_t i = 0; i < tree->link_count; i++)
        network->links[tree->links[i].link].reserved_by = owner;
}

static void release(struct ttg_network *network, struct ttg_multicaster *sender)
{
    if (sender->reserved)
        mark(network, sender->reserved, NULL);
    sender->reserved = NULL;
}

static void send_slice(void *context, struct ttg_timer *timer);

static bool try_to_reserve(struct ttg_network *network, struct ttg_multicaster *sender)
{
    const struct ttg_tree *tree = sender->packets.first->tree;
    for (uint32_t i = 0; i < tree->link_count; i++)
        if (network->links[tree->links[i].link].reserved_by)
            return false;
    mark(network, tree, sender);
    sender->reserved = tree;
    sender->timer.fire = send_slice;
    ttg_agenda_set(&network->agenda, &sender->timer,
                   network->agenda.now + (uint64_t)tree->hops * network->timing->reserve_hop);
    return true;
}

static void admit_waiting(struct ttg_network *network)
{
    for (struct ttg_multicaster **place = &network->waiting_multicasters; *place;) {
        if (try_to_reserve(network, *place))
            *place = (*place)->next_waiting;
        else
            place = &(*place)->next_waiting;
    }
}

/* A sender with another packet ready gets its tree back before those that wait, as measurements show. */
static void start_next(struct ttg_network *network, struct ttg_multicaster *sender)
{
    const struct ttg_packet *packet = sender->packets.first;
    sender->busy = packet != NULL;
    if (packet) {
        sender->flits_left = packet->flits;
        if (sender->reserved == packet->tree) {
            sender->timer.fire = send_slice;
            ttg_agenda_set(&network->agenda, &sender->timer, network->agenda.now);
            return;
        }
        release(network, sender);
        if (!try_to_reserve(network, sender)) {
            struct ttg_multicaster **place = &network->waiting_multicasters;
            while (*place)
                place = &(*place)->next_waiting;
            *place = sender;
            sender->next_waiting = NULL;
        }
    }
    admit_waiting(network);
}

static void end_packet(void *context, struct ttg_timer *timer)
{
    struct ttg_multicaster *sender = (struct ttg_multicaster *)timer;
    if (!sender->linked)
        release(context, sender);
    start_next(context, sender);
}

static uint64_t trip(const struct ttg_network *network, uint32_t hops)
{
    return hops * network->timing->hop + network->timing->interface;
}

/* Visits the cores in turn if the packet is a signal, and otherwise only the last. */
static void land(void *context, struct ttg_timer *timer)
{
    struct ttg_network *network = context;
    struct ttg_packet *packet = (struct ttg_packet *)timer;
    const struct ttg_tree *tree = packet->tree;
    if (packet->step < tree->core_count)
        ttg_packet_lands(network, packet, tree->cores[packet->step++].core);
    if (packet->step < tree->core_count)
        ttg_packet_wake(network, packet, packet->arrival + trip(network, tree->cores[packet->step].hops), land);
    else
        ttg_packet_wake(network, packet, packet->arrival + trip(network, tree->round_trip_hops) + trip(network, 0),
                        ttg_packet_finish);
}

static uint64_t occupy(struct ttg_network *network, uint32_t index, uint32_t flits)
{
    struct ttg_link_state *link = &network->links[index];
    link->load.busy_cycles += flits;
    return link->free_at = ttg_later(link->free_at, network->agenda.now) + flits;
}

/* Returns when the links have also carried the acknowledgements. */
static uint64_t see_off(struct ttg_network *network, struct ttg_packet *packet, uint64_t tail_leaves)
{
    const struct ttg_tree *tree = packet->tree;
    bool acknowledged = !(packet->op->transfer.flags & TTG_POSTED);
    uint64_t end = tail_leaves;
    for (uint32_t i = 0; i < tree->link_count; i++) {
        network->links[tree->links[i].link].load.bytes += packet->bytes;
        if (acknowledged && tree->links[i].acks)
            end = ttg_later(end, occupy(network, tree->links[i].link, tree->links[i].acks));
    }
    if (acknowledged)
        end = ttg_later(end, network->agenda.now + tree->core_count);
    ttg_packet_departs(network, packet, tail_leaves);
    packet->arrival = tail_leaves;
    bool is_signal = packet->op->transfer.signal != TTG_SIGNAL_NONE;
    packet->step = (uint8_t)(is_signal || tree->core_count == 0 ? 0 : tree->core_count - 1);
    ttg_packet_wake(network, packet, tail_leaves + trip(network, tree->cores[packet->step].hops), land);
    return end;
}

static void send_slice(void *context, struct ttg_timer *timer)
{
    struct ttg_network *network = context;
    struct ttg_multicaster *sender = (struct ttg_multicaster *)timer;
    struct ttg_packet *packet = sender->packets.first;
    uint32_t flits = sender->flits_left < 2 * SLICE_FLITS ? sender->flits_left : SLICE_FLITS;
    uint64_t end = 0;
    for (uint32_t i = 0; i < packet->tree->link_count; i++)
        end = ttg_later(end, occupy(network, packet->tree->links[i].link, flits));
    sender->flits_left -= flits;
    if (sender->flits_left == 0) {
        sender->packets.first = packet->behind;
        sender->linked = packet->op->transfer.flags & TTG_LINKED;
        sender->timer.fire = end_packet;
        end = see_off(network, packet, end);
    }
    /* The extra cycle lets in a unicast packet that is waiting. */
    ttg_agenda_set(&network->agenda, timer, end + 1);
}

void ttg_multicast_send(struct ttg_network *network, struct ttg_packet *packet)
{
    struct ttg_multicaster *sender = &network->multicasters[packet->core][packet->op->transfer.noc];
    packet->tree = find_tree(network, packet);
    if (!packet->tree)
        return;
    packet->flits = ttg_flits(network, packet->bytes);
    ttg_packets_add(&sender->packets, packet);
    if (!sender->busy)
        start_next(network, sender);
}

bool ttg_multicast_break_chains(struct ttg_network *network)
{
    if (!network->waiting_multicasters)
        return false;
    for (uint32_t core = 0; core < network->chip->cores; core++)
        for (uint32_t noc = 0; noc < TTG_NOCS; noc++)
            release(network, &network->multicasters[core][noc]);
    admit_waiting(network);
    return true;
}

void ttg_multicast_init(struct ttg_network *network)
{
    network->trees = (struct ttg_table){.key_bytes = sizeof(struct tree_key), .item_bytes = sizeof(struct tree_entry)};
}

void ttg_multicast_free(struct ttg_network *network)
{
    for (uint32_t i = 0; i < network->trees.count; i++)
        free(((struct tree_entry *)ttg_table_item(&network->trees, i))->tree);
    ttg_table_free(&network->trees);
}
