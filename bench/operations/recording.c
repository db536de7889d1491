#include "bench/operations/recording.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct header {
    char arch[16];
    struct ttg_xy grid;
    size_t op_bytes, plan_bytes;
};

/* The replay trusts every operand, so the file ends with a hash of all its pieces. */
struct hashed_file {
    FILE *file;
    uint64_t hash;
};

static void put(struct hashed_file *out, const void *bytes, size_t size)
{
    if (size > 0)
        fwrite(bytes, size, 1, out->file);
    out->hash = XXH64(bytes, size, out->hash);
}

static bool take(struct hashed_file *in, void *bytes, size_t size)
{
    if (fread(bytes, 1, size, in->file) != size)
        return false;
    in->hash = XXH64(bytes, size, in->hash);
    return true;
}

static void write_table(struct hashed_file *out, const struct ttg_table *table)
{
    put(out, &table->count, sizeof table->count);
    for (uint32_t i = 0; i < table->count; i++)
        put(out, ttg_table_item(table, i), table->item_bytes);
}

void recording_write(FILE *file, const struct ttg_spool *spool)
{
    struct hashed_file out = {.file = file};
    const struct ttg_chip *chip = spool->plan->chip;
    struct header header = {.grid = chip->grid, .op_bytes = sizeof(struct ttg_op), .plan_bytes = sizeof *spool->plan};
    snprintf(header.arch, sizeof header.arch, "%s", chip->arch->name);
    put(&out, &header, sizeof header);
    put(&out, spool->plan, sizeof *spool->plan); /* the replay follows none of its pointers but `chip` */
    write_table(&out, &spool->ops);
    write_table(&out, &spool->words);
    for (uint32_t i = 0; i < chip->cores * TTG_STREAMS; i++) {
        const struct ttg_calls *calls = &spool->calls[i / TTG_STREAMS][i % TTG_STREAMS];
        put(&out, &calls->count, sizeof calls->count);
        put(&out, calls->items, calls->count * sizeof *calls->items);
    }
    fwrite(&out.hash, sizeof out.hash, 1, file);
}

static bool read_table(struct hashed_file *in, struct ttg_table *table, struct ttg_budget *budget)
{
    union {
        struct ttg_op op;
        struct ttg_spooled_word word;
    } item;
    uint32_t count;
    if (!take(in, &count, sizeof count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!take(in, &item, table->item_bytes) || ttg_table_add(table, budget, &item) != i)
            return false;
        memcpy(ttg_table_item(table, i), &item, table->item_bytes);
    }
    return true;
}

static bool read_calls(struct hashed_file *in, struct ttg_calls *calls, struct ttg_budget *budget)
{
    return take(in, &calls->count, sizeof calls->count) && calls->count < budget->bytes_left &&
           (calls->items = ttg_budget_alloc(budget, (calls->count + 1) * sizeof *calls->items)) != NULL &&
           take(in, calls->items, calls->count * sizeof *calls->items);
}

bool recording_read(FILE *file, struct recording *recording)
{
    struct hashed_file in = {.file = file};
    struct header header;
    struct ttg_spool *spool = recording->spool = ttg_spool_new(&recording->plan, (size_t)TTG_TIMING_MAX_MIB << 20);
    if (!spool || !take(&in, &header, sizeof header) || header.op_bytes != sizeof(struct ttg_op) ||
        header.plan_bytes != sizeof recording->plan || !take(&in, &recording->plan, sizeof recording->plan))
        return false;
    header.arch[sizeof header.arch - 1] = '\0';
    const struct ttg_arch *arch = ttg_arch_find(header.arch);
    recording->plan.chip = &recording->chip;
    bool whole = arch && ttg_chip_init(&recording->chip, arch, header.grid) &&
                 read_table(&in, &spool->ops, &spool->budget) && read_table(&in, &spool->words, &spool->budget);
    for (uint32_t i = 0; whole && i < recording->chip.cores * TTG_STREAMS; i++)
        whole = read_calls(&in, &spool->calls[i / TTG_STREAMS][i % TTG_STREAMS], &spool->budget);
    uint64_t hash;
    return whole && fread(&hash, sizeof hash, 1, file) == 1 && hash == in.hash;
}
