/* ttnn tells each "graph processor" of a thread when an operation starts, so the observer makes itself one. It is an
 * object whose methods do nothing, but for that one, whose place is found in the table of ttnn's own processor. */
#include "client/metal/observer/operands.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/metal/observer/wrapping.h"

enum { MOST_METHODS = 64, TABLE_HEAD = 2, ON_DEVICE = 1, MOST_NESTED = 4 };

struct cxx_string {
    char *text;
    size_t length;
    char short_text[16];
};

/* A TrackedArgument: a std::any that holds a reference, and the function that prints it. */
struct cxx_argument {
    struct {
        void *manager;
        const void *referent;
    } any;
    struct cxx_string (*print)(const void *any);
};

static struct {
    void *(*tracker)(void);
    const struct ttg_cxx_vector *(*processors)(const void *tracker);
    void (*push_processor)(void *tracker, const void *shared_pointer);
    void (*delete_memory)(void *memory);
    const void *const *table, *type, *start_method;

    uint32_t (*storage)(const void *tensor);
    uint32_t (*dtype)(const void *tensor);
    uint32_t (*layout)(const void *tensor);
    const void *(*logical_shape)(const void *tensor);
    const void *(*padded_shape)(const void *tensor);
    const void *(*memory_config)(const void *tensor);
    uint32_t (*buffer_type)(const void *config);
    uint32_t (*memory_layout)(const void *config);
    size_t (*rank)(const void *shape);
    const uint32_t *(*extents)(const void *shape);
} ttnn;

static const struct {
    void *pointer;
    const char *name;
} symbols[] = {
    {&ttnn.tracker, "_ZN2tt8tt_metal12GraphTracker8instanceEv"},
    {&ttnn.processors, "_ZNK2tt8tt_metal12GraphTracker14get_processorsEv"},
    {&ttnn.push_processor, "_ZN2tt8tt_metal12GraphTracker14push_processorERKSt10shared_ptrINS0_15IGraphProcessorEE"},
    {&ttnn.delete_memory, "_ZdlPv"},
    {&ttnn.table, "_ZTVN4ttnn5graph14GraphProcessorE"},
    {&ttnn.type, "_ZTIN2tt8tt_metal15IGraphProcessorE"},
    {&ttnn.start_method, "_ZN4ttnn5graph14GraphProcessor20track_function_startESt17basic_string_viewIcSt11char_traitsIc"
                         "EESt4spanIN2tt8tt_metal15TrackedArgumentELm18446744073709551615EE"},
    {&ttnn.storage, "_ZNK4ttnn6Tensor12storage_typeEv"},
    {&ttnn.dtype, "_ZNK4ttnn6Tensor5dtypeEv"},
    {&ttnn.layout, "_ZNK4ttnn6Tensor6layoutEv"},
    {&ttnn.logical_shape, "_ZNK4ttnn6Tensor13logical_shapeEv"},
    {&ttnn.padded_shape, "_ZNK4ttnn6Tensor12padded_shapeEv"},
    {&ttnn.memory_config, "_ZNK4ttnn6Tensor13memory_configEv"},
    {&ttnn.buffer_type, "_ZNK2tt8tt_metal12MemoryConfig11buffer_typeEv"},
    {&ttnn.memory_layout, "_ZNK2tt8tt_metal12MemoryConfig13memory_layoutEv"},
    {&ttnn.rank, "_ZNK2tt8tt_metal5Shape4rankEv"},
    {&ttnn.extents, "_ZNK2tt8tt_metal9ShapeBase6cbeginEv"},
};

struct started {
    char name[sizeof((struct ttg_operation_note){0}).name];
    struct cxx_argument attributes, inputs;
    struct ttg_seen_operands seen;
};

/* An operation may run another before its own launch, to clear its output. One that throws stays on the stack, until
 * later ones push it out. */
struct watch {
    struct started stack[MOST_NESTED]; /* a ring */
    uint32_t top, depth;
    const struct ttg_seen_operands *settled;
};

static _Atomic bool wanted, ready;
static _Thread_local struct watch *watch; /* as long as the process, like a thread's processors */

static struct started *innermost(void)
{
    return watch && watch->depth > 0 ? &watch->stack[watch->top % MOST_NESTED] : NULL;
}

void ttg_operands_want(void) { wanted = true; }

/* The leading dimensions are folded into the first of four. */
static void read_shape(const void *shape, uint32_t extents[TTG_OPERAND_RANK])
{
    const size_t rank = ttnn.rank(shape);
    for (size_t i = 0; i < TTG_OPERAND_RANK; i++)
        extents[i] = 1;
    for (size_t i = 0; i < rank; i++)
        extents[i + TTG_OPERAND_RANK > rank ? i + TTG_OPERAND_RANK - rank : 0] *= ttnn.extents(shape)[i];
}

