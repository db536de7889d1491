#include "daemon/memory/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/memory/allocator.h"
#include "daemon/memory/descriptions.h"
#include "plan/tensor_pages.h"

/* An overrun of a DRAM tensor lands in this gap, where the router sees it, and not in a neighbour. */
enum { DRAM_GAP = 1 << 20 };

static struct ttg_buffers *buffers_of(struct ttg_client_memory *memory, const struct ttg_buffer *buffer)
{
    return ttg_in_dram(buffer) ? &memory->view.dram_buffers : &memory->view.l1_buffers;
}

static bool no_shared_memory(struct ttg_failure *failure, int err)
{
    return ttg_refuse(failure, TTG_HOST_SHORTAGE, "the host cannot provide the shared memory: %s", strerror(-err));
}

struct ttg_client_memory *ttg_memory_create(const struct ttg_chip *chip, struct ttg_failure *failure)
{
    static uint32_t last_serial;
    struct ttg_client_memory *memory = calloc(1, sizeof *memory);
    int err = memory ? ttg_shm_create(&memory->l1, 2 * ttg_l1_plane_bytes(chip)) : -ENOMEM;
    if (err == 0)
        err = ttg_shm_create(&memory->dram, 2 * ttg_dram_plane_bytes(chip));
    if (err < 0) {
        no_shared_memory(failure, err);
        ttg_memory_destroy(memory);
        return NULL;
    }
    memory->chip = chip;
    memory->serial = ++last_serial;
    memory->view = (struct ttg_memory_view){
        .l1 = memory->l1.base, .dram = memory->dram.base, .dram_in_play = &memory->dram_in_play};
    return memory;
}

void ttg_memory_forget_marks(struct ttg_client_memory *memory, struct ttg_buffer *buffer)
{
    const bool marked = atomic_exchange(&buffer->ledger.marked, false);
    for (uint32_t bank = 0; marked && bank < ttg_bank_limit(memory->chip, buffer); bank++) {
        uint8_t *marks = ttg_bank_marks(memory->chip, &memory->view, buffer, bank);
        if (ttg_in_dram(buffer))
            ttg_shm_discard(&memory->dram, (size_t)(marks - memory->dram.base), buffer->bank_bytes);
        else if (ttg_has_bank(&buffer->map, bank))
            memset(marks, TTG_DEFINED, buffer->bank_bytes);
    }
    ttg_ledger_release(&buffer->ledger);
}

static void forget_buffers(struct ttg_buffers *buffers)
{
    for (uint32_t i = 0; i < buffers->count; i++)
        ttg_buffer_destroy(buffers->items[i]);
    free(buffers->items);
    *buffers = (struct ttg_buffers){0};
}

void ttg_memory_clear(struct ttg_client_memory *memory)
{
    /* L1's shadow plane keeps its pages too, which would cost a checked job more to fault in than to use. */
    for (uint32_t i = 0; i < memory->view.l1_buffers.count; i++)
        ttg_memory_forget_marks(memory, memory->view.l1_buffers.items[i]);
    forget_buffers(&memory->view.l1_buffers);
    forget_buffers(&memory->view.dram_buffers);
    atomic_store(&memory->dram_in_play.count, 0);
    memory->last_id = 0;
    memory->has_raw_data = memory->lacks_notes = memory->view.dram_is_all_noted = false;
    ttg_shm_discard(&memory->dram, 0, memory->dram.size);
}

void ttg_memory_destroy(struct ttg_client_memory *memory)
{
    if (!memory)
        return;
    forget_buffers(&memory->view.l1_buffers);
    forget_buffers(&memory->view.dram_buffers);
    /* Idle workers hold on to both segments, which would keep all of their pages alive. */
    if (memory->l1.base)
        ttg_shm_discard(&memory->l1, 0, memory->l1.size);
    if (memory->dram.base)
        ttg_shm_discard(&memory->dram, 0, memory->dram.size);
    ttg_shm_destroy(&memory->l1);
    ttg_shm_destroy(&memory->dram);
    free(memory);
}

