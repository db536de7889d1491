#include "plan/codes.h"

#include <string.h>

const char *const ttg_level_names[TTG_LEVELS] = {"error", "warning", "note"};

const struct ttg_code_info ttg_codes[TTG_CODES] = {
    [TTG_CB_STARVED] = {"cb-starved", TTG_ERROR, 8, "A thread waits for more pages than its producer ever pushes.",
                        "It hangs in cb_wait_front, and other threads soon block behind it.",
                        "Give producer and consumer the same page count, remainders and optional inputs included.",
                        "A slow producer, growing waits with no pop between them, or a kernel that feeds itself."},
    [TTG_PADDING_LEAK] = {"padding-leak", TTG_ERROR, 6, "A logical output depends on the padding of a tile.",
                          "It is right on fresh tensors and wrong after an operation that leaves junk in the padding.",
                          "Mask or clear the last tile before reducing or multiplying over it.",
                          "Padding that reaches only padding, is masked, or is multiplied by an exact zero."},
    [TTG_BUFFER_OVERRUN] =
        {"buffer-overrun", TTG_ERROR, 0, "An access runs past a tensor or a circular buffer.",
         "It damages a neighbour, so the failure shows elsewhere or not at all.",
         "Check the page count, above all that of the last, partial block.",
         "A page's alignment slack, the zero page, and an interleaved L1 tensor that a core uses as its own scratch. "
         "Scratch on another core is a warning, as is a read that only ends too late."},
    [TTG_FORMAT_MISMATCH] = {"format-mismatch", TTG_ERROR, 0,
                             "The unpacker or packer is set for another data format than the circular buffer's.",
                             "The bytes are taken in the old format, which gives garbage or a hang.",
                             "Call reconfig_data_format or pack_reconfig_data_format before changing buffers.",
                             "A change between buffers of the same format."},
    [TTG_NOC_MISALIGNED] = {"noc-misaligned", TTG_ERROR, 0,
                            "The two addresses of a transfer differ modulo the alignment.",
                            "The data arrives shifted, with no error.",
                            "Keep both addresses equal modulo 16, or for a DRAM read 32 (Wormhole) or 64 (Blackhole).",
                            "Two unaligned addresses with the same remainder, and any length."},
    [TTG_NOC_PENDING_AT_EXIT] = {"noc-pending-at-exit", TTG_ERROR, 7, "A kernel returns with transfers outstanding.",
                                 "It usually works, and now and then disturbs the next program.",
                                 "End with the barrier of the right kind: read, write or atomic.",
                                 "Flushed posted writes. Flushed writes and increments are only a warning, and "
                                 "increments that the kernel has had a reply to are a note."},
    [TTG_UNINIT_READ] = {"uninit-read", TTG_ERROR, 6, "A logical output depends on memory that nothing wrote.",
                         "The result depends on what ran before.", "Fill or clear the whole page before using it.",
                         "Copying such bytes, dropping what is computed from them, or multiplying them by zero."},
    [TTG_WRONG_INDEX] = {"wrong-index", TTG_WARNING, 6,
                         "Pages of an output were written twice or never, or a DST index is off.",
                         "The answer is steadily wrong, often on the last core or the second batch.",
                         "Check strides, start pages and the split of work between cores.",
                         "Updates of part of a tensor that already holds values; zeros from an unwritten DST slot, "
                         "unless a result beside it is dropped."},
    [TTG_ARG_MISMATCH] = {"arg-mismatch", TTG_ERROR, 0, "Host and kernel disagree about the arguments.",
                          "The kernel reads zeros or leftovers, so counts and addresses are arbitrary.",
                          "Give every core of the kernel its arguments, in the order that the kernel reads them.",
                          "Unused arguments, lists of different lengths, and a null address that is never used."},
    [TTG_NOC_SOURCE_REUSED] = {"noc-source-reused", TTG_ERROR, 3,
                               "Memory is overwritten while a transfer may still be reading it.",
                               "Now and then the new bytes are sent.",
                               "Call noc_async_writes_flushed or a barrier before popping or refilling the source.",
                               "Reuse after a flush, or after a reply which proves that the data arrived."},
    [TTG_INIT_MISMATCH] = {"init-mismatch", TTG_ERROR, 0, "An operation runs without its init, or under another's.",
                           "The values are wrong or the engine stalls. Some omissions work by luck.",
                           "Call the operation's init again after any other init.",
                           "Repeated inits, inits of different units, and an SFPU init that loads the same values."},
    [TTG_PRECISION_LOSS] = {"precision-loss", TTG_NOTE, 0, "An expectation fails only because of rounding.",
                            "Accuracy sinks as sums grow longer.",
                            "Raise math_fidelity, turn on fp32_dest_acc_en, or keep partial sums in float32.",
                            "Any deliberate trade of accuracy for speed."},
    [TTG_L1_OVERFLOW] = {"l1-overflow", TTG_ERROR, 0, "Circular buffers and tensors do not fit a core's L1.",
                         "The host refuses the launch.", "Use smaller blocks or more cores, or move a tensor to DRAM.",
                         "Several indices that share one allocation, and a buffer placed on a tensor."},
    [TTG_CB_NEVER_FREED] = {"cb-never-freed", TTG_ERROR, 8, "A thread waits for space that its consumer never frees.",
                            "It hangs in cb_reserve_back, but only on inputs that fill the buffer.",
                            "Pop every page that is pushed, or push resident data only once.",
                            "Ordinary back-pressure, and constants that are pushed once and never popped."},
    [TTG_DST_OUT_OF_RANGE] = {"dst-out-of-range", TTG_ERROR, 0, "A DST slot is beyond the capacity.",
                              "The other half of DST is hit, so a different tile comes out wrong.",
                              "Use 8 slots, or 4 with fp32_dest_acc_en; dst_full_sync_en doubles both.",
                              "Slots 8 to 15 in 16-bit full sync."},
    [TTG_NOC_READ_EARLY] = {"noc-read-early", TTG_ERROR, 2, "What a read fetches is used before a barrier covers it.",
                            "It nearly always works, and gives stale tiles under load.",
                            "Call noc_async_read_barrier, on the read's NoC, before pushing or using the data.",
                            "Many reads under one barrier, or pushing one block while the next is being read."},
    [TTG_SIGNAL_BEFORE_DATA] = {"signal-before-data", TTG_ERROR, 4,
                                "Data is announced before it is sure to have landed.",
                                "The consumer occasionally sees old or half-written data.",
                                "Put noc_async_write_barrier before the signal; a flush is not enough.",
                                "Data and then a flag to the same cores, on one NoC and virtual channel."},
    [TTG_L1_ACC_MISUSE] = {"l1-acc-misuse", TTG_ERROR, 0,
                           "The packer accumulates into pages that hold no matching sum.",
                           "Sums include stale data, and block-float output is garbage.",
                           "Pack the first block with accumulation off, and keep to one format: float32 or bfloat16.",
                           "Adding to pages that have come round again, or to values put there on purpose."},
    [TTG_CB_OUTSIDE_WINDOW] = {"cb-outside-window", TTG_ERROR, 0,
                               "A thread touches pages that it has not reserved or waited for.",
                               "It works while the other side happens to be out of the way.",
                               "Reserve or wait for every page that is touched, and drop pointers at the push or pop.",
                               "Tensor-backed buffers, private scratch, the first fill of an empty buffer, and a pop "
                               "of a buffer that no kernel fills, unless another lacks its pop."},
    [TTG_SEM_LOST_UPDATE] = {"sem-lost-update", TTG_ERROR, 1, "A semaphore is reset while a peer may be signalling it.",
                             "The signal is erased and a later wait hangs, perhaps once in thousands of runs.",
                             "Reset before replying, or count upwards without resetting.",
                             "Concurrent increments, and unordered stores of the same value."},
    [TTG_MCAST_DEST_COUNT] = {"mcast-dest-count", TTG_ERROR, 0, "num_dests differs from the number of cores reached.",
                              "A later write barrier hangs or returns too soon.",
                              "Count the sender only in the _loopback_src calls.",
                              "A rectangle that spans non-worker columns, or receivers that run no kernel."},
    [TTG_CB_WRAP_STRADDLE] = {"cb-wrap-straddle", TTG_ERROR, 0, "A block crosses the end of its circular buffer.",
                              "It spills into whatever follows in L1.",
                              "Make the buffer's size a multiple of every block size.",
                              "Mixed block sizes that always meet the end exactly, or a push or pop of a compute "
                              "kernel's own buffer that touches no tile past the end."},
    [TTG_L1_RACE] = {"l1-race", TTG_ERROR, 5, "Two threads touch the same bytes in no fixed order.",
                     "Wrong data comes and goes with timing.",
                     "Order the two with a circular buffer, a semaphore or a barrier.",
                     "Polling a flag, many readers, or writers of different parts of a page."},
    [TTG_CB_BAD_CONFIG] = {"cb-bad-config", TTG_ERROR, -1,
                           "A circular buffer is missing, too small or has unsuitable pages.",
                           "An earlier program's settings are used, or the kernel hangs.",
                           "Declare the buffer on every core that uses it, with room for the largest block.",
                           "Naming an absent buffer in a branch that does not run."},
    [TTG_NOC_BAD_TARGET] = {"noc-bad-target", TTG_ERROR, 0,
                            "A transfer is aimed at no node, or at memory that it may not use.",
                            "It hangs, or reaches the wrong node.",
                            "Convert logical coordinates to NoC coordinates, and give the high corner first on NoC 1.",
                            "A transfer to the issuing core, or to one that runs no kernel."},
    [TTG_DST_HANDSHAKE] = {"dst-handshake", TTG_ERROR, 0, "A step of acquire, commit, wait and release is missing.",
                           "Math and pack deadlock, or the packer takes a stale tile.",
                           "Pair each tile_regs_acquire with a commit, and each tile_regs_wait with a release.",
                           "A wait written before the commit, and a section that packs nothing."},
    [TTG_TRISC_MISMATCH] = {"trisc-mismatch", TTG_ERROR, 0,
                            "The three processors of a compute kernel do not make matching calls.",
                            "They deadlock, or math takes the wrong operands.",
                            "Check the UNPACK, MATH and PACK guards, and any branch that the three take differently.",
                            "Guarded calls that add up to whole operations."},
    [TTG_VECTOR_MISUSE] = {"vector-misuse", TTG_ERROR, 0,
                           "SFPI needs more than eight vectors at once, or an instruction reads a result too early.",
                           "The first does not compile. In the second, Wormhole may read the register's old value.",
                           "Keep fewer vectors alive, or put TTI_SFPNOP after the multiply-add.",
                           "Constants, vectors whose lives do not overlap, and early reads on Blackhole, which waits."},
    [TTG_SEM_STUCK] = {"sem-stuck", TTG_ERROR, 8, "A semaphore never takes the value that a thread waits for.",
                       "It hangs in noc_semaphore_wait; if the value is skipped, only sometimes.",
                       "Check the count, id and initial value. Use noc_semaphore_wait_min if the value can be passed.",
                       "An exact wait when nothing can change the value before the reply."},
    [TTG_STACK_OVERFLOW] = {"stack-overflow", TTG_WARNING, 0, "A kernel's locals exceed its processor's local memory.",
                            "The thread corrupts its own data, and usually hangs.",
                            "Keep large arrays in a circular buffer.", "Arrays that the compiler removes."},
    [TTG_NOC_LINKED_OPEN] = {"noc-linked-open", TTG_ERROR, 0, "A linked multicast is not closed.",
                             "The NoC interface stops issuing, and the board may need a reset.",
                             "Follow it with an unlinked multicast to the same cores before anything else on that NoC.",
                             "Traffic on the other NoC."},
    [TTG_CB_LEFT_OPEN] = {"cb-left-open", TTG_NOTE, 0, "A circular buffer ends with pages that were never popped.",
                          "Nothing happens, unless a later wait takes those pages for new ones. That is a warning.",
                          "Check that producer and consumer agree on the count.",
                          "Resident scalers and weights, and tensor-backed buffers."},
    [TTG_DIVISION_BY_ZERO] = {"division-by-zero", TTG_WARNING, 0, "A kernel divides an integer by zero.",
                              "The quotient is all ones and the remainder is the dividend, here too.",
                              "Test the divisor first, or give the idle cores arguments that are not zero.",
                              "The same in ttnn's own kernels. On a core that then does no work, it is a note."},
    [TTG_NOC_SHARED] = {"noc-shared", TTG_ERROR, 0, "Both data-movement kernels of a core use the same NoC.",
                        "Each compares the NoC's counters with its own count, so a barrier hangs or returns early.",
                        "Give each kernel a NoC of its own, or set noc_mode to DM_DYNAMIC_NOC for both.",
                        "The dynamic mode, and a kernel that is the only one to use either NoC. If both were given the "
                        "NoC, and one only reads while the other only writes, it is a warning."},
    [TTG_SEM_STALE] = {"sem-stale", TTG_ERROR, 0, "A wait returns at once, on a value that is left from before.",
                       "The kernel runs ahead of its sender, so it takes old data or hangs later.",
                       "Clear the flag before asking for more, or count upwards and wait for the new count.",
                       "Waiting again for a flag that is meant to stay, when no race follows from it."},
    [TTG_UNALIGNED_ACCESS] = {"unaligned-access", TTG_ERROR, 0, "A load or store is not aligned to its size.",
                              "The processor rounds the address down, with no error.",
                              "Use a narrower type up to the next boundary, or memcpy.",
                              "memcpy, members of packed structs, and 64-bit values at a multiple of 4."},
    [TTG_HEAP_USE] = {"heap-use", TTG_ERROR, 0, "A kernel allocates memory from the heap.",
                      "The allocator does not fit local memory, or halts the processor in a system call.",
                      "Use an array of fixed size, or a circular buffer.",
                      "Placement new, and an allocation that the compiler removes."},
    [TTG_FLOAT_OUT_OF_RANGE] = {"float-out-of-range", TTG_WARNING, 0,
                                "A float is converted to an integer type that cannot hold it.",
                                "It saturates at the limits of 32 or 64 bits, where the host may give another value.",
                                "Clamp the value before converting it.",
                                "A conversion that is known to have the chip's result here."},
    [TTG_NON_FINITE] =
        {"non-finite", TTG_WARNING, 7, "With --check-finite: a program's inputs were finite, and its output is not.",
         "The infinity or NaN spreads through the operations that follow.",
         "Keep the input within the function's domain, or scale it so that nothing overflows.",
         "Padding, a -inf that came in with an input, and the infinities that ttnn fills a tensor with."},
    [TTG_KERNEL_CRASH] = {"kernel-crash", TTG_ERROR, 6, "A kernel faulted, aborted or called exit.",
                          "It corrupts memory or hangs.", "Check the pointer on that line.",
                          "Pointers to any address in L1 from 64 KiB up."},
    [TTG_KERNEL_ASSERT] = {"kernel-assert", TTG_ERROR, 6, "An ASSERT failed.", "With the watcher on, the core halts.",
                           "Make the condition hold.", "An ASSERT whose condition holds."},
    [TTG_TIMEOUT] = {"timeout", TTG_ERROR, 8,
                     "A program ran past its time limit, or went on without changing anything.",
                     "It hangs, or is just slow.",
                     "Check the loop on that line, or raise --timeout. Waits on semaphores are diagnosed at once.",
                     "A long program that keeps computing or moving data, when no --timeout is given."},
    [TTG_UNSUPPORTED] = {"unsupported", TTG_ERROR, 0, "A kernel uses something that ttgrid does not model.",
                         "It may well work.", "Use a call that is modelled.",
                         "Such a call in a branch that does not run."},
    [TTG_WORKER_LOST] = {"worker-lost", TTG_ERROR, 0, "A worker process was killed or stopped from outside.",
                         "There is no counterpart.", "Run the job again: the worker has been replaced.",
                         "A worker that is lost between jobs is replaced silently."},
};

