#include "core/compute/pack/packer.h"

#include "core/checks/compute_watch.h"
#include "core/compute/dst_storage.h"

static void write_rows(struct ttg_engine *engine, const struct ttg_pack *pack, uint8_t *rows)
{
    uint8_t tile[sizeof(struct ttg_tile)];
    if (pack->settings.accumulate) {
        memset(tile, 0, sizeof tile);
        ttg_move_rows(pack, tile, rows, false);
    }
    engine->math.pack(tile, ttg_dst_contents(engine, pack->slot), &pack->settings);
    ttg_move_rows(pack, tile, rows, true);
}

void ttg_pack_run(struct ttg_engine *engine, const struct ttg_pack *pack, uint32_t site)
{
    const struct ttg_pack_runs runs = ttg_pack_runs(pack);
    uint8_t *l1 = ttg_l1(engine->thread, pack->address, (uint64_t)(runs.count - 1) * pack->row_stride + runs.bytes);
    ttg_watch_pack(engine, pack, runs, site);
    if (engine->skip_math)
        return;
    if (pack->face_rows)
        write_rows(engine, pack, l1);
    else
        engine->math.pack(l1, ttg_dst_contents(engine, pack->slot), &pack->settings);
}
