/* Unicast packets, switched as worms. A packet's head takes one link after another. Each link carries one packet at a
 * time and serves its inputs in turn. Buffers are small, so a packet that is held up fills those behind its head, and
 * holds up others. Acknowledgements take time, but no room. */
#include "analysis/timing/network.h"

enum { WRAPPED_LANE = 1, SECOND_LANE = 2, RESPONSE_LANE = 4 };

struct ttg_route {
    uint16_t count;
    uint16_t hops_back;
    uint16_t buffers[TTG_MAX_TORUS_X + TTG_MAX_TORUS_Y + 1]; /* for the first lane */
};
_Static_assert(sizeof(struct ttg_route) % 8 == 0, "a pool holds routes");

static uint32_t node_index(uint32_t noc, struct ttg_xy at)
{
    return ttg_link_index((struct ttg_link){noc, at, 0}) / TTG_PORTS;
}

static bool wraps(const struct ttg_arch *arch, struct ttg_link link)
{
    struct ttg_xy end = ttg_link_end(arch, link);
    uint32_t from = link.from.x + link.from.y, to = end.x + end.y;
    return link.noc == 0 ? to < from : to > from;
}

static const struct ttg_route *find_route(struct ttg_network *network, uint32_t noc, struct ttg_xy from,
                                          struct ttg_xy to)
{
    const struct ttg_route **cached = &network->route_cache[node_index(noc, from)][node_index(0, to)];
    if (*cached)
        return *cached;
    struct ttg_route *route = ttg_pool_take(&network->routes, network->budget);
    if (!route)
        return NULL;
    const struct ttg_arch *arch = network->chip->arch;
    struct ttg_path path;
    ttg_unicast_path(arch, noc, from, to, &path);
    route->count = (uint16_t)path.count;
    route->hops_back = (uint16_t)ttg_unicast_hops(arch, noc, to, from);
    bool wrapped[TTG_PORTS] = {false};
    for (uint32_t i = 0; i < path.count; i++) {
        struct ttg_link link = ttg_link_at(path.steps[i].link);
        wrapped[link.port] |= wraps(arch, link);
        route->buffers[i] = (uint16_t)(path.steps[i].link * TTG_LANES + (wrapped[link.port] ? WRAPPED_LANE : 0));
    }
    return *cached = route;
}

static struct ttg_link_state *link_of(struct ttg_network *network, const struct ttg_packet *packet, uint32_t step)
{
    return &network->links[packet->route->buffers[step] / TTG_LANES];
}

static struct ttg_packet_queue *buffer_of(struct ttg_network *network, const struct ttg_packet *packet, uint32_t step)
{
    return &network->buffers[packet->route->buffers[step] + packet->lane];
}

static struct ttg_interface *interface_of(struct ttg_network *network, const struct ttg_packet *packet, uint32_t step)
{
    return &network->interfaces[packet->route->buffers[step] / TTG_LANES / TTG_PORTS];
}

static bool is_read_request(const struct ttg_packet *packet)
{
    return packet->op->transfer.kind == TTG_READ && !packet->is_response;
}

static void reconsider(struct ttg_network *network, struct ttg_link_state *link)
{
    if (link->waiting && !link->timer_set) {
        link->timer_set = true;
        ttg_agenda_set(&network->agenda, &link->timer, link->free_at);
    }
}

static void reach_link(void *context, struct ttg_timer *timer);

static void enter_queue(struct ttg_network *network, struct ttg_packet_queue *queue, struct ttg_packet *packet,
                        uint64_t arrival)
{
    packet->arrival = arrival;
    ttg_packets_add(queue, packet);
    if (queue->first == packet)
        ttg_packet_wake(network, packet, ttg_later(arrival, queue->free_at), reach_link);
}

static void leave_queue(struct ttg_network *network, struct ttg_packet *packet, uint64_t tail_leaves)
{
    struct ttg_packet_queue *queue = packet->queue;
    queue->free_at = tail_leaves;
    queue->first = packet->behind;
    if (queue->first)
        ttg_packet_wake(network, queue->first, ttg_later(queue->first->arrival, tail_leaves), reach_link);
}

static void draw_tail(struct ttg_network *network, struct ttg_packet *packet)
{
    buffer_of(network, packet, packet->tail)->flits -= packet->flits;
    reconsider(network, link_of(network, packet, packet->tail++));
}