static bool place(struct ttg_client_memory *memory, struct ttg_buffer *buffer, uint32_t address,
                  struct ttg_failure *failure)
{
    const struct ttg_arch *arch = memory->chip->arch;
    struct ttg_arena dram = {arch->dram_first_free, arch->dram_bank_bytes, arch->dram_alignment, false, DRAM_GAP};
    struct ttg_arena l1 = {arch->l1_first_free, arch->l1_bytes, arch->dram_alignment, true, 0};
    const struct ttg_arena *arena = ttg_in_dram(buffer) ? &dram : &l1;
    uint64_t bytes =
        buffer->map.page_bytes > arena->end ? buffer->map.page_bytes : ttg_bank_bytes(memory->chip, &buffer->map);
    buffer->bank_bytes = bytes ? (uint32_t)bytes : 1;
    int err = bytes > arena->end ? -ENOSPC
              : address != 0     ? ttg_allocate_at(buffers_of(memory, buffer), arena, buffer, address)
                                 : ttg_allocate(buffers_of(memory, buffer), arena, buffer);
    if (err == -ENOSPC && address != 0)
        return ttg_refuse(failure, TTG_DEVICE_FULL,
                          "tensor %s cannot lie at %#x: that must be a multiple of %u with %" PRIu64
                          " free bytes above it",
                          buffer->name, address, arena->alignment, bytes);
    if (err == -ENOSPC)
        return ttg_refuse(failure, TTG_DEVICE_FULL,
                          "tensor %s needs %" PRIu64 " KiB in each %s, where the largest free range is %u KiB",
                          buffer->name, ttg_divide_up(bytes, 1024), ttg_in_dram(buffer) ? "DRAM bank" : "core's L1",
                          ttg_largest_free(buffers_of(memory, buffer), arena) / 1024);
    return err == 0 || ttg_out_of_memory(failure);
}

/* Reserving more than the host has would not fail but call in the out-of-memory killer. */
static bool host_has_room(uint64_t bytes)
{
    enum { WORTH_ASKING = 64 << 20 };
    FILE *info = bytes < WORTH_ASKING ? NULL : fopen("/proc/meminfo", "re");
    if (!info)
        return true;
    static const char key[] = "MemAvailable:";
    char line[128];
    uint64_t available = UINT64_MAX;
    while (fgets(line, sizeof line, info))
        if (strncmp(line, key, sizeof key - 1) == 0)
            available = strtoull(line + sizeof key - 1, NULL, 10) * 1024;
    fclose(info);
    return bytes < available;
}

/* Freed DRAM is discarded and so is zero already. L1 keeps its pages, and its contents as a chip's does. */
static int provide(struct ttg_client_memory *memory, const struct ttg_buffer *buffer)
{
    const struct ttg_chip *chip = memory->chip;
    int err = 0;
    if (ttg_in_dram(buffer)) {
        if (!host_has_room((uint64_t)buffer->bank_bytes * chip->arch->dram_banks))
            return -ENOMEM;
        for (uint32_t bank = 0; bank < ttg_bank_limit(chip, buffer) && err == 0; bank++)
            err = ttg_shm_reserve(&memory->dram, ttg_dram_offset(chip, bank) + buffer->address, buffer->bank_bytes);
        return err;
    }
    for (uint32_t core = 0; core < chip->cores && err == 0; core++) {
        size_t offset = ttg_l1_offset(chip, core) + buffer->address;
        if (ttg_has_bank(&buffer->map, core) && (err = ttg_shm_reserve(&memory->l1, offset, buffer->bank_bytes)) == 0)
            memset(memory->l1.base + offset, 0, buffer->bank_bytes);
    }
    return err;
}

struct ttg_buffer *ttg_memory_allocate(struct ttg_client_memory *memory, const Ttg__Buffer *request,
                                       struct ttg_failure *failure)
{
    if (ttg_memory_is_full(memory)) {
        ttg_refuse(failure, TTG_BAD_INPUT, "a client may have at most %d tensors at a time", TTG_MAX_BUFFERS);
        return NULL;
    }
    struct ttg_buffer *buffer = ttg_buffer_read(memory->chip, request, ++memory->last_id, failure);
    if (!buffer)
        return NULL;
    if (!place(memory, buffer, request->address, failure)) {
        ttg_buffer_destroy(buffer);
        return NULL;
    }
    ttg_bring_into_play(&memory->view, buffer);
    int err = provide(memory, buffer);
    if (err == 0)
        return buffer;
    no_shared_memory(failure, err);
    ttg_memory_free(memory, buffer);
    return NULL;
}

struct ttg_buffer *ttg_memory_find(const struct ttg_client_memory *memory, uint32_t id, struct ttg_failure *failure)
{
    struct ttg_buffer *buffer;
    for (uint32_t i = 0; (buffer = ttg_buffer_number(&memory->view, i)) != NULL; i++)
        if (buffer->id == id)
            return buffer;
    ttg_refuse(failure, TTG_BAD_INPUT, "there is no tensor with id %u", id);
    return NULL;
}

