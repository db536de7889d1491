#include "bench/operations/recording.h"

#include <string.h>

struct header {
    char arch[16];
    struct ttg_xy grid;
    size_t op_bytes, plan_bytes;
};

static void write_items(FILE *out, const void *items, size_t count, size_t item_bytes)
{
    fwrite(&count, sizeof count, 1, out);
    if (count > 0)
        fwrite(items, item_bytes, count, out);
}

void recording_write(FILE *out, const struct ttg_spool *spool)
{
    const struct ttg_chip *chip = spool->plan->chip;
    struct header header = {.grid = chip->grid, .op_bytes = sizeof(struct ttg_op), .plan_bytes = sizeof *spool->plan};
    snprintf(header.arch, sizeof header.arch, "%s", chip->arch->name);
    fwrite(&header, sizeof header, 1, out);
    fwrite(spool->plan, sizeof *spool->plan, 1, out); /* the replay follows none of its pointers but `chip` */
    write_items(out, spool->ops.items, spool->ops.count, spool->ops.item_bytes);
    write_items(out, spool->words.items, spool->words.count, spool->words.item_bytes);
    for (uint32_t i = 0; i < chip->cores * TTG_STREAMS; i++) {
        const struct ttg_calls *calls = &spool->calls[i / TTG_STREAMS][i % TTG_STREAMS];
        write_items(out, calls->items, calls->count, sizeof *calls->items);
    }
}

static bool read_table(FILE *in, struct ttg_table *table, struct ttg_budget *budget)
{
    union {
        struct ttg_op op;
        struct ttg_spooled_word word;
    } item;
    size_t count;
    if (fread(&count, sizeof count, 1, in) != 1)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (fread(&item, table->item_bytes, 1, in) != 1 || ttg_table_add(table, budget, &item) != i)
            return false;
        memcpy(ttg_table_item(table, i), &item, table->item_bytes);
    }
    return true;
}

static bool read_calls(FILE *in, struct ttg_calls *calls, struct ttg_budget *budget)
{
    return fread(&calls->count, sizeof calls->count, 1, in) == 1 && calls->count < budget->bytes_left &&
           (calls->items = ttg_budget_alloc(budget, (calls->count + 1) * sizeof *calls->items)) != NULL &&
           fread(calls->items, sizeof *calls->items, calls->count, in) == calls->count;
}

bool recording_read(FILE *in, struct recording *recording)
{
    struct header header;
    struct ttg_spool *spool = recording->spool = ttg_spool_new(&recording->plan, (size_t)TTG_TIMING_MAX_MIB << 20);
    if (!spool || fread(&header, sizeof header, 1, in) != 1 || header.op_bytes != sizeof(struct ttg_op) ||
        header.plan_bytes != sizeof recording->plan || fread(&recording->plan, sizeof recording->plan, 1, in) != 1)
        return false;
    header.arch[sizeof header.arch - 1] = '\0';
    const struct ttg_arch *arch = ttg_arch_find(header.arch);
    recording->plan.chip = &recording->chip;
    bool whole = arch && ttg_chip_init(&recording->chip, arch, header.grid) &&
                 read_table(in, &spool->ops, &spool->budget) && read_table(in, &spool->words, &spool->budget);
    for (uint32_t i = 0; whole && i < recording->chip.cores * TTG_STREAMS; i++)
        whole = read_calls(in, &spool->calls[i / TTG_STREAMS][i % TTG_STREAMS], &spool->budget);
    return whole;
}