static void set_out(struct ttg_network *network, struct ttg_packet *packet, const struct ttg_route *route,
                    uint32_t bytes)
{
    if (!route)
        return;
    packet->route = route;
    packet->flits = ttg_flits(network, bytes);
    packet->length = (uint8_t)((packet->flits - 1U) / network->timing->buffer_flits + 1);
    packet->step = packet->tail = 0;
    struct ttg_interface *interface = interface_of(network, packet, 0);
    if (packet->is_response)
        packet->lane = RESPONSE_LANE | (interface->answers++ % 2 ? SECOND_LANE : 0);
    else
        packet->lane = packet->op->transfer.vc % 2 ? SECOND_LANE : 0;
    enter_queue(network, packet->is_response ? &interface->responses : &interface->requests, packet,
                network->agenda.now);
}

static struct ttg_xy remote_node(const struct ttg_packet *packet)
{
    return (struct ttg_xy){packet->op->transfer.node_x, packet->op->transfer.node_y};
}

void ttg_unicast_send(struct ttg_network *network, struct ttg_packet *packet)
{
    const struct ttg_transfer_op *transfer = &packet->op->transfer;
    struct ttg_xy own = ttg_core_physical(network->chip, packet->core);
    bool header_only = transfer->kind != TTG_WRITE || transfer->flags & TTG_INLINE;
    packet->is_response = false;
    set_out(network, packet, find_route(network, transfer->noc, own, remote_node(packet)),
            header_only ? 0 : packet->bytes);
}

static void respond(void *context, struct ttg_timer *timer)
{
    struct ttg_network *network = context;
    struct ttg_packet *packet = (struct ttg_packet *)timer;
    struct ttg_xy issuer = ttg_core_physical(network->chip, packet->core);
    packet->is_response = true;
    set_out(network, packet, find_route(network, packet->op->transfer.noc, remote_node(packet), issuer), packet->bytes);
}

void ttg_packet_finish(void *context, struct ttg_timer *timer)
{
    ttg_packet_is_done(context, (struct ttg_packet *)timer);
}

static void land(void *context, struct ttg_timer *timer)
{
    struct ttg_network *network = context;
    struct ttg_packet *packet = (struct ttg_packet *)timer;
    const struct ttg_transfer_op *transfer = &packet->op->transfer;
    ttg_packet_lands(network, packet, ttg_core_index(network->chip, (struct ttg_xy){transfer->low_x, transfer->low_y}));
    if (packet->is_response) {
        ttg_packet_is_done(network, packet);
        return;
    }
    uint32_t way_back = packet->route->hops_back * network->timing->hop + network->timing->interface;
    ttg_packet_wake(network, packet, network->agenda.now + way_back, ttg_packet_finish);
}

/* Returns when the bank has finished with the packet. */
static uint64_t use_bank(struct ttg_network *network, const struct ttg_packet *packet)
{
    const struct ttg_timing *timing = network->timing;
    const struct ttg_transfer_op *transfer = &packet->op->transfer;
    uint64_t cycles = ttg_cycles(packet->bytes / timing->dram_rate);
    if (transfer->kind == TTG_READ)
        cycles = ttg_later(cycles, timing->dram_read_slot);
    else if (transfer->burst)
        cycles = transfer->burst == network->last_burst[transfer->bank] ? timing->dram_partial_rewrite
                                                                        : timing->dram_partial_write;
    network->last_burst[transfer->bank] = transfer->burst;
    network->banks[transfer->bank].bytes += packet->bytes;
    network->banks[transfer->bank].busy_cycles += cycles;
    uint64_t *free_at = &network->bank_free_at[transfer->bank];
    return *free_at = ttg_later(*free_at, network->agenda.now) + cycles;
}

/* The packet's head has entered the interface at its destination. */
static void deliver(struct ttg_network *network, struct ttg_packet *packet, struct ttg_link_state *link)
{
    const struct ttg_timing *timing = network->timing;
    bool dram = packet->op->transfer.dram && !packet->is_response;
    uint64_t whole = network->agenda.now + packet->flits;
    if (is_read_request(packet)) {
        interface_of(network, packet, packet->step)->unanswered++;
        /* A response sets out while the bank is still reading its end. */
        if (dram) {
            uint64_t read = use_bank(network, packet), flits = ttg_flits(network, packet->bytes);
            whole = ttg_later(whole + flits, read) - flits + timing->dram_read_latency;
        }
        ttg_packet_wake(network, packet, whole + timing->interface, respond);
        return;
    }
    if (dram) {
        uint64_t written = use_bank(network, packet);
        /* The controller buffers as many writes as cover its latency. */
        if (written > link->free_at + timing->dram_write_latency)
            link->free_at = written - timing->dram_write_latency;
        whole = ttg_later(whole, written) + timing->dram_write_latency;
    }
    ttg_packet_wake(network, packet, whole + timing->interface, land);
}

