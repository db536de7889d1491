#include "compiler/aliases.h"

#include <string.h>

#include "compiler/tokens.h"

enum { MAX_PARAMETERS = 32 };

struct parameter {
    struct ttg_token type, name;
    bool has_member_read;
};

struct alias {
    struct parameter parameters[MAX_PARAMETERS];
    size_t count;
    struct ttg_token equals, end; /* around the type that it stands for */
};

static bool is_name(struct ttg_token token) { return ttg_identifier_length(token.text) > 0; }

static bool is_one_of(struct ttg_token token, const char *letters)
{
    return token.length == 1 && strchr(letters, *token.text);
}

/* Notes the parameters that are written as two words. Returns the token after the list's closing bracket. */
static struct ttg_token read_parameters(struct alias *alias, struct ttg_token token)
{
    int depth = 0;
    do {
        depth += ttg_token_is(token, "<") - ttg_token_is(token, ">");
        struct ttg_token type = ttg_next_token(token), name = ttg_next_token(type);
        if (depth == 1 && is_one_of(token, "<,") && is_name(type) && is_name(name) &&
            is_one_of(ttg_next_token(name), ",=>") && alias->count < MAX_PARAMETERS)
            alias->parameters[alias->count++] = (struct parameter){type, name, false};
        token = type;
    } while (depth > 0 && token.length && !ttg_token_is(token, ";"));
    return token;
}

static struct parameter *parameter_at(struct alias *alias, struct ttg_token token)
{
    for (struct parameter *one = alias->parameters; one < alias->parameters + alias->count; one++)
        if (one->name.length == token.length && memcmp(one->name.text, token.text, (size_t)token.length) == 0)
            return one;
    return NULL;
}

static bool read_alias(struct alias *alias, struct ttg_token template_word)
{
    alias->count = 0;
    struct ttg_token token = read_parameters(alias, ttg_next_token(template_word));
    alias->equals = ttg_next_token(ttg_next_token(token));
    if (!ttg_token_is(token, "using") || !ttg_token_is(alias->equals, "="))
        return false;
    for (token = alias->equals; token.length && !ttg_token_is(token, ";"); token = ttg_next_token(token)) {
        struct parameter *parameter = parameter_at(alias, token);
        struct ttg_token next = ttg_next_token(token);
        if (parameter && ttg_token_is(next, ".") && is_name(ttg_next_token(next)))
            parameter->has_member_read = true;
    }
    alias->end = token;
    return true;
}

/* Copies the text from `rest` up to the token, and returns what follows the token. */
static const char *copy_up_to(FILE *file, const char *rest, struct ttg_token token)
{
    fwrite(rest, 1, (size_t)(token.text - rest), file);
    return token.text + token.length;
}

static const char *write_alias(FILE *file, const char *rest, struct alias *alias)
{
    for (size_t i = 0; i < alias->count; i++) {
        if (alias->parameters[i].has_member_read) {
            rest = copy_up_to(file, rest, alias->parameters[i].type);
            fputs("auto", file);
        }
    }
    for (struct ttg_token last = alias->equals, token; last.text < alias->end.text; last = token) {
        token = ttg_next_token(last);
        const struct parameter *used = is_one_of(last, ".:") ? NULL : parameter_at(alias, token);
        if (used && used->has_member_read) {
            rest = copy_up_to(file, rest, token);
            fprintf(file, "static_cast<%.*s>(%.*s)", used->type.length, used->type.text, token.length, token.text);
        }
    }
    return rest;
}

void ttg_rewrite_aliases(FILE *file, const char *text)
{
    const char *rest = text;
    struct alias alias;
    for (struct ttg_token token = ttg_next_token((struct ttg_token){text, 0}); token.length;
         token = ttg_next_token(token)) {
        if (ttg_token_is(token, "template") && read_alias(&alias, token)) {
            rest = write_alias(file, rest, &alias);
            token = alias.end;
        }
    }
    fputs(rest, file);
}
