/* What the worker exports to all three processors of a compute kernel. A kernel is compiled once for each of them, and
 * ttk/unpack.h, ttk/math.h and ttk/pack.h have the calls that only one may make.
 *
 * `cb` is a circular buffer's index, `tile` counts pages from its read pointer, and `dst` is a DST slot. */
#pragma once
#include "ttk/common.h"

enum { TTK_NO_CB = 0xFF };

enum ttk_binary_op { TTK_ADD, TTK_SUB, TTK_MUL };
enum ttk_broadcast { TTK_BCAST_NONE, TTK_BCAST_COL, TTK_BCAST_ROW, TTK_BCAST_SCALAR };
enum ttk_reuse { TTK_REUSE_NONE, TTK_DEST_TO_SRCA, TTK_DEST_TO_SRCB };
enum ttk_pool { TTK_POOL_SUM, TTK_POOL_AVG, TTK_POOL_MAX };
enum ttk_reduce_dim { TTK_REDUCE_ROW, TTK_REDUCE_COL, TTK_REDUCE_SCALAR };

/* Set-up. Each of these acts on the unit of the processor that calls it, and does nothing if that unit has no part in
 * it. */

/* Sets the caller's formats: the unpacker's and math's two, or the packer's one. It turns their modes off. */
TTK_API void ttk_configure_unit(uint32_t cb_srca, uint32_t cb_srcb, uint32_t cb_out);
/* Math waits until every section has been released, and goes back to the first. The packer only goes back. */
TTK_API void ttk_dst_restart(void);

enum ttk_unit { TTK_SRCA, TTK_SRCB, TTK_PACKER };
/* Gives a unit the format of new_cb, unless old_cb has that format too. TTK_NO_CB as old_cb always applies. */
TTK_API void ttk_reconfig(enum ttk_unit unit, uint32_t old_cb, uint32_t new_cb);

/* Each kind names the `op` and `variant` that it takes; the rest are 0. The unpacker ignores a ttk_binary_op. */
enum ttk_init_kind {
    TTK_INIT_COPY,
    TTK_INIT_TRANSPOSE,   /* math copies, as it does for the next two */
    TTK_INIT_TILIZE,      /* tiles in a row, or 0 if the caller does not say */
    TTK_INIT_UNTILIZE,    /* by the unpacker */
    TTK_INIT_UNARY_BCAST, /* -, ttk_broadcast */
    TTK_INIT_BINARY,      /* ttk_binary_op, ttk_broadcast */
    TTK_INIT_DEST_REUSE,  /* ttk_binary_op, ttk_reuse */
    TTK_INIT_MATMUL,      /* a block's columns and rows, or 0 if the caller does not say */
    TTK_INIT_REDUCE,      /* ttk_pool, ttk_reduce_dim. On the packer it is the mask. */
    TTK_INIT_WINDOW,      /* the unpacker's; ends with TTK_UNINIT_TILIZE */
    TTK_INIT_TRANSPOSE_DEST,
    TTK_INIT_PACK_UNTILIZE, /* the tiles in a block and in a whole row, or 0 if the caller does not say */
    TTK_INIT_SFPU,          /* ttk_sfpu_function */
    TTK_UNINIT_REDUCE,
    TTK_UNINIT_TILIZE,
    TTK_UNINIT_UNTILIZE,
    TTK_UNINIT_PACK_UNTILIZE, /* and any other init of the packer for whole tiles */
    TTK_INIT_KIND_COUNT
};
enum ttk_init_flag {
    TTK_ACC_TO_DEST = 1,            /* binary: add and subtract accumulate */
    TTK_TRANSPOSE_FACES = 2,        /* copy, binary: swap the two off-diagonal faces */
    TTK_TRANSPOSE_WITHIN_FACES = 4, /* copy, binary: transpose each face */
    TTK_TRANSPOSE_IN1 = 8,          /* matmul */
    TTK_FP32_ACCUMULATION = 16,     /* reduce: row totals keep the width of a 32-bit DST */
    TTK_SWAP_SOURCES = 32,        /* reduce: a row sum takes the data through SrcB, and keeps its totals in column 0 */
    TTK_KEEP_FACES = 64,          /* transpose of DST: each face stays where it is */
    TTK_COMPENSATED = 128,        /* binary: column 16 of B is then added to every column */
    TTK_PHASES = 256,             /* math: times 1 for LoFi to 4 for HiFi4. Without it, the fidelity is the kernel's. */
    TTK_FAST_TILIZE = 1 << 16,    /* tilize: by plain moves */
    TTK_KEEP_DENORMALS = 1 << 17, /* copy: and -0, until a reconfig or the init of any arithmetic */
    TTK_KT_DIM = 1 << 18,         /* matmul: times the distance between in0's rows, or 0 if the caller does not say */
};
TTK_API void ttk_init(enum ttk_init_kind kind, uint32_t op, uint32_t variant, uint32_t flags);

/* The number of DST slots that this kernel may use: 4, 8 or 16. */
TTK_API uint32_t ttk_dst_capacity(void);
/* The first slot of math's or the packer's section, counted from the start of DST. */
TTK_API uint32_t ttk_dst_section(void);

/* Returns once the caller's unit has done all that it was given. */
TTK_API void ttk_sync(void);

/* The semaphores between the three. Each counts from 0 to its maximum, and stays there. TTK_MATH_PACK is the DST
 * handshake, on which the packer may wait for a commit and math for a release. */
enum { TTK_MATH_PACK = 1, TTK_TRISC_SEMAPHORES = 8 };
enum ttk_semaphore_op { TTK_SEM_POST, TTK_SEM_GET, TTK_SEM_WAIT_WHILE_ZERO, TTK_SEM_WAIT_WHILE_MAX };
TTK_API void ttk_trisc_semaphore_init(uint32_t index, uint32_t value, uint32_t maximum);
TTK_API void ttk_trisc_semaphore(enum ttk_semaphore_op op, uint32_t index);
/* Lets the other processors run first, so a loop may poll it. */
TTK_API uint32_t ttk_trisc_semaphore_read(uint32_t index);
