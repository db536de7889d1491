/* One client's L1 and DRAM: the segments, and the buffers in them. */
#pragma once
#include "daemon/memory/shm.h"
#include "plan/failure.h"
#include "plan/plan.h"
#include "proto/wire/ttgrid.pb-c.h"

struct ttg_client_memory {
    const struct ttg_chip *chip;
    struct ttg_shm l1, dram;
    uint32_t serial; /* tells workers one L1 segment from another */
    struct ttg_memory_view view;
    uint32_t last_id;
    uint32_t l1_reserved[TTG_MAX_CORES];    /* each core has its pages up to this address */
    uint32_t marks_reserved[TTG_MAX_CORES]; /* the same in the shadow plane */
};

struct ttg_client_memory *ttg_memory_create(const struct ttg_chip *chip, struct ttg_failure *failure);
void ttg_memory_destroy(struct ttg_client_memory *memory);

/* Frees every buffer, so that the next client can have the segments, which workers have mapped already. */
void ttg_memory_clear(struct ttg_client_memory *memory);

/* Checks the request, and returns a buffer of zeros or NULL. */
struct ttg_buffer *ttg_memory_allocate(struct ttg_client_memory *memory, const Ttg__Buffer *request,
                                       struct ttg_failure *failure);
struct ttg_buffer *ttg_memory_find(const struct ttg_client_memory *memory, uint32_t id, struct ttg_failure *failure);
void ttg_memory_free(struct ttg_client_memory *memory, struct ttg_buffer *buffer);

void ttg_memory_note_host_write(struct ttg_client_memory *memory, struct ttg_buffer *buffer, bool padding_is_junk);

/* Reserves a core's L1 from the firmware's area up to end. */
bool ttg_memory_reserve_l1(struct ttg_client_memory *memory, uint32_t core, uint32_t end, struct ttg_failure *failure);
