/* Stands in for tt-metal's RISC-V compiler. It compiles nothing: it records what it was asked, and links an ELF whose
 * code is a token (token.h). */
#include <elf.h>
#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/metal/builds/token.h"

enum { LOAD_ADDRESS = 0x4000 };
enum { TEXT = 1, SYMBOLS, NAMES, RELOCATIONS, SECTIONS };

#define NAMES_TO_TEXT "\0"
#define NAMES_TO_SYMBOLS NAMES_TO_TEXT ".text\0"
#define NAMES_TO_NAMES NAMES_TO_SYMBOLS ".symtab\0"
#define NAMES_TO_RELOCATIONS NAMES_TO_NAMES ".strtab\0"
#define ALL_NAMES NAMES_TO_RELOCATIONS ".rela.text"

/* The least that tt-metal's loader takes. It wants relocations, though there need be none. */
struct image {
    Elf32_Ehdr header;
    Elf32_Phdr segment;
    Elf32_Shdr sections[SECTIONS];
    Elf32_Sym null_symbol;
    char names[(sizeof ALL_NAMES + 3) / 4 * 4];
    char text[TTG_MAGIC_BYTES + PATH_MAX];
};

static FILE *create(const char *path)
{
    FILE *file = fopen(path, "we");
    if (!file)
        err(EXIT_FAILURE, "cannot create %s", path);
    return file;
}

static void finish(FILE *file, const char *path)
{
    if (ferror(file) || fclose(file) != 0)
        err(EXIT_FAILURE, "cannot write %s", path);
}

static char **find_word(char **words, const char *word)
{
    while (*words && strcmp(*words, word) != 0)
        words++;
    return *words ? words : NULL;
}

static const char *value_of(char **words, const char *option)
{
    char **found = find_word(words, option);
    return found ? found[1] : NULL;
}

/* Processes that share tt-metal's cache may build one kernel at once, so the record arrives by rename. */
static void write_record(char **words)
{
    char draft[64];
    snprintf(draft, sizeof draft, TTG_RECORD_NAME ".%d", getpid());
    FILE *file = create(draft);
    for (; *words; words++)
        fwrite(*words, 1, strlen(*words) + 1, file);
    finish(file, draft);
    if (rename(draft, TTG_RECORD_NAME) != 0)
        err(EXIT_FAILURE, "cannot write " TTG_RECORD_NAME);
}

/* The rule names no header, since an edit to one changes nothing that is made here. */
static void compile(char **words, const char *output)
{
    if (!find_word(words, "-DFW_BUILD") && !find_word(words, "c++-header"))
        write_record(words);
    finish(create(output), output);
    const char *rule = value_of(words, "-MF"), *source = find_word(words, "-o")[2];
    if (!rule || !source)
        return;
    FILE *file = create(rule);
    fprintf(file, "%s: ", output);
    for (; *source; source++)
        fprintf(file, "%s%c", *source == ' ' ? "\\" : "", *source);
    fputc('\n', file);
    finish(file, rule);
}

static void describe_sections(Elf32_Shdr *sections, Elf32_Word text_bytes)
{
    sections[TEXT] = (Elf32_Shdr){.sh_name = sizeof NAMES_TO_TEXT - 1,
                                  .sh_type = SHT_PROGBITS,
                                  .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                                  .sh_addr = LOAD_ADDRESS,
                                  .sh_offset = offsetof(struct image, text),
                                  .sh_size = text_bytes,
                                  .sh_addralign = 4};
    sections[SYMBOLS] = (Elf32_Shdr){.sh_name = sizeof NAMES_TO_SYMBOLS - 1,
                                     .sh_type = SHT_SYMTAB,
                                     .sh_offset = offsetof(struct image, null_symbol),
                                     .sh_size = sizeof(Elf32_Sym),
                                     .sh_link = NAMES,
                                     .sh_info = 1,
                                     .sh_addralign = 4,
                                     .sh_entsize = sizeof(Elf32_Sym)};
    sections[NAMES] = (Elf32_Shdr){.sh_name = sizeof NAMES_TO_NAMES - 1,
                                   .sh_type = SHT_STRTAB,
                                   .sh_offset = offsetof(struct image, names),
                                   .sh_size = sizeof ALL_NAMES,
                                   .sh_addralign = 1};
    sections[RELOCATIONS] = (Elf32_Shdr){.sh_name = sizeof NAMES_TO_RELOCATIONS - 1,
                                         .sh_type = SHT_RELA,
                                         .sh_offset = offsetof(struct image, text),
                                         .sh_link = SYMBOLS,
                                         .sh_info = TEXT,
                                         .sh_addralign = 4,
                                         .sh_entsize = sizeof(Elf32_Rela)};
}

static void link_token(const char *output)
{
    struct image image = {
        .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                   .e_type = ET_EXEC,
                   .e_machine = EM_RISCV,
                   .e_version = EV_CURRENT,
                   .e_entry = LOAD_ADDRESS,
                   .e_phoff = offsetof(struct image, segment),
                   .e_shoff = offsetof(struct image, sections),
                   .e_ehsize = sizeof(Elf32_Ehdr),
                   .e_phentsize = sizeof(Elf32_Phdr),
                   .e_phnum = 1,
                   .e_shentsize = sizeof(Elf32_Shdr),
                   .e_shnum = SECTIONS,
                   .e_shstrndx = NAMES},
        .names = ALL_NAMES,
    };
    const bool is_kernel = access(TTG_RECORD_NAME, F_OK) == 0;
    memcpy(image.text, is_kernel ? TTG_TOKEN_MAGIC : TTG_FIRMWARE_MAGIC, TTG_MAGIC_BYTES);
    if (is_kernel && !getcwd(image.text + TTG_MAGIC_BYTES, PATH_MAX))
        err(EXIT_FAILURE, "cannot name the build's folder");
    const Elf32_Word text_bytes = (Elf32_Word)(strlen(image.text) + 4) / 4 * 4;
    image.segment = (Elf32_Phdr){.p_type = PT_LOAD,
                                 .p_offset = offsetof(struct image, text),
                                 .p_vaddr = LOAD_ADDRESS,
                                 .p_paddr = LOAD_ADDRESS,
                                 .p_filesz = text_bytes,
                                 .p_memsz = text_bytes,
                                 .p_flags = PF_R | PF_X,
                                 .p_align = 4};
    describe_sections(image.sections, text_bytes);
    FILE *file = create(output);
    fwrite(&image, 1, offsetof(struct image, text) + text_bytes, file);
    finish(file, output);
}

int main(int argc, char **argv)
{
    char **words = argv + (argc > 0);
    const char *output = value_of(words, "-o");
    if (find_word(words, "--version"))
        puts("ttgrid's stand-in compiler " TTG_VERSION); /* part of the key of tt-metal's cache */
    else if (!output)
        errx(EXIT_FAILURE, "this is ttgrid's stand-in for tt-metal's compiler, and only tt-metal should call it");
    else if (find_word(words, "-c") || find_word(words, "c++-header"))
        compile(words, output);
    else
        link_token(output);
    return EXIT_SUCCESS;
}
