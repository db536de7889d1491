#include "compiler/narrow_words.h"

#include <ctype.h>
#include <string.h>

/* 32 bits hold any address that a user's kernel has: in L1, of a local or of a global. */
static const struct {
    const char *wide, *narrow;
} words[] = {
    {"size_t", "uint32_t"},
    {"ssize_t", "int32_t"},
    {"ptrdiff_t", "int32_t"},
    {"uintptr_t", "uint32_t"},
    {"intptr_t", "int32_t"},
    {"sizeof", "(unsigned)sizeof"},
    {"alignof", "(unsigned)alignof"},
    {"SIZE_MAX", "__UINT32_MAX__"},
    {"UINTPTR_MAX", "__UINT32_MAX__"},
    {"ULONG_MAX", "__UINT32_MAX__"},
    {"LONG_MAX", "__INT32_MAX__"},
    {"INTPTR_MAX", "__INT32_MAX__"},
    {"PTRDIFF_MAX", "__INT32_MAX__"},
    {"LONG_MIN", "INT32_MIN"},
    {"INTPTR_MIN", "INT32_MIN"},
    {"PTRDIFF_MIN", "INT32_MIN"},
    {"__builtin_clzl", "__builtin_clz"},
    {"__builtin_ctzl", "__builtin_ctz"},
    {"__builtin_clrsbl", "__builtin_clrsb"},
    {"__builtin_ffsl", "__builtin_ffs"},
    {"__builtin_parityl", "__builtin_parity"},
    {"__builtin_popcountl", "__builtin_popcount"},
};

struct writer {
    struct ttg_respelling *respelling;
    FILE *out;
    const char *unwritten;
};

static void replace(struct writer *writer, struct ttg_token token, const char *text)
{
    fwrite(writer->unwritten, 1, (size_t)(token.text - writer->unwritten), writer->out);
    fputs(text, writer->out);
    writer->unwritten = token.text + token.length;
}

static void narrow(struct writer *writer, struct ttg_token token, const char *text)
{
    replace(writer, token, text);
    writer->respelling->narrowed = true;
}

static bool is_specifier(struct ttg_token token)
{
    static const char *const specifiers[] = {"long",  "int",      "double", "unsigned", "signed",
                                             "const", "volatile", "static", "constexpr"};
    for (size_t i = 0; i < sizeof specifiers / sizeof *specifiers; i++)
        if (ttg_token_is(token, specifiers[i]))
            return true;
    return false;
}

/* Each of these three takes a construct by its first token, and returns its last. */
static struct ttg_token narrow_specifiers(struct writer *writer, struct ttg_token first)
{
    struct ttg_token last = first, the_long = first;
    size_t widths = 0, ints = 0;
    for (struct ttg_token token = first; is_specifier(token); token = ttg_next_written_token(token)) {
        last = token;
        if (ttg_token_is(token, "long"))
            the_long = token;
        widths += ttg_token_is(token, "long") || ttg_token_is(token, "double");
        ints += ttg_token_is(token, "int");
    }
    if (widths == 1 && ttg_token_is(the_long, "long"))
        narrow(writer, the_long, ints ? "    " : "int ");
    return last;
}

static struct ttg_token replace_header(struct writer *writer, struct ttg_token before)
{
    struct ttg_token name = ttg_next_written_token(before);
    if (ttg_token_is(name, "<"))
        name.length = (int)strcspn(name.text, ">\n") + (name.text[strcspn(name.text, ">\n")] == '>');
    if (name.length < 3 || !strchr("<\"", name.text[0]) || memchr(name.text, '\n', (size_t)name.length))
        return before;
    const char *path = writer->respelling->replace_header(writer->respelling->context, name);
    if (path) {
        replace(writer, name, "");
        fprintf(writer->out, "\"%s\"", path);
    }
    return name;
}

/* The host's library has size_t as its own parameter, and `std::array<T, N>` deduces no N of another type. */
static struct ttg_token skip_template_parameter(struct ttg_token before)
{
    struct ttg_token token = ttg_next_written_token(before);
    while (ttg_token_is(token, "std") || ttg_token_is(token, ":"))
        token = ttg_next_written_token(token);
    return ttg_token_is(token, "size_t") ? token : before;
}

/* Without its one L, a number takes the first type that holds it, as it does on the chip. */
static void narrow_number(struct writer *writer, struct ttg_token number)
{
    const bool hex = tolower((unsigned char)number.text[1]) == 'x';
    const char *suffix = number.text + strspn(number.text, hex ? "0123456789'xXabcdefABCDEF" : "0123456789'bB");
    const char *end = number.text + number.length, *letter = suffix + (tolower((unsigned char)*suffix) == 'u');
    if (letter < end && tolower((unsigned char)*letter) == 'l' &&
        (letter + 1 == end || (letter + 2 == end && tolower((unsigned char)letter[1]) == 'u')))
        narrow(writer, (struct ttg_token){letter, 1}, "");
}

static void narrow_word(struct writer *writer, struct ttg_token token)
{
    writer->respelling->unsafe |= ttg_token_is(token, "npos") || ttg_token_is(token, "dynamic_extent");
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (ttg_token_is(token, words[i].wide))
            narrow(writer, token, words[i].narrow);
}

/* How deep in the brackets of a template's parameters the text is after this token. */
static size_t template_depth(size_t depth, struct ttg_token before, struct ttg_token token)
{
    if (ttg_token_is(token, "<") && (depth > 0 || ttg_token_is(before, "template")))
        return depth + 1;
    if (ttg_token_is(token, ";") || ttg_token_is(token, "{"))
        return 0;
    return depth - (depth > 0 && ttg_token_is(token, ">"));
}

void ttg_narrow_words(struct ttg_respelling *respelling, const char *text, FILE *out)
{
    struct writer writer = {respelling, out, text};
    size_t depth = 0;
    for (struct ttg_token before = {text, 0}, token; (token = ttg_next_written_token(before)).length; before = token) {
        depth = template_depth(depth, before, token);
        if ((ttg_token_is(before, "#") && ttg_token_is(token, "include")) ||
            (ttg_token_is(before, "__has_include") && ttg_token_is(token, "(")))
            token = replace_header(&writer, token);
        else if (depth > 0 && (ttg_token_is(token, "<") || ttg_token_is(token, ",")))
            token = skip_template_parameter(token);
        else if (is_specifier(token))
            token = narrow_specifiers(&writer, token);
        else if (isdigit((unsigned char)token.text[0]))
            narrow_number(&writer, token);
        else
            narrow_word(&writer, token);
    }
    fputs(writer.unwritten, out);
}
