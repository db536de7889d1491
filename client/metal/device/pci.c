#include "client/metal/device/pci.h"

#include <inttypes.h>
#include <string.h>

#define BAR0 0x100000000ULL
#define BAR2 0x120000000ULL
#define BAR4 0x800000000ULL
#define TLB_REGISTERS (BAR0 + 0x1FC00000)
#define NIU_CONFIG (BAR0 + 0x1FD04100)

enum { BAR_IS_64_BITS = 4, NIU_TRANSLATES = 0x4000, COORDINATE_BITS = 6, WINDOW_KINDS = 3 };

/* Windows of one size, side by side. Their registers follow those of the kinds before them. */
struct windows {
    uint64_t start;
    uint32_t count, size_bits;
    uint32_t address_bits; /* in the register, below the coordinates */
};

struct ttg_card {
    const char *arch;
    uint32_t id, register_bytes, noc_bits;
    struct windows windows[WINDOW_KINDS];
};

static const struct ttg_card cards[] = {
    {"wormhole",
     0x401E1E52,
     8,
     1,
     {{BAR0, 156, 20, 16}, {BAR0 + (156 << 20), 10, 21, 15}, {BAR0 + (176 << 20), 20, 24, 12}}},
    {"blackhole", 0xB1401E52, 12, 2, {{BAR0, 202, 21, 43}, {BAR4, 8, 32, 32}}},
};

void ttg_pci_init(struct ttg_pci *pci, const struct ttg_arch *arch)
{
    *pci = (struct ttg_pci){.card = &cards[strcmp(arch->name, cards[0].arch) != 0]};
}

uint32_t ttg_pci_config(const struct ttg_pci *pci, uint32_t device, uint32_t offset)
{
    static const uint64_t bars[] = {BAR0, BAR2, BAR4};
    enum { FIRST_BAR = 0x10 };
    if (device != 0)
        return UINT32_MAX;
    if (offset >= FIRST_BAR && offset < FIRST_BAR + sizeof bars)
        return (uint32_t)((bars[(offset - FIRST_BAR) / 8] | BAR_IS_64_BITS) >> (offset % 8 * 8));
    return offset == 0 ? pci->card->id : 0;
}

/* Returns NULL if no window lies there. */
static const struct windows *find_window(const struct ttg_card *card, uint64_t address, size_t *number)
{
    *number = 0;
    for (const struct windows *kind = card->windows; kind < card->windows + WINDOW_KINDS; kind++) {
        const uint64_t index = (address - kind->start) >> kind->size_bits;
        if (index < kind->count) {
            *number += index;
            return kind;
        }
        *number += kind->count;
    }
    return NULL;
}

bool ttg_pci_is_window(const struct ttg_pci *pci, uint64_t address)
{
    size_t number;
    return find_window(pci->card, address, &number) != NULL;
}

/* Takes the next field from the low end of a register. */
static uint64_t take_bits(uint64_t value[2], uint32_t count)
{
    const uint64_t field = value[0] & ((1ULL << count) - 1);
    value[0] = value[0] >> count | value[1] << (64 - count);
    value[1] >>= count;
    return field;
}

enum ttgrid_status ttg_pci_follow(const struct ttg_pci *pci, uint64_t address, uint32_t size,
                                  struct ttg_node_address *target)
{
    size_t number;
    const struct windows *kind = find_window(pci->card, address, &number);
    const uint64_t offset = kind ? (address - kind->start) & ((1ULL << kind->size_bits) - 1) : 0;
    if (!kind || offset + size > 1ULL << kind->size_bits)
        return ttg_invalid("the host's access to %u bytes at %#" PRIx64 " is not within a TLB window", size, address);
    uint64_t value[2] = {0};
    memcpy(value, pci->tlb_registers + number * pci->card->register_bytes, pci->card->register_bytes);
    target->address = take_bits(value, kind->address_bits) << kind->size_bits | offset;
    target->node.x = (uint32_t)take_bits(value, COORDINATE_BITS);
    target->node.y = (uint32_t)take_bits(value, COORDINATE_BITS);
    take_bits(value, 2 * COORDINATE_BITS);
    const uint64_t noc = take_bits(value, pci->card->noc_bits);
    if (take_bits(value, 1))
        return ttg_invalid("ttgrid does not support multicast windows, which the host has used");
    return noc == 0 ? TTGRID_OK : ttg_invalid("ttgrid does not support windows on NoC 1, which the host has used");
}

static bool is_tlb_register(uint64_t address, uint32_t size)
{
    return size <= TTG_TLB_REGISTER_BYTES && address - TLB_REGISTERS <= TTG_TLB_REGISTER_BYTES - size;
}

void ttg_pci_read_registers(const struct ttg_pci *pci, uint64_t address, void *bytes, uint32_t size)
{
    if (is_tlb_register(address, size))
        memcpy(bytes, pci->tlb_registers + (address - TLB_REGISTERS), size);
    else if (address == NIU_CONFIG && size == sizeof(uint32_t))
        memcpy(bytes, &(uint32_t){NIU_TRANSLATES}, size);
    else
        memset(bytes, 0, size);
}

void ttg_pci_write_registers(struct ttg_pci *pci, uint64_t address, const void *bytes, uint32_t size)
{
    if (is_tlb_register(address, size))
        memcpy(pci->tlb_registers + (address - TLB_REGISTERS), bytes, size);
}
