/* One client's L1 and DRAM: the segments, and the buffers in them. */
#pragma once
#include "daemon/memory/shm.h"
#include "plan/failure.h"
#include "plan/in_play.h"
#include "proto/wire/ttgrid.pb-c.h"

struct ttg_client_memory {
    const struct ttg_chip *chip;
    struct ttg_shm l1, dram;
    uint32_t serial; /* tells workers one L1 segment from another */
    struct ttg_memory_view view;
    struct ttg_dram_in_play dram_in_play;
    uint32_t last_id;
    bool has_raw_data;                      /* DRAM may hold something where no buffer lies */
    bool lacks_notes;                       /* some came when there was no room for them */
    uint32_t l1_reserved[TTG_MAX_CORES];    /* each core has its pages up to this address */
    uint32_t marks_reserved[TTG_MAX_CORES]; /* the same in the shadow plane */
};

struct ttg_client_memory *ttg_memory_create(const struct ttg_chip *chip, struct ttg_failure *failure);
void ttg_memory_destroy(struct ttg_client_memory *memory);

/* Frees every buffer, so that the next client can have the segments, which workers have mapped already. */
void ttg_memory_clear(struct ttg_client_memory *memory);

static inline bool ttg_memory_is_full(const struct ttg_client_memory *memory)
{
    return memory->view.l1_buffers.count + memory->view.dram_buffers.count >= TTG_MAX_BUFFERS;
}

/* Checks the request, and returns a buffer of zeros or NULL. */
struct ttg_buffer *ttg_memory_allocate(struct ttg_client_memory *memory, const Ttg__Buffer *request,
                                       struct ttg_failure *failure);
struct ttg_buffer *ttg_memory_find(const struct ttg_client_memory *memory, uint32_t id, struct ttg_failure *failure);
void ttg_memory_free(struct ttg_client_memory *memory, struct ttg_buffer *buffer);

void ttg_memory_note_host_write(struct ttg_client_memory *memory, struct ttg_buffer *buffer, bool padding_is_junk);

/* Checks a range that the client is about to read or write, and gives it its pages. */
bool ttg_memory_open_raw(struct ttg_client_memory *memory, const Ttg__RawAccess *access, struct ttg_failure *failure);

/* Makes all of a buffer defined, and forgets who wrote it. */
void ttg_memory_forget_marks(struct ttg_client_memory *memory, struct ttg_buffer *buffer);

/* For both segments: ttg_shm_ran_short and ttg_shm_mend. */
bool ttg_memory_ran_short(const struct ttg_client_memory *memory);
bool ttg_memory_mend(struct ttg_client_memory *memory, struct ttg_failure *failure);

/* Reserves a core's L1 from the firmware's area up to end. */
bool ttg_memory_reserve_l1(struct ttg_client_memory *memory, uint32_t core, uint32_t end, struct ttg_failure *failure);