/* Returns how long the packet takes to leave its interface. */
static uint64_t depart(struct ttg_network *network, struct ttg_packet *packet)
{
    const struct ttg_timing *timing = network->timing;
    uint64_t cycles = packet->flits;
    if (packet->is_response) {
        interface_of(network, packet, 0)->unanswered--;
        reconsider(network, link_of(network, packet, 0) + (TTG_PORT_IN - TTG_PORT_OUT));
        return packet->op->transfer.dram ? cycles : ttg_later(cycles, ttg_cycles(packet->bytes / timing->l1_read_rate));
    }
    if (packet->flits > 1)
        cycles = ttg_later(cycles, ttg_cycles(packet->bytes / timing->l1_write_rate));
    ttg_packet_departs(network, packet, network->agenda.now + cycles);
    return cycles;
}

static bool is_at_last_link(const struct ttg_packet *packet) { return packet->step + 1 == packet->route->count; }

static void cross(struct ttg_network *network, struct ttg_packet *packet, struct ttg_link_state *link)
{
    uint64_t now = network->agenda.now, cycles = packet->step == 0 ? depart(network, packet) : packet->flits;
    link->free_at = now + cycles;
    link->load.busy_cycles += cycles;
    link->load.bytes += is_read_request(packet) ? 0 : packet->bytes;
    leave_queue(network, packet, now + cycles);
    if (is_at_last_link(packet)) {
        while (packet->tail < packet->step)
            draw_tail(network, packet);
        deliver(network, packet, link);
        return;
    }
    struct ttg_packet_queue *buffer = buffer_of(network, packet, packet->step);
    buffer->flits += packet->flits;
    enter_queue(network, buffer, packet, now + (packet->step == 0 ? 0 : network->timing->hop));
    if (++packet->step - packet->tail > packet->length)
        draw_tail(network, packet);
}

static bool has_room_ahead(struct ttg_network *network, const struct ttg_packet *packet)
{
    if (!is_at_last_link(packet))
        return buffer_of(network, packet, packet->step)->flits < network->timing->buffer_flits;
    return !is_read_request(packet) ||
           interface_of(network, packet, packet->step)->unanswered < network->timing->queued_responses;
}

static void arbitrate(struct ttg_network *network, struct ttg_link_state *link)
{
    if (link->free_at <= network->agenda.now) {
        struct ttg_packet **place = &link->waiting;
        while (*place && !has_room_ahead(network, *place))
            place = &(*place)->rival;
        struct ttg_packet *packet = *place;
        if (!packet)
            return;
        *place = packet->rival;
        cross(network, packet, link);
    }
    reconsider(network, link);
}

static void link_is_due(void *context, struct ttg_timer *timer)
{
    struct ttg_link_state *link = (struct ttg_link_state *)timer;
    link->timer_set = false;
    arbitrate(context, link);
}

static void reach_link(void *context, struct ttg_timer *timer)
{
    struct ttg_packet *packet = (struct ttg_packet *)timer;
    struct ttg_link_state *link = link_of(context, packet, packet->step);
    struct ttg_packet **place = &link->waiting;
    while (*place)
        place = &(*place)->rival;
    *place = packet;
    packet->rival = NULL;
    if (!link->timer_set) {
        link->timer.fire = link_is_due;
        arbitrate(context, link);
    }
}

void ttg_network_init(struct ttg_network *network, const struct ttg_chip *chip, struct ttg_budget *budget)
{
    network->chip = chip;
    network->timing = chip->arch->timing;
    network->budget = budget;
    network->packets.item_bytes = sizeof(struct ttg_packet);
    network->routes.item_bytes = sizeof(struct ttg_route);
    ttg_multicast_init(network);
}

void ttg_network_free(struct ttg_network *network)
{
    ttg_pool_free(&network->packets);
    ttg_pool_free(&network->routes);
    ttg_multicast_free(network);
}
