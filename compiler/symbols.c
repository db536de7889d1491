#include "compiler/symbols.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compiler/passes.h"

static Elf_Scn *find_section(Elf *elf, Elf64_Word type, GElf_Shdr *header)
{
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section))
        if (gelf_getshdr(section, header) && header->sh_type == type)
            return section;
    return NULL;
}

static bool worker_exports(const char *name)
{
    return strncmp(name, "ttk_", 4) == 0 || strncmp(name, "__tsan_", 7) == 0 ||
           strncmp(name, "__sanitizer_cov_", 16) == 0 || strncmp(name, "__wrap_", 7) == 0;
}

static bool linker_defines(const char *name)
{
    return strncmp(name, "ttgrid_constructors", 19) == 0 || strcmp(name, "_GLOBAL_OFFSET_TABLE_") == 0;
}

static bool fail_without_entry(struct ttg_task *task)
{
    return ttg_refuse(&task->failure, TTG_COMPILE_ERROR, "%s does not define kernel_main", task->name);
}

/* A C++ name at file scope is mangled as _Z, its length, itself, and its parameters. */
static bool fail_undefined(struct ttg_task *task, const char *name)
{
    size_t length = strlen(name);
    if (strncmp(name, "_Z", 2) == 0) {
        char *plain;
        size_t plain_length = strtoul(name + 2, &plain, 10);
        if (plain_length > 0 && plain_length <= strlen(plain)) {
            name = plain;
            length = plain_length;
        }
    }
    if (length == strlen("kernel_main") && strncmp(name, "kernel_main", length) == 0)
        return fail_without_entry(task);
    return ttg_refuse(&task->failure, TTG_COMPILE_ERROR, "%s uses %.*s, which is declared but never defined",
                      task->name, (int)length, name);
}

/* The linker gives a version to each symbol that it found in the C and C++ libraries. */
static bool check_elf(struct ttg_task *task, Elf *elf)
{
    GElf_Shdr header = {0}, version_header;
    Elf_Data *symbols = elf_getdata(find_section(elf, SHT_DYNSYM, &header), NULL);
    Elf_Data *versions = elf_getdata(find_section(elf, SHT_GNU_versym, &version_header), NULL);
    if (!symbols)
        return ttg_refuse(&task->failure, TTG_HOST_SHORTAGE, "the compiler made no module of %s", task->name);
    int entries = 0;
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(symbols, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (!name)
            continue;
        GElf_Versym version = VER_NDX_GLOBAL;
        gelf_getversym(versions, i, &version);
        if (symbol.st_shndx != SHN_UNDEF)
            entries += strncmp(name, "ttk_entry", strlen("ttk_entry")) == 0;
        else if (GELF_ST_BIND(symbol.st_info) == STB_GLOBAL && version <= VER_NDX_GLOBAL && !worker_exports(name))
            return fail_undefined(task, name);
    }
    return entries >= (task->kernel->processor == TTG_COMPUTE ? TTG_COMPUTE_PASSES : 1) || fail_without_entry(task);
}

static bool has_foreign_symbol(Elf *elf)
{
    GElf_Shdr header = {0};
    Elf_Data *symbols = elf_getdata(find_section(elf, SHT_SYMTAB, &header), NULL);
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(symbols, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (name && symbol.st_shndx == SHN_UNDEF && !worker_exports(name) && !linker_defines(name))
            return true;
    }
    return !symbols;
}

struct elf_file {
    int fd;
    Elf *elf; /* libelf takes NULL as a file with no sections */
};

static struct elf_file open_elf(const char *path)
{
    elf_version(EV_CURRENT);
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    return (struct elf_file){fd, fd < 0 ? NULL : elf_begin(fd, ELF_C_READ, NULL)};
}

static void close_elf(struct elf_file file)
{
    elf_end(file.elf);
    if (file.fd >= 0)
        close(file.fd);
}

bool ttg_check_symbols(struct ttg_task *task, const char *module)
{
    const struct elf_file file = open_elf(module);
    const bool sound = check_elf(task, file.elf);
    close_elf(file);
    return sound;
}

bool ttg_needs_libraries(const char *object)
{
    const struct elf_file file = open_elf(object);
    const bool needs = has_foreign_symbol(file.elf);
    close_elf(file);
    return needs;
}