enum ttg_code ttg_code_find(const char *name)
{
    enum ttg_code code = 0;
    while (code < TTG_CODES && strcmp(ttg_codes[code].name, name) != 0)
        code++;
    return code;
}

bool ttg_has_telling_time(enum ttg_code code)
{
    const int depth = ttg_codes[code].depth;
    return depth == 0 || depth == ttg_codes[TTG_KERNEL_CRASH].depth || depth == ttg_codes[TTG_TIMEOUT].depth;
}

static bool has_any(const char *message, const char *const *phrases)
{
    while (*phrases && !strstr(message, *phrases))
        phrases++;
    return *phrases != NULL;
}

#define PHRASES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Some codes cover several cases, and their fix is for those whose message has one of these phrases. */
static const char *const *const cases_of_fix[TTG_CODES] = {
    [TTG_ARG_MISMATCH] = PHRASES(" argument", "base address"),
    [TTG_BUFFER_OVERRUN] = PHRASES(" page ", "past the last page"),
    [TTG_CB_BAD_CONFIG] = PHRASES("is not declared", "which has only"),
    [TTG_CB_LEFT_OPEN] = PHRASES("left in it"),
    [TTG_FORMAT_MISMATCH] = PHRASES("has been set for"),
    [TTG_INIT_MISMATCH] = PHRASES(" last set ", " before any "),
    [TTG_KERNEL_CRASH] = PHRASES("touched address"),
    [TTG_L1_OVERFLOW] = PHRASES("more L1"),
    [TTG_L1_RACE] = PHRASES("nothing orders"),
    [TTG_MCAST_DEST_COUNT] = PHRASES("the sender is among them"),
    [TTG_NOC_BAD_TARGET] = PHRASES("logical core", "corner comes first"),
    [TTG_NOC_MISALIGNED] = PHRASES("must agree"),
    [TTG_NON_FINITE] = PHRASES("was finite. The first such value"),
    [TTG_SEM_LOST_UPDATE] = PHRASES("with the increment"),
    [TTG_UNSUPPORTED] = PHRASES("does not model"),
};

const char *ttg_usual_fix(enum ttg_code code, const char *message)
{
    const bool advises =
        has_any(message, PHRASES(". Add ", ". Ask ", ". Begin ", ". Bound ", ". Call ", ". Clear ", ". Close ",
                                 ". Copy ", ". Correct ", ". Declare ", ". Give ", ". Keep ", ". Make ", ". Move ",
                                 ". Pack ", ". Pass ", ". Raise ", ". Reset ", ". Run ", ". Set ", ". Turn ", ". Use ",
                                 ". Wait ", ". Mask ", ". Fill ", ". Write "));
    return advises || (cases_of_fix[code] && !has_any(message, cases_of_fix[code])) ? NULL : ttg_codes[code].fix;
}