static void add_operand(struct ttg_operand_list *list, const void *tensor)
{
    if (list->count == TTG_MOST_OPERANDS)
        return;
    struct ttg_seen_operand *operand = &list->items[list->count++];
    *operand = (struct ttg_seen_operand){.on_device = ttnn.storage(tensor) == ON_DEVICE,
                                         .dtype = ttnn.dtype(tensor),
                                         .layout = ttnn.layout(tensor),
                                         .buffer_type = ttnn.buffer_type(ttnn.memory_config(tensor)),
                                         .memory_layout = ttnn.memory_layout(ttnn.memory_config(tensor))};
    read_shape(ttnn.logical_shape(tensor), operand->logical);
    read_shape(ttnn.padded_shape(tensor), operand->padded);
}

/* A device operation has a bare name, its attributes and its inputs. Other functions may start within it. */
static void function_starts(void *processor, struct ttg_cxx_string_view name, const struct cxx_argument *arguments,
                            size_t count)
{
    (void)processor;
    if (!watch || count != 2 || memmem(name.text, name.length, "::", 2))
        return;
    watch->top++;
    watch->depth += watch->depth < MOST_NESTED;
    struct started *operation = &watch->stack[watch->top % MOST_NESTED];
    snprintf(operation->name, sizeof operation->name, "%.*s", (int)name.length, name.text);
    operation->attributes = arguments[0];
    operation->inputs = arguments[1];
    operation->seen.inputs.count = operation->seen.outputs.count = 0;
}

static uintptr_t do_nothing(void) { return 0; }

static struct {
    intptr_t offset_to_top;
    const void *type;
    void (*methods[MOST_METHODS])(void);
} table;

static bool make_table(void)
{
    void *library = dlopen("_ttnncpp.so", RTLD_LAZY | RTLD_NOLOAD);
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        void *found = library ? dlsym(library, symbols[i].name) : NULL;
        if (!found)
            return false;
        memcpy(symbols[i].pointer, &found, sizeof found);
    }
    table.type = ttnn.type;
    bool found = false;
    for (size_t i = 0; i < MOST_METHODS; i++) {
        const bool is_start = !found && ttnn.table[TABLE_HEAD + i] == ttnn.start_method;
        table.methods[i] = is_start ? (void (*)(void))function_starts : (void (*)(void))do_nothing;
        found |= is_start;
    }
    return found;
}

void ttg_operands_listen(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!wanted)
        return;
    pthread_mutex_lock(&lock);
    ready = ready || make_table();
    pthread_mutex_unlock(&lock);
    const struct ttg_cxx_vector *processors = ready ? ttnn.processors(ttnn.tracker()) : NULL;
    /* ttnn takes the last processor for that of the user's graph capture. */
    if (!processors || processors->begin != processors->end || (!watch && !(watch = calloc(1, sizeof *watch))))
        return;
    static const void *const processor = table.methods;
    const void *const unowned[2] = {&processor, NULL};
    ttnn.push_processor(ttnn.tracker(), unowned);
}

/* ttnn does this to each output of an operation, whether it is new or was given. */
TTG_WRAPPER(void, update_topology, (void *tensor, const void *topology),
            "_ZN4ttnn6Tensor22update_tensor_topologyERKN2tt8tt_metal14TensorTopologyE");

void update_topology(void *tensor, const void *topology)
{
    TTG_ORIGINAL(update_topology)(tensor, topology);
    if (innermost())
        add_operand(&innermost()->seen.outputs, tensor);
}

void ttg_operands_settle(const char *name)
{
    struct started *operation;
    while ((operation = innermost()) != NULL) {
        watch->top--;
        watch->depth--;
        if (strcmp(name, operation->name) == 0)
            break;
    }
    if (!operation)
        return;
    struct ttg_seen_operands *seen = &operation->seen;
    const struct ttg_cxx_vector *inputs = operation->inputs.any.referent;
    for (const void *const *tensor = (const void *)inputs->begin; (const char *)tensor < inputs->end; tensor++)
        add_operand(&seen->inputs, *tensor);
    /* A short string points into itself, and so does not survive being returned to C. */
    const struct cxx_string printed = operation->attributes.print(&operation->attributes.any);
    const bool is_short = printed.length < sizeof printed.short_text;
    snprintf(seen->attributes, sizeof seen->attributes, "%s", is_short ? printed.short_text : printed.text);
    if (!is_short)
        ttnn.delete_memory(printed.text);
    watch->settled = seen;
}

const struct ttg_seen_operands *ttg_operands_of_launch(void)
{
    const struct ttg_seen_operands *settled = watch ? watch->settled : NULL;
    if (settled)
        watch->settled = NULL;
    return settled;
}