/* The host takes memory back only in whole pages, so the vacant DRAM around a buffer goes with it. */
static void discard_dram(const struct ttg_client_memory *memory, const struct ttg_buffer *buffer)
{
    const struct ttg_chip *chip = memory->chip;
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t first = buffer->address, end = first + buffer->bank_bytes;
    if (!memory->has_raw_data) {
        const struct ttg_hole hole = ttg_hole_around(&memory->view.dram_buffers, buffer->address);
        first = MAX(first - first % page, hole.first);
        end = MIN(ttg_round_up(end, page), hole.end);
    }
    for (uint32_t bank = 0; bank < chip->arch->dram_banks; bank++) {
        const size_t offset = ttg_dram_offset(chip, bank) + first;
        ttg_shm_discard(&memory->dram, offset, end - first);
        ttg_shm_discard(&memory->dram, offset + ttg_dram_plane_bytes(chip), end - first);
    }
}

void ttg_memory_free(struct ttg_client_memory *memory, struct ttg_buffer *buffer)
{
    ttg_memory_forget_marks(memory, buffer);
    ttg_take_out_of_play(&memory->view, buffer);
    ttg_deallocate(buffers_of(memory, buffer), buffer);
    if (ttg_in_dram(buffer) && !buffer->adopted)
        discard_dram(memory, buffer);
    ttg_buffer_destroy(buffer);
}

bool ttg_memory_reserve_l1(struct ttg_client_memory *memory, uint32_t core, uint32_t end, struct ttg_failure *failure)
{
    uint32_t start = memory->l1_reserved[core] ? memory->l1_reserved[core] : TTG_L1_MAPPED_FROM;
    if (end <= start)
        return true;
    int err = ttg_shm_reserve(&memory->l1, ttg_l1_offset(memory->chip, core) + start, end - start);
    if (err < 0)
        return no_shared_memory(failure, err);
    memory->l1_reserved[core] = end;
    return true;
}

void ttg_memory_note_host_write(struct ttg_client_memory *memory, struct ttg_buffer *buffer, bool padding_is_junk)
{
    ttg_memory_forget_marks(memory, buffer);
    ttg_bring_into_play(&memory->view, buffer);
    buffer->ledger.current = false;
    buffer->ledger.written = true;
    buffer->ledger.revision++;
    buffer->filled = true;
    buffer->padding_is_junk = padding_is_junk;
}

bool ttg_memory_open_raw(struct ttg_client_memory *memory, const Ttg__RawAccess *access, struct ttg_failure *failure)
{
    const struct ttg_chip *chip = memory->chip;
    const uint32_t banks = access->dram ? chip->arch->dram_banks : chip->cores;
    const uint32_t first = access->dram ? 0 : access->write ? chip->arch->l1_first_free : TTG_L1_MAPPED_FROM;
    const uint32_t end = access->dram ? chip->arch->dram_bank_bytes : chip->arch->l1_bytes;
    if (access->bank >= banks)
        return ttg_refuse(failure, TTG_BAD_INPUT, "there is no %s %u: the device has %u",
                          access->dram ? "DRAM bank" : "core", access->bank, banks);
    if (access->address < first || access->address > end || access->bytes > end - access->address)
        return ttg_refuse(failure, TTG_BAD_INPUT, "%" PRIu64 " bytes at %#x are not within %s, which is %#x to %#x",
                          access->bytes, access->address, access->dram ? "a DRAM bank" : "usable L1", first, end - 1);
    const size_t bank = access->dram ? ttg_dram_offset(chip, access->bank) : ttg_l1_offset(chip, access->bank);
    const int err = host_has_room(access->bytes) ? ttg_shm_reserve(access->dram ? &memory->dram : &memory->l1,
                                                                   bank + access->address, access->bytes)
                                                 : -ENOMEM;
    if (err < 0)
        return no_shared_memory(failure, err);
    if (!access->write || access->bytes == 0)
        return true;
    memory->has_raw_data |= access->dram;
    const struct ttg_buffers *buffers = access->dram ? &memory->view.dram_buffers : &memory->view.l1_buffers;
    for (uint32_t i = 0; i < buffers->count; i++) {
        struct ttg_buffer *buffer = buffers->items[i];
        if (buffer->address < access->address + access->bytes &&
            access->address < buffer->address + buffer->bank_bytes && ttg_has_bank(&buffer->map, access->bank))
            ttg_memory_note_host_write(memory, buffer, false);
    }
    return true;
}

bool ttg_memory_ran_short(const struct ttg_client_memory *memory)
{
    return ttg_shm_ran_short(&memory->l1) || ttg_shm_ran_short(&memory->dram);
}

bool ttg_memory_mend(struct ttg_client_memory *memory, struct ttg_failure *failure)
{
    int err = ttg_shm_mend(&memory->l1);
    if (err == 0)
        err = ttg_shm_mend(&memory->dram);
    return err == 0 || no_shared_memory(failure, err);
}
