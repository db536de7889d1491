/* What the tests and their kernels share. A kernel file holds many scenarios, so that it is compiled once, and the
 * tests read the file to find them:
 *
 *     SCENARIO(name, "VERDICT OPTION...", "words of the message")
 *
 * VERDICT is a level and a code, which the first finding must have; or "legal", for no error; or "clean", for no
 * warning either; or "silent", for no note either. In a scenario and the helpers right above it, the comment "blame"
 * marks the line of the finding's first site, and "party" marks lines that must be among its other sites. The options
 * are:
 *
 *     checked           only --check finds it; otherwise the verdict must be the same with --no-check
 *     ordering          the threads race, so it is run several times
 *     race              both of those, and it is run 20 times
 *     blackhole, strict, timeout
 *     one_noc           the reader and the writer are both given NoC 0; with dynamic_noc, in that mode
 *     clang             it holds only for a kernel that clang has built
 *     alone             no other finding is an error or a warning
 *     cores=N           the finding lists so many cores
 *     a=N b=N out=N     compute: the pages that its reader sends to CB_A and CB_B, and that its writer takes
 *     extra=N           compute: the reader sends so many pages to CB_THREE after each of CB_A's */
#pragma once

/* The CBs lie in this order. */
enum {
    CB_A,       /* 4 pages */
    CB_B,       /* 2 pages */
    CB_SCRATCH, /* 2 pages */
    CB_THREE,   /* 3 pages */
    CB_OUT,     /* 2 pages */
    CB_FLOATS,  /* 1 page of float32 */
    CB_TOP_ROW, /* only on cores 0 and 1 */
    CB_UNEVEN,  /* bfloat16 on those, and float32 at another address on the others */
    CB_SHARD,   /* on the tensor "shards" */
    CB_ABSENT,
    CB_SHORT, /* 1 page of half a tile */
};

enum {
    CORE_COUNT = 4,
    PAGE = 2048,
    PAGE_WORDS = PAGE / 4,
    TENSOR_PAGES = 16,
    SHARD_PAGES = 2,
    ROWS = 12,
    ROW_BYTES = 20
};

/* Every core has the first two runtime arguments, and all but the last have the third. */
enum { ARG_SCENARIO, ARG_IS_READER, ARG_OPTIONAL };
enum {
    COMMON_IN,
    COMMON_OUT,
    COMMON_L1,
    COMMON_SHARDS,
    COMMON_ROWS,
    COMMON_NOC_X,
    COMMON_NOC_Y,
    COMMON_A,
    COMMON_B,
    COMMON_EXTRA,
    COMMON_WRITTEN,
    COMMON_ROUNDS,
    COMMON_ARGS
};

#ifdef TTK_INLINE
struct scenario {
    uint32_t line;
    void (*run)(void);
};

/* The passes of a compute kernel are linked together, so each needs a section of its own. */
#define TEXT_OF(words) #words
#define SECTION_OF(pass) "scenarios_" TEXT_OF(pass)
#define SECTION SECTION_OF(COMPILE_FOR_TRISC)

extern const struct scenario first_scenario[] __asm__("__start_" SECTION);
extern const struct scenario end_of_scenarios[] __asm__("__stop_" SECTION);

#define SCENARIO(name, verdict, words)                                                                                 \
    static void name(void);                                                                                            \
    static const struct scenario name##_entry __attribute__((used, section(SECTION))) = {__LINE__, name};              \
    static void name(void)

/* A scenario is named by the line that it starts on. Line 0 fails if the compiler is clang. */
void kernel_main(void)
{
    const struct scenario *chosen = first_scenario;
    for (const struct scenario *at = first_scenario; at < end_of_scenarios; at++)
        if (at->line >= ttk_arg(false, ARG_SCENARIO) &&
            (chosen->line < ttk_arg(false, ARG_SCENARIO) || at->line < chosen->line))
            chosen = at;
#ifdef __clang__
    if (ttk_arg(false, ARG_SCENARIO) == 0)
        ttk_assert_failed("clang");
#endif
    if (ttk_arg(false, ARG_SCENARIO) != 0)
        chosen->run();
}
#endif
