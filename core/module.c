/* Kernel modules. Each thread keeps those that it ran last, and restores their globals at every launch, as the
 * firmware does. */
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/worker.h"

enum { KEPT_MODULES = 16 };

struct module {
    char *path;
    void *handle;
    ttg_kernel_entry *entries[TTG_TRISCS];
    bool loaded;
    uintptr_t base, end;
    uintptr_t globals, globals_end;
    void *fresh_globals;
};

static _Thread_local struct module modules[KEPT_MODULES];
static _Thread_local uint32_t next_victim;

/* Finds the module's extent, and the part of its writable segment that relocation did not make read-only. */
static int measure(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct module *module = data;
    if (strcmp(info->dlpi_name, module->path) != 0)
        return 0;
    module->base = info->dlpi_addr;
    uintptr_t read_only_end = 0;
    for (const ElfW(Phdr) *header = info->dlpi_phdr; header < info->dlpi_phdr + info->dlpi_phnum; header++) {
        uintptr_t start = info->dlpi_addr + header->p_vaddr;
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
    return 1;
}

/* Not memcpy, which a sanitizer would check against the bounds of single globals. */
__attribute__((no_sanitize("address"))) static void copy_bytes(volatile uint8_t *to, const uint8_t *from, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        to[i] = from[i];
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
    if (!module->path || !dl_iterate_phdr(measure, module))
        return "its segments cannot be found";
    module->fresh_globals = malloc(module->globals_end - module->globals + 1);
    if (!module->fresh_globals)
        return "memory is short";
    copy_bytes(module->fresh_globals, (const uint8_t *)module->globals, module->globals_end - module->globals);
    module->loaded = true;
    return NULL;
}

ttg_kernel_entry *const *ttg_module_prepare(struct ttg_thread *thread)
{
    const char *path = thread->launch->module;
    struct module *module = modules;
    while (module < modules + KEPT_MODULES && !(module->loaded && strcmp(module->path, path) == 0))
        module++;
    if (module < modules + KEPT_MODULES) {
        copy_bytes((uint8_t *)module->globals, module->fresh_globals, module->globals_end - module->globals);
    } else {
        module = &modules[next_victim++ % KEPT_MODULES];
        unload(module);
        const char *problem = load(module, path, thread->processor == TTG_COMPUTE);
        if (problem)
            ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED), "The kernel cannot be loaded: %s.", problem);
    }
    thread->module = module->base;
    thread->module_bytes = module->end - module->base;
    return module->entries;
}
