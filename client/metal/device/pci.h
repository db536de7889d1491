/* The card as the host's driver sees it: configuration space, and the TLB windows through which it reaches nodes. */
#pragma once
#include "chip/arch.h"
#include "client/lib/status.h"

enum { TTG_TLB_REGISTER_BYTES = 210 * 12 };

struct ttg_pci {
    const struct ttg_card *card;
    uint8_t tlb_registers[TTG_TLB_REGISTER_BYTES];
};

/* An address on a node of the NoC. */
struct ttg_node_address {
    struct ttg_xy node;
    uint64_t address;
};

void ttg_pci_init(struct ttg_pci *pci, const struct ttg_arch *arch);
uint32_t ttg_pci_config(const struct ttg_pci *pci, uint32_t device, uint32_t offset);

/* Whether a window, and not a register of the card, lies at this address of the bus. */
bool ttg_pci_is_window(const struct ttg_pci *pci, uint64_t address);
/* Where an access through a window leads. */
enum ttgrid_status ttg_pci_follow(const struct ttg_pci *pci, uint64_t address, uint32_t size,
                                  struct ttg_node_address *target);

void ttg_pci_read_registers(const struct ttg_pci *pci, uint64_t address, void *bytes, uint32_t size);
void ttg_pci_write_registers(struct ttg_pci *pci, uint64_t address, const void *bytes, uint32_t size);
