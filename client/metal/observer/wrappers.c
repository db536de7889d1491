/* The wrappers through which the observer learns of buffers, tensors and operations. */
#include <stdio.h>
#include <string.h>

#include "client/metal/observer/dispatch.h"
#include "client/metal/observer/operands.h"
#include "client/metal/observer/python_line.h"
#include "client/metal/observer/wrapping.h"

TTG_WRAPPER(uint64_t, allocate_buffer, (void *allocator, void *buffer),
            "_ZN2tt8tt_metal13AllocatorImpl15allocate_bufferEPNS0_6BufferE");
TTG_WRAPPER(void, deallocate_buffer, (void *allocator, void *buffer),
            "_ZN2tt8tt_metal13AllocatorImpl17deallocate_bufferEPNS0_6BufferE");
TTG_WRAPPER(void, deallocate_buffers, (void *allocator), "_ZN2tt8tt_metal13AllocatorImpl18deallocate_buffersEv");
TTG_WRAPPER(void, destroy_allocator, (void *allocator), "_ZN2tt8tt_metal13AllocatorImplD1Ev");
TTG_WRAPPER(void, destroy_base_allocator, (void *allocator), "_ZN2tt8tt_metal13AllocatorImplD2Ev");
TTG_WRAPPER(void, construct_tensor, (void *tensor, void *buffer, void *spec, void *topology),
            "_ZN2tt8tt_metal10MeshTensorC1ESt10shared_ptrINS0_11distributed10MeshBufferEENS0_10TensorSpecENS0_"
            "14TensorTopologyE");
TTG_WRAPPER(bool, inspector_is_enabled, (void), "_ZN2tt8tt_metal12experimental9inspector9IsEnabledEv");
TTG_WRAPPER(
    void, emit_debug_entry, (void *workload, uint64_t id, struct ttg_cxx_string_view name, void *specs, uint64_t trace),
    "_ZN2tt8tt_metal12experimental9inspector26EmitMeshWorkloadDebugEntryERNS0_11distributed12MeshWorkloadEmSt17bas"
    "ic_string_viewIcSt11char_traitsIcEESt6vectorINS0_10TensorSpecESaISB_EESt8optionalIN4ttsl10StrongTypeIjNS3_14Me"
    "shTraceIdTagEEEE");

/* A Tensor comes back through a hidden pointer, which is the first argument on x86-64. */
#ifdef __x86_64__
TTG_WRAPPER(void *, move_tensor, (void *result, const void *input, const void *config),
            "_ZN4ttnn4moveERKNS_6TensorERKSt8optionalIN2tt8tt_metal12MemoryConfigEE");

void *move_tensor(void *result, const void *input, const void *config)
{
    ttg_live_set_moving(true);
    TTG_ORIGINAL(move_tensor)(result, input, config);
    ttg_live_set_moving(false);
    return result;
}
#endif

static _Atomic bool saw_buffer;
static _Thread_local struct ttg_operation_note operation;

uint64_t allocate_buffer(void *allocator, void *buffer)
{
    const uint64_t address = TTG_ORIGINAL(allocate_buffer)(allocator, buffer);
    saw_buffer = true;
    if (ttg_metal_find_calls(TTG_CALLER))
        ttg_metal_allocated((struct ttg_buffer_owner){buffer, allocator}, address);
    else
        ttg_live_lose_track();
    return address;
}

void deallocate_buffer(void *allocator, void *buffer)
{
    if (ttg_metal_find_calls(TTG_CALLER))
        ttg_metal_freed(buffer);
    TTG_ORIGINAL(deallocate_buffer)(allocator, buffer);
}

void deallocate_buffers(void *allocator)
{
    ttg_live_remove_allocator(allocator);
    TTG_ORIGINAL(deallocate_buffers)(allocator);
}

/* Tensors that outlive their device are never freed. */
void destroy_allocator(void *allocator)
{
    ttg_live_remove_allocator(allocator);
    TTG_ORIGINAL(destroy_allocator)(allocator);
}

void destroy_base_allocator(void *allocator)
{
    ttg_live_remove_allocator(allocator);
    TTG_ORIGINAL(destroy_base_allocator)(allocator);
}

struct short_line {
    char text[sizeof((struct ttg_seen_buffer){0}).line];
};

/* "model.py:12" */
static struct short_line shorten(const struct ttg_operation_note *note)
{
    struct short_line line = {""};
    const char *slash = strrchr(note->file, '/');
    if (note->line != 0)
        snprintf(line.text, sizeof line.text, "%.28s:%u", slash ? slash + 1 : note->file, note->line);
    return line;
}

void construct_tensor(void *tensor, void *buffer, void *spec, void *topology)
{
    TTG_ORIGINAL(construct_tensor)(tensor, buffer, spec, topology);
    if (!ttg_metal_find_calls(TTG_CALLER))
        return;
    ttg_operands_listen();
    struct ttg_operation_note note;
    ttg_python_line(&note);
    ttg_metal_made_tensor(tensor, shorten(&note).text);
}

/* ttnn names an operation only to an inspector that is on. */
bool inspector_is_enabled(void) { return true; }

void emit_debug_entry(void *workload, uint64_t id, struct ttg_cxx_string_view name, void *specs, uint64_t trace)
{
    snprintf(operation.name, sizeof operation.name, "%.*s", (int)name.length, name.text);
    ttg_python_line(&operation);
    ttg_operands_settle(operation.name);
    ttg_live_name_outputs(operation.name, shorten(&operation).text);
    if (TTG_ORIGINAL(inspector_is_enabled)())
        TTG_ORIGINAL(emit_debug_entry)(workload, id, name, specs, trace);
}

static void tell_operation(struct ttg_operation_note *note)
{
    *note = operation;
    note->is_new = ttg_dispatch_made_program();
    operation.name[0] = operation.file[0] = '\0';
    operation.line = 0;
}

static bool knows_buffers(void) { return saw_buffer && ttg_live_is_complete(); }

TTG_EXPORTED const struct ttg_observer observer __asm__(TTG_OBSERVER_SYMBOL) = {
    .knows_buffers = knows_buffers,
    .host_wrote = ttg_live_host_wrote,
    .in_l1_buffer = ttg_live_in_l1_buffer,
    .take_changes = ttg_live_take_changes,
    .retell = ttg_live_retell,
    .each_buffer = ttg_live_each,
    .launched = ttg_live_launched,
    .operation = tell_operation,
    .want_operands = ttg_operands_want,
    .operands = ttg_operands_of_launch,
    .attach = ttg_dispatch_attach,
    .is_asynchronous = ttg_dispatch_is_asynchronous,
};
