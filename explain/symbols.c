#include "explain/symbols.h"

#include <string.h>

#include "base/buf.h"

enum { RUST_HASH_DIGITS = 16 };

static void cut_at(char *name, const char *mark)
{
    char *found = strstr(name, mark);

    if (found && found != name)
        *found = '\0';
}

const char *symbol_stable(struct arena *arena, const char *function)
{
    static const char *const suffixes[] = {
        " [clone ", ".constprop.", ".isra.", ".part.", ".cold.", ".lto_priv.", ".llvm.", ".__uniq.",
    };
    char *name = arena_strdup(arena, function);

    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        cut_at(name, suffixes[i]);

    char *last_colon = strrchr(name, ':');
    char *lambda = strstr(name, "$$Lambda");

    if (text_ends_with(name, ".cold"))
        *strrchr(name, '.') = '\0';
    else if (last_colon && last_colon > name && text_starts_with(last_colon - 1, "::h") &&
             strspn(last_colon + 2, "0123456789abcdef") == RUST_HASH_DIGITS)
        last_colon[-1] = '\0';
    else if (lambda)
        lambda[strlen("$$Lambda")] = '\0';
    return name;
}

/* Just past the bracket that closes the "<" at the start, or NULL. */
static const char *after_brackets(const char *name)
{
    size_t open = 0;

    for (const char *at = name; *at; at++) {
        open += *at == '<';
        if (*at == '>' && at[-1] != '-' && --open == 0)
            return at + 1;
    }
    return NULL;
}

/* The part of "<Type as Trait>::method" that says whose code it is; "core" for a primitive. */
static const char *unwrap_method(struct arena *arena, const char *name, const char *method)
{
    const char *type = name + strspn(name, "<&*[(");
    const char *trait = strstr(name, " as ");

    type = text_or(text_after(type, "mut "), text_or(text_after(type, "dyn "), type));

    size_t length = strcspn(type, "<> ,;])");

    if (!memchr(type, ':', length) && trait) {
        type = trait + strlen(" as ");
        length = strcspn(type, "<> ");
    }
    if (!memchr(type, ':', length))
        return arena_printf(arena, "core%s", method);
    return arena_printf(arena, "%.*s%s", (int)length, type, method);
}

const char *symbol_bare(struct arena *arena, const char *function)
{
    struct buf name = { 0 };
    size_t nesting = 0;

    function = symbol_stable(arena, function);
    if (function[0] == '<' && text_after(after_brackets(function), "::"))
        function = unwrap_method(arena, function, after_brackets(function));

    const char *last_colon = strrchr(function, ':');

    for (const char *at = function; *at; at++) {
        /* Go's "pkg.(*Type).Method" and C++'s "(anonymous namespace)" are no parameter lists. */
        bool is_parameters = *at == '(' && at > function && !strchr(".: ", at[-1]);

        if (nesting == 0 && (is_parameters || text_starts_with(at, "::operator")))
            break;
        if (*at == '<' || *at == '[')
            nesting++;
        else if (nesting)
            nesting -= *at == '>' || *at == ']';
        else if (*at == ' ' && last_colon && at < last_colon)
            buf_set_length(&name, 0);
        else
            buf_add_char(&name, *at);
    }
    if (text_ends_with(buf_text(&name), "::"))
        buf_set_length(&name, name.length - strlen("::"));
    return text_or(buf_finish(&name, arena), function);
}

bool symbol_is_unresolved(const char *function)
{
    return (function[0] == '[' && text_ends_with(function, "]")) ||
           text_starts_with(function, "0x") || text_equal(function, "??") ||
           text_equal(function, "<unknown>");
}

static const char *next_word(const char *word)
{
    word += strcspn(word, " ");
    return word + (*word == ' ');
}

bool words_include(const char *list, const char *word, size_t length)
{
    for (; length && *list; list = next_word(list))
        if (*list == *word && strcspn(list, " ") == length && memcmp(list, word, length) == 0)
            return true;
    return false;
}

bool words_include_prefix_of(const char *list, const char *text)
{
    for (; *list; list = next_word(list))
        if (*list == *text && strncmp(list, text, strcspn(list, " ")) == 0)
            return true;
    return false;
}

bool words_include_part_of(const char *list, const char *text)
{
    for (; *list; list = next_word(list))
        for (const char *at = strchr(text, *list); at; at = strchr(at + 1, *list))
            if (strncmp(list, at, strcspn(list, " ")) == 0)
                return true;
    return false;
}
