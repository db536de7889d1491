#include "client/metal/device/node.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { ALL_IN_RESET = 0x47800 };

struct ttg_host_node *ttg_host_node_new(const struct ttg_mailbox_layout *layout, uint32_t bytes)
{
    struct ttg_host_node *node = malloc(sizeof *node);
    /* Few of its pages are ever touched. */
    void *memory = node ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                        : MAP_FAILED;
    if (memory == MAP_FAILED) {
        free(node);
        return NULL;
    }
    madvise(memory, bytes, MADV_NOHUGEPAGE);
    *node = (struct ttg_host_node){.layout = layout, .bytes = bytes, .memory = memory, .reset = ALL_IN_RESET};
    return node;
}

void ttg_host_node_free(struct ttg_host_node *node)
{
    if (node)
        munmap(node->memory, node->bytes);
    free(node);
}

static void log_write(struct ttg_host_node *node, struct ttg_low_range write)
{
    uint32_t kept = 0;
    for (uint32_t i = node->write_count == TTG_LOGGED_WRITES; i < node->write_count; i++)
        if (node->writes[i].address != write.address)
            node->writes[kept++] = node->writes[i];
    node->writes[kept] = write;
    node->write_count = kept + 1;
}

void ttg_host_node_write(struct ttg_host_node *node, uint32_t address, const void *bytes, uint32_t size)
{
    const struct ttg_low_range mailbox = node->layout->items[TTG_AT_MAILBOX];
    memcpy(node->memory + address, bytes, size);
    if (address >= mailbox.address + mailbox.bytes)
        log_write(node, (struct ttg_low_range){address, size});
}

uint32_t ttg_host_node_written(const struct ttg_host_node *node, uint64_t address)
{
    for (uint32_t i = 0; i < node->write_count; i++)
        if (node->writes[i].address == address)
            return node->writes[i].bytes;
    return 0;
}

uint64_t ttg_host_node_field(const struct ttg_host_node *node, enum ttg_layout_item item)
{
    uint64_t value = 0;
    memcpy(&value, node->memory + node->layout->items[item].address, node->layout->items[item].bytes);
    return value;
}

void ttg_host_node_finish(struct ttg_host_node *node)
{
    node->memory[node->layout->items[TTG_AT_GO].address + 3] = 0;
    node->has_kernel = node->has_gone = false;
    node->write_count = 0;
}
