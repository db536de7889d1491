/* A sweep of transfers is given to the model as the events that its kernel would log. Running the kernel would copy
 * terabytes. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/timing/replay.h"
#include "bench/validate/cases.h"
#include "chip/noc_address.h"

enum { L1_ADDRESS = 0x20000, DRAM_ADDRESS = 0x10000 };

struct rectangle {
    struct ttg_xy low, high;
};

struct sweep {
    struct ttg_chip chip;
    struct rectangle issuers, targets;
    bool dram, round_robin, skips_self;
    uint32_t count;
    struct ttg_request request;
};

static uint32_t width(struct rectangle cores) { return cores.high.x - cores.low.x + 1; }
static uint32_t area(struct rectangle cores) { return width(cores) * (cores.high.y - cores.low.y + 1); }

static uint32_t nth_core(const struct ttg_chip *chip, struct rectangle cores, uint32_t n)
{
    return ttg_core_index(chip, (struct ttg_xy){cores.low.x + n % width(cores), cores.low.y + n / width(cores)});
}

static struct ttg_xy parse_corner(char **text)
{
    uint32_t x = (uint32_t)strtoul(*text, text, 10);
    return (struct ttg_xy){x, **text == ',' ? (uint32_t)strtoul(*text + 1, text, 10) : UINT32_MAX};
}

/* "x,y" or "x0,y0-x1,y1" */
static bool parse_rectangle(struct param param, struct ttg_xy grid, struct rectangle *cores)
{
    char *text = param.text;
    cores->low = cores->high = parse_corner(&text);
    if (*text++ == '-')
        cores->high = parse_corner(&text);
    return cores->low.x <= cores->high.x && cores->low.y <= cores->high.y && cores->high.x < grid.x &&
           cores->high.y < grid.y;
}

static bool parse_sweep(const struct row *row, struct sweep *sweep)
{
    struct param op = row_param(row, "op"), targets = row_param(row, "targets");
    bool reads = strcmp(op.text, "read") == 0, multicasts = strncmp(op.text, "mcast", 5) == 0;
    *sweep = (struct sweep){
        .dram = strncmp(targets.text, "dram_", 5) == 0,
        .round_robin = strcmp(targets.text, "dram_round_robin") == 0,
        .skips_self = strstr(targets.text, "but self") != NULL,
        .count = row_number(row, "count"),
        .request = {.local = L1_ADDRESS,
                    .bytes = row_number(row, "bytes"),
                    .kind = reads ? TTG_READ : TTG_WRITE,
                    .flags = (multicasts ? TTG_MULTICAST : 0) | (strstr(op.text, "linked") ? TTG_LINKED : 0) |
                             (strstr(op.text, "loopback") ? TTG_LOOPBACK : 0),
                    .noc = row_number(row, "noc") == 1,
                    .vc = multicasts ? TTG_MULTICAST_VC : TTG_UNICAST_VC},
    };
    struct ttg_xy grid = row->arch->default_grid;
    return (reads || multicasts || strcmp(op.text, "write") == 0) && sweep->count > 0 && sweep->request.bytes > 0 &&
           sweep->request.bytes <= row->arch->l1_bytes && ttg_chip_init(&sweep->chip, row->arch, grid) &&
           parse_rectangle(row_param(row, "issuers"), grid, &sweep->issuers) &&
           (sweep->dram ? !multicasts : parse_rectangle(targets, grid, &sweep->targets));
}

double noc_case_size(const struct row *row)
{
    struct sweep sweep;
    if (!parse_sweep(row, &sweep))
        return 0;
    return (double)area(sweep.issuers) * area(sweep.targets) * sweep.count *
           (double)ttg_divide_up(sweep.request.bytes, row->arch->max_packet_bytes);
}

static uint64_t core_address(const struct ttg_chip *chip, uint32_t core)
{
    return ttg_noc_address(ttg_core_virtual(chip, core), L1_ADDRESS);
}

