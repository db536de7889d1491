/* What the preloaded observer offers the device library in the same process. Any thread may call. */
#pragma once
#include "chip/arch.h"
#include "proto/maxima.h"

/* The tensor in a buffer, in tt-metal's terms. */
struct ttg_seen_tensor {
    bool described;
    bool padding_varies; /* a view has other elements than these */
    bool tiled;
    uint32_t tile_height, tile_width; /* 0 if they are unknown */
    bool tile_is_transposed;
    uint32_t dtype; /* a DataType */
    uint32_t rank, shape[TTG_MAX_RANK];
    uint32_t padded_height, padded_width;
};

/* A bank of DRAM is (bank, 0). */
struct ttg_seen_place {
    bool dram;
    uint32_t address;
    struct ttg_xy bank;
};

struct ttg_seen_buffer {
    struct ttg_seen_place place; /* with one of its banks */
    uint32_t bank_bytes, page_bytes, pages;

    /* The banks of a sharded buffer, and for each in turn the page in each of its slots, if that is known. */
    uint32_t bank_count, bank_slots;
    struct ttg_xy *banks;
    uint32_t *page_in_slot;

    bool opaque;  /* no one division into pages is known to hold */
    bool written; /* by the host, or perhaps by an earlier launch */
    struct ttg_seen_tensor tensor;
    char maker[40]; /* the operation whose output it is, or empty */
    char line[40];  /* of Python that made it, as "model.py:12", or empty */
};

/* What is unknown is empty, or 0. */
struct ttg_operation_note {
    char name[64];   /* such as "ReduceDeviceOperation" */
    char file[1024]; /* of the innermost Python frame outside the ttnn package */
    uint32_t line;
    bool is_new; /* its program was made for this call, and did not come from the program cache */
};

enum { TTG_OPERAND_RANK = 4, TTG_MOST_OPERANDS = 32 };

/* A tensor that an operation takes or gives. The numbers are of tt-metal's enumerations. */
struct ttg_seen_operand {
    bool on_device;
    uint32_t dtype, layout, buffer_type, memory_layout;
    uint32_t logical[TTG_OPERAND_RANK], padded[TTG_OPERAND_RANK];
};

struct ttg_operand_list {
    uint32_t count;
    struct ttg_seen_operand items[TTG_MOST_OPERANDS];
};

struct ttg_seen_operands {
    struct ttg_operand_list inputs, outputs;
    char attributes[8192]; /* as ttnn prints them */
};

enum ttg_capture_call { TTG_CAPTURE_BEGIN, TTG_CAPTURE_END, TTG_CAPTURE_REPLAY, TTG_CAPTURE_RELEASE };

/* What the device library offers the observer. A failure is a C++ exception. */
struct ttg_device_calls {
    /* Returns false, having done nothing, unless that node is a worker of the open device. */
    bool (*write_to_worker)(struct ttg_xy node, uint64_t address, const void *bytes, uint32_t size);
    /* How many have come through the driver. */
    uint64_t (*writes_of_thread)(void);
    void (*capture)(enum ttg_capture_call call, uint32_t trace);
    /* The stand-in compiler has been called in this folder. It never fails. */
    void (*compiled)(const char *folder);
};

/* These are called with the observer's lock held. */
struct ttg_change_visitor {
    void (*gone)(void *context, struct ttg_seen_place place);
    void (*added)(void *context, const struct ttg_seen_buffer *buffer);
    void (*written)(void *context, struct ttg_seen_place place);
};

struct ttg_observer {
    /* Whether every buffer so far has been seen. */
    bool (*knows_buffers)(void);
    void (*host_wrote)(struct ttg_seen_place place);
    bool (*in_l1_buffer)(struct ttg_seen_place place);

    /* Visits what has changed since the last call. Returns whether the launch will use no other buffers. */
    bool (*take_changes)(const struct ttg_change_visitor *visitor, void *context);
    /* Makes every buffer an added one. */
    void (*retell)(void);
    /* Visits those that have been taken. */
    void (*each_buffer)(void (*visit)(void *context, const struct ttg_seen_buffer *buffer), void *context);

    /* Ends a launch. Once enough DRAM has been freed, it visits the addresses of that which are still vacant. */
    void (*launched)(void (*vacant)(void *context, uint64_t first, uint64_t end), void *context);

    /* That of the calling thread's launch. */
    void (*operation)(struct ttg_operation_note *operation);
    /* The same, if they have been wanted and are known, and otherwise NULL. They last until the next operation. */
    void (*want_operands)(void);
    const struct ttg_seen_operands *(*operands)(void);

    /* NULL detaches them. */
    void (*attach)(const struct ttg_device_calls *calls);
    /* Whether the host has been told to keep several programs in flight. */
    bool (*is_asynchronous)(void);
};

/* The observer exports one under this name, whose number goes up with any change to this file. */
#define TTG_OBSERVER_SYMBOL "ttg_observer_3"
