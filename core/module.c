/* Kernel modules. Each thread keeps those that it ran last, and restores their globals at every launch, as the
 * firmware does. */
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/worker.h"

/* A model has some hundreds of programs. Three threads with so many stay below the usual limit on mappings. */
enum { KEPT_MODULES = 1024 };

struct module {
    char *path;
    uint64_t last_use;
    void *handle;
    ttg_kernel_entry *entries[TTG_TRISCS];
    bool loaded;
    uintptr_t shift; /* from the addresses that it was linked for */
    uintptr_t start, end;
    uintptr_t globals, globals_end;
    void *fresh_globals;
};

/* Thread-local storage would take its pages at once. */
static struct shelf {
    uint32_t count;
    uint64_t uses;
    uint64_t keys[KEPT_MODULES];
    struct module modules[KEPT_MODULES];
} shelves[TTG_PROCESSORS];

/* Finds the module's extent, and the part of its writable segment that relocation did not make read-only. */
static bool measure(struct module *module)
{
    const struct link_map *map;
    Dl_info place;
    if (dlinfo(module->handle, RTLD_DI_LINKMAP, &map) != 0 || !dladdr(map->l_ld, &place))
        return false;
    module->shift = map->l_addr;
    module->start = (uintptr_t)place.dli_fbase;
    const ElfW(Ehdr) *file = place.dli_fbase;
    const ElfW(Phdr) *headers = (const ElfW(Phdr) *)(module->start + file->e_phoff);
    uintptr_t read_only_end = 0;
    for (const ElfW(Phdr) *header = headers; header < headers + file->e_phnum; header++) {
        uintptr_t start = module->shift + header->p_vaddr;
        if (header->p_type == PT_GNU_RELRO)
            read_only_end = start + header->p_memsz;
        if (header->p_type != PT_LOAD)
            continue;
        module->end = start + header->p_memsz;
        if (header->p_flags & PF_W) {
            module->globals = start;
            module->globals_end = module->end;
        }
    }
    if (read_only_end > module->globals)
        module->globals = read_only_end < module->globals_end ? read_only_end : module->globals_end;
    return module->globals != 0;
}

/* Not memcpy, which a sanitizer would check against the bounds of single globals. */
__attribute__((no_sanitize("address"))) static void copy_bytes(volatile uint8_t *to, const uint8_t *from, size_t bytes)
{
    typedef uint64_t __attribute__((aligned(1), may_alias)) word;
    size_t done = 0;
    for (; done + sizeof(word) <= bytes; done += sizeof(word))
        *(volatile word *)(to + done) = *(const word *)(from + done);
    for (; done < bytes; done++)
        to[done] = from[done];
}

static void unload(struct module *module)
{
    if (module->handle)
        dlclose(module->handle);
    free(module->path);
    free(module->fresh_globals);
    *module = (struct module){0};
}

static bool find_entries(struct module *module, bool compute)
{
    static const char *const passes[TTG_TRISCS] = {"ttk_entry_unpack", "ttk_entry_math", "ttk_entry_pack"};
    for (uint32_t i = 0; i < (compute ? TTG_TRISCS : 1); i++) {
        void *entry = dlsym(module->handle, compute ? passes[i] : "ttk_entry");
        if (!entry)
            return false;
        memcpy(&module->entries[i], &entry, sizeof entry);
    }
    return true;
}

static const char *load(struct module *module, const char *path, bool compute)
{
    module->path = strdup(path);
    module->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!module->handle || !find_entries(module, compute))
        return dlerror();
    if (!module->path || !measure(module))
        return "its segments cannot be found";
    module->fresh_globals = malloc(module->globals_end - module->globals + 1);
    if (!module->fresh_globals)
        return "memory is short";
    copy_bytes(module->fresh_globals, (const uint8_t *)module->globals, module->globals_end - module->globals);
    module->loaded = true;
    return NULL;
}

static uint64_t key_of(const char *path)
{
    uint64_t key = 0;
    for (; *path; path++)
        key = key * 31 + (unsigned char)*path;
    return key;
}

static struct module *find(struct shelf *shelf, const char *path, uint64_t key)
{
    for (uint32_t i = 0; i < shelf->count; i++)
        if (shelf->keys[i] == key && shelf->modules[i].loaded && strcmp(shelf->modules[i].path, path) == 0)
            return &shelf->modules[i];
    return NULL;
}

/* A free place, or else that of the module which has gone unused for longest. */
static struct module *make_room(struct shelf *shelf, uint64_t key)
{
    uint32_t place = shelf->count < KEPT_MODULES ? shelf->count++ : 0;
    for (uint32_t i = 0; i < shelf->count && shelf->modules[place].last_use > 0; i++)
        if (shelf->modules[i].last_use < shelf->modules[place].last_use)
            place = i;
    shelf->keys[place] = key;
    return &shelf->modules[place];
}

/* A user's module is linked for addresses of 32 bits, and gets those only if they are free. Returns whether it is worth
 * loading again. */
static bool clear_the_way(struct shelf *shelf, const struct module *module)
{
    const uintptr_t start = module->start - module->shift, end = module->end - module->shift;
    bool cleared = false;
    for (struct module *other = shelf->modules; module->shift != 0 && other < shelf->modules + shelf->count; other++) {
        if (other->loaded && other->start < end && other->end > start) {
            unload(other);
            cleared = true;
        }
    }
    return cleared;
}

ttg_kernel_entry *const *ttg_module_prepare(struct ttg_thread *thread)
{
    const char *path = thread->launch->module;
    const uint64_t key = key_of(path);
    struct shelf *shelf = &shelves[thread->processor];
    struct module *module = find(shelf, path, key);
    if (module) {
        copy_bytes((uint8_t *)module->globals, module->fresh_globals, module->globals_end - module->globals);
    } else {
        module = make_room(shelf, key);
        const char *problem;
        do {
            unload(module);
            problem = load(module, path, thread->processor == TTG_COMPUTE);
        } while (!problem && clear_the_way(shelf, module));
        if (problem)
            ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED), "The kernel cannot be loaded: %s.", problem);
    }
    module->last_use = ++shelf->uses;
    thread->module = module->shift;
    thread->module_start = module->start;
    thread->module_end = module->end;
    return module->entries;
}
