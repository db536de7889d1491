#include "client/metal/observer/dispatch.h"

#include "client/metal/observer/wrapping.h"

#define DISTRIBUTED(name) "_ZN2tt8tt_metal11distributed" name
#define TRACE_ID "RKN4ttsl10StrongTypeIjNS1_14MeshTraceIdTagEEE"

struct cxx_chip_core {
    size_t x, y, chip;
};

static const struct ttg_device_calls *_Atomic device;
static const void *_Atomic own_cluster;
static _Atomic bool asynchronous;
static _Thread_local bool made_program;

void ttg_dispatch_attach(const struct ttg_device_calls *calls)
{
    own_cluster = NULL;
    device = calls;
}

/* ---- A launch is thousands of small writes, and the driver would set up a window for each word of some ---- */

TTG_WRAPPER(void, write_ordered,
            (const void *cluster, const void *bytes, uint32_t size, struct cxx_chip_core core, uint64_t address,
             uint64_t ordering),
            "_ZNK2tt7Cluster10write_coreEPKvjNS_8cxy_pairEmSt8optionalINS_3umd10IoOrderingEE");
TTG_WRAPPER(void, write_unordered,
            (const void *cluster, const void *bytes, uint32_t size, struct cxx_chip_core core, uint64_t address),
            "_ZNK2tt7Cluster10write_coreEPKvjNS_8cxy_pairEm");
TTG_WRAPPER(void, write_at_once,
            (const void *cluster, const void *bytes, uint32_t size, struct cxx_chip_core core, uint64_t address),
            "_ZNK2tt7Cluster20write_core_immediateEPKvjNS_8cxy_pairEm");

static bool write_directly(const void *cluster, const void *bytes, uint32_t size, struct cxx_chip_core core,
                           uint64_t address)
{
    const struct ttg_device_calls *calls = device;
    return calls && cluster == own_cluster && size > 0 &&
           calls->write_to_worker((struct ttg_xy){(uint32_t)core.x, (uint32_t)core.y}, address, bytes, size);
}

static uint64_t writes_so_far(void)
{
    const struct ttg_device_calls *calls = device;
    return calls ? calls->writes_of_thread() : 0;
}

void write_ordered(const void *cluster, const void *bytes, uint32_t size, struct cxx_chip_core core, uint64_t address,
                   uint64_t ordering)
{
    if (!write_directly(cluster, bytes, size, core, address))
        TTG_ORIGINAL(write_ordered)(cluster, bytes, size, core, address, ordering);
}

void write_unordered(const void *cluster, const void *bytes, uint32_t size, struct cxx_chip_core core, uint64_t address)
{
    if (!write_directly(cluster, bytes, size, core, address))
        TTG_ORIGINAL(write_unordered)(cluster, bytes, size, core, address);
}

void write_at_once(const void *cluster, const void *bytes, uint32_t size, struct cxx_chip_core core, uint64_t address)
{
    if (write_directly(cluster, bytes, size, core, address))
        return;
    const uint64_t before = writes_so_far();
    TTG_ORIGINAL(write_at_once)(cluster, bytes, size, core, address);
    /* The process may also have a mock cluster, whose writes lead nowhere. */
    if (writes_so_far() != before)
        own_cluster = cluster;
}

/* ---- Builds ---- */

/* A std::string begins with the address of its text. */
TTG_WRAPPER(
    void, compile_one, (const void *state, const char *const *folder, const void *settings, size_t source),
    "_ZNK2tt8tt_metal13JitBuildState11compile_oneERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEPKNS0_16"
    "JitBuildSettingsEm");

void compile_one(const void *state, const char *const *folder, const void *settings, size_t source)
{
    TTG_ORIGINAL(compile_one)(state, folder, settings, source);
    const struct ttg_device_calls *calls = device;
    if (calls)
        calls->compiled(*folder);
}

/* ---- Traces, which slow dispatch would refuse ---- */

TTG_WRAPPER(void, begin_trace, (void *mesh, uint8_t queue, const uint32_t *id),
            DISTRIBUTED("14MeshDeviceImpl16begin_mesh_traceEh" TRACE_ID));
TTG_WRAPPER(void, end_trace, (void *mesh, uint8_t queue, const uint32_t *id),
            DISTRIBUTED("14MeshDeviceImpl14end_mesh_traceEh" TRACE_ID));
TTG_WRAPPER(void, replay_trace, (void *mesh, uint8_t queue, const uint32_t *id, bool blocking),
            DISTRIBUTED("14MeshDeviceImpl17replay_mesh_traceEh" TRACE_ID "b"));
TTG_WRAPPER(void, release_trace, (void *mesh, const uint32_t *id),
            DISTRIBUTED("14MeshDeviceImpl18release_mesh_traceE" TRACE_ID));
TTG_WRAPPER(void, add_program, (void *workload, const void *devices, void *program),
            DISTRIBUTED("16MeshWorkloadImpl11add_programERKNS1_19MeshCoordinateRangeEONS0_7ProgramE"));

static bool hand_over(enum ttg_capture_call call, uint32_t id)
{
    const struct ttg_device_calls *calls = device;
    if (calls)
        calls->capture(call, id);
    return calls != NULL;
}

void begin_trace(void *mesh, uint8_t queue, const uint32_t *id)
{
    made_program = false;
    if (!hand_over(TTG_CAPTURE_BEGIN, *id))
        TTG_ORIGINAL(begin_trace)(mesh, queue, id);
}

void end_trace(void *mesh, uint8_t queue, const uint32_t *id)
{
    if (!hand_over(TTG_CAPTURE_END, *id))
        TTG_ORIGINAL(end_trace)(mesh, queue, id);
}

void replay_trace(void *mesh, uint8_t queue, const uint32_t *id, bool blocking)
{
    if (!hand_over(TTG_CAPTURE_REPLAY, *id))
        TTG_ORIGINAL(replay_trace)(mesh, queue, id, blocking);
}

void release_trace(void *mesh, const uint32_t *id)
{
    if (!hand_over(TTG_CAPTURE_RELEASE, *id))
        TTG_ORIGINAL(release_trace)(mesh, id);
}

void add_program(void *workload, const void *devices, void *program)
{
    made_program = true;
    TTG_ORIGINAL(add_program)(workload, devices, program);
}

bool ttg_dispatch_made_program(void)
{
    const bool made = made_program;
    made_program = false;
    return made;
}

/* ---- Asynchronous slow dispatch ---- */

TTG_WRAPPER(void, enable_asynchrony, (void *context, void *mesh),
            "_ZN2tt8tt_metal12experimental15DispatchContext33enable_asynchronous_slow_dispatchEPNS0_11distributed10Mesh"
            "DeviceE");
TTG_WRAPPER(void, disable_asynchrony, (void *context, void *mesh),
            "_ZN2tt8tt_metal12experimental15DispatchContext34disable_asynchronous_slow_dispatchEPNS0_11distributed10Mes"
            "hDeviceE");

void enable_asynchrony(void *context, void *mesh)
{
    TTG_ORIGINAL(enable_asynchrony)(context, mesh);
    asynchronous = true;
}

void disable_asynchrony(void *context, void *mesh)
{
    TTG_ORIGINAL(disable_asynchrony)(context, mesh);
    asynchronous = false;
}

bool ttg_dispatch_is_asynchronous(void) { return asynchronous; }
