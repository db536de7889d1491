/* L1 and DRAM by address, whatever lies there. */
#include <string.h>

#include "client/lib/device.h"
#include "proto/shared/segments.h"

enum ttgrid_status ttg_device_open_raw(struct ttgrid_device *device, bool dram, uint32_t bank, uint32_t address,
                                       size_t size, bool write)
{
    Ttg__RawAccess access = TTG__RAW_ACCESS__INIT;
    access.dram = dram;
    access.bank = bank;
    access.address = address;
    access.bytes = size;
    access.write = write;
    Ttg__Request request = TTG__REQUEST__INIT;
    request.body_case = TTG__REQUEST__BODY_RAW;
    request.raw = &access;
    return ttg_device_ask(device, &request, TTG__REPLY__BODY_DONE, NULL);
}

static enum ttgrid_status reach(struct ttgrid_device *device, const struct ttgrid_place *place, size_t size, bool write,
                                uint8_t **bytes)
{
    enum ttgrid_status status = ttg_device_check(device);
    if (status != TTGRID_OK)
        return status;
    const struct ttg_chip *chip = &device->chip;
    if (!place->in_dram && (place->core.x >= chip->grid.x || place->core.y >= chip->grid.y))
        return ttg_invalid("core (%u, %u) lies outside the grid", place->core.x, place->core.y);
    const uint32_t bank =
        place->in_dram ? place->bank : ttg_core_index(chip, (struct ttg_xy){place->core.x, place->core.y});
    if ((status = ttg_device_open_raw(device, place->in_dram, bank, place->address, size, write)) == TTGRID_OK)
        *bytes = place->address +
                 (place->in_dram ? device->dram + ttg_dram_offset(chip, bank) : device->l1 + ttg_l1_offset(chip, bank));
    return status;
}

enum ttgrid_status ttgrid_device_write(struct ttgrid_device *device, const struct ttgrid_place *place,
                                       const void *bytes, size_t size)
{
    uint8_t *there;
    const enum ttgrid_status status = reach(device, place, size, true, &there);
    if (status == TTGRID_OK && size > 0)
        memcpy(there, bytes, size);
    return status;
}

enum ttgrid_status ttgrid_device_read(struct ttgrid_device *device, const struct ttgrid_place *place, void *bytes,
                                      size_t size)
{
    uint8_t *there;
    const enum ttgrid_status status = reach(device, place, size, false, &there);
    if (status == TTGRID_OK && size > 0)
        memcpy(bytes, there, size);
    return status;
}
