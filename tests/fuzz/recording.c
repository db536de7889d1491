/* A recording of the timing tool, with any damage. The file is an image of memory, so the input is a list of edits to a
 * sound one: two bytes of offset, which skips the plan, and a byte to add there. A byte that is left over cuts the
 * file. */
#include <string.h>

#include "bench/operations/recording.h"
#include "tests/fuzz/fuzz.h"

enum { HEAD_BYTES = 64, EDIT_BYTES = 3 };

static char *record(size_t *size)
{
    static struct recording sound = {.plan.chip = &sound.chip};
    REQUIRE(ttg_chip_init(&sound.chip, ttg_archs[0], (struct ttg_xy){2, 1}));
    struct ttg_spool *spool = ttg_spool_new(&sound.plan, 1 << 20);
    for (uint32_t i = 0; i < 4; i++)
        ttg_spool_add_hung_wait(spool, i % 2, i / 2, (struct ttg_condition){TTG_WAIT_WORD_EQUALS, 0x20000, i, 0});
    REQUIRE(spool->ops.count > 0 && spool->words.count > 0);
    char *bytes;
    FILE *out = open_memstream(&bytes, size);
    recording_write(out, spool);
    fclose(out);
    ttg_spool_free(spool);
    return bytes;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static char *sound, *damaged;
    static size_t bytes;
    if (!sound) {
        sound = record(&bytes);
        damaged = malloc(bytes);
    }
    memcpy(damaged, sound, bytes);
    const size_t skipped = sizeof(struct ttg_plan) - HEAD_BYTES;
    for (; size >= EDIT_BYTES; data += EDIT_BYTES, size -= EDIT_BYTES) {
        const size_t offset = (data[0] + 256U * data[1]) % (bytes - skipped);
        ((uint8_t *)damaged)[offset + (offset < HEAD_BYTES ? 0 : skipped)] += data[2];
    }
    const size_t cut = size > 0 ? data[0] : 0;
    static struct recording recording;
    FILE *in = fmemopen(damaged, bytes - cut, "r");
    REQUIRE(recording_read(in, &recording) == (cut == 0 && memcmp(damaged, sound, bytes) == 0));
    fclose(in);
    ttg_spool_free(recording.spool);
    return 0;
}