static uint64_t rectangle_address(const struct sweep *sweep)
{
    uint32_t low = ttg_core_index(&sweep->chip, sweep->targets.low);
    uint32_t high = ttg_core_index(&sweep->chip, sweep->targets.high);
    struct ttg_xy start = ttg_core_virtual(&sweep->chip, sweep->request.noc == 0 ? low : high);
    return ttg_noc_address(start, 0) << 12 | core_address(&sweep->chip, sweep->request.noc == 0 ? high : low);
}

static void log_issuer(struct ttg_spool *spool, const struct sweep *sweep, uint32_t n)
{
    const struct ttg_chip *chip = &sweep->chip;
    uint32_t core = nth_core(chip, sweep->issuers, n);
    bool multicasts = sweep->request.flags & TTG_MULTICAST;
    struct ttg_event event = {.kind = TTG_EVENT_ISSUE, .core = (uint16_t)core, .issue.request = sweep->request};
    struct ttg_request *request = &event.issue.request;
    request->origin = sweep->round_robin ? DRAM_ADDRESS : 0;
    for (uint32_t target = 0; target < (multicasts ? 1 : area(sweep->targets)); target++) {
        uint32_t peer = nth_core(chip, sweep->targets, target);
        request->remote = multicasts ? rectangle_address(sweep) : core_address(chip, peer);
        for (uint32_t i = 0; i < sweep->count && !(sweep->skips_self && peer == core); i++) {
            uint32_t bank = (n + (sweep->round_robin ? i : 0)) % chip->arch->dram_banks;
            if (sweep->dram)
                request->remote = ttg_dram_bank_address(chip->arch, bank, request->noc) + DRAM_ADDRESS;
            if (i + 1 == sweep->count)
                request->flags &= (uint8_t)~TTG_LINKED;
            ttg_spool_add(spool, &event);
        }
    }
    ttg_spool_add(spool,
                  &(struct ttg_event){.kind = TTG_EVENT_BARRIER,
                                      .core = (uint16_t)core,
                                      .barrier = {ttg_request_stages(request), request->noc, TTG_ANY_TRANSACTION}});
}

static int ascending(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* The measurements start at the first call. Those of L1 are of the median core, and those of DRAM of the last. */
static double span_of(const struct sweep *sweep, const struct ttg_timeline *timeline)
{
    uint64_t ends[TTG_MAX_CORES];
    uint32_t count = area(sweep->issuers);
    for (uint32_t n = 0; n < count; n++)
        ends[n] = timeline->tracks[nth_core(&sweep->chip, sweep->issuers, n)][TTG_STREAM_RISCV_0].end;
    qsort(ends, count, sizeof ends[0], ascending);
    uint64_t middle_two = ends[(count - 1) / 2] + ends[count / 2];
    double end = sweep->dram ? (double)ends[count - 1] : (double)middle_two / 2;
    return end - sweep->chip.arch->timing->kernel_start;
}

double estimate_noc_case(const struct row *row)
{
    static struct ttg_plan plan;
    static struct sweep sweep;
    if (!parse_sweep(row, &sweep)) {
        fprintf(stderr, "validate: line %zu: these parameters describe no sweep\n", row->line);
        return NAN;
    }
    plan.chip = &sweep.chip;
    for (uint32_t core = 0; core < sweep.chip.cores; core++)
        for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++)
            plan.cores[core].kernels[processor] = TTG_NO_KERNEL;
    struct ttg_spool *spool = ttg_spool_new(&plan, (size_t)TTG_TIMING_MAX_MIB << 20);
    for (uint32_t n = 0; spool && n < area(sweep.issuers); n++) {
        plan.cores[nth_core(&sweep.chip, sweep.issuers, n)].kernels[TTG_RISCV_0] = 0;
        log_issuer(spool, &sweep, n);
    }
    struct ttg_timeline *timeline = NULL;
    double cycles = NAN;
    if (spool && ttg_replay(spool, (struct ttg_replay_options){0}, &timeline) == TTG_TIMING_OK)
        cycles = span_of(&sweep, timeline);
    else
        fprintf(stderr, "validate: line %zu: the sweep needs too much memory\n", row->line);
    ttg_timeline_free(timeline);
    ttg_spool_free(spool);
    return cycles;
}
