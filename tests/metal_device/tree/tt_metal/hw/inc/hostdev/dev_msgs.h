/* A made-up release, with tt-metal's names in places of its own. host.h has the same places as numbers. */
#include <cstdint>

#define MEM_MAILBOX_BASE 0x100
#define MEM_BANK_TO_NOC_SCRATCH 0x9000
#define MEM_BANK_TO_NOC_SIZE 0x800
enum { RUN_MSG_DONE = 0, RUN_MSG_INIT = 0x40, RUN_MSG_GO = 0x80, WatcherEnabled = 3, PROCESSOR_COUNT = 5 };

struct go_msg_t {
    uint8_t unused[3], signal;
};

struct mailboxes_t {
    go_msg_t go_messages[2];
    struct {
        struct {
            uint64_t local_cb_mask;
            uint32_t kernel_config_base[1], enables, kernel_text_offset[5];
            struct {
                uint16_t rta_offset, crta_offset;
            } rta_offset[5];
            uint16_t sem_offset[1], local_cb_offset, watcher_kernel_ids[5], cross_node_dfb_offset;
            uint8_t min_remote_cb_start_index, sub_device_origin_x;
            uint16_t prefetcher_pipe_offset;
            uint32_t reload_table_addr;
        } kernel_config;
    } launch[1];
    struct {
        uint32_t l1_unreserved_start;
    } core_info;
    struct {
        uint32_t enable;
    } watcher;
};
