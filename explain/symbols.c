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
        " [clone ",   ".constprop.", ".isra.",   ".part.",  ".cold.",
        ".lto_priv.", ".llvm.",      ".__uniq.", "__anon_",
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

/* The dot after Zig's type arguments, as in "List(u8).append"; NULL for a list of parameters. */
static const char *after_type_arguments(const char *bracket)
{
    size_t open = 0;

    for (const char *at = bracket; *at; at++) {
        open += *at == '(';
        if (*at == ')' && --open == 0)
            return at[1] == '.' ? at + 1 : NULL;
    }
    return NULL;
}

const char *symbol_bare(struct arena *arena, const char *function)
{
    struct buf name = { 0 };
    size_t nesting = 0;

    function = symbol_stable(arena, function);
    if (function[0] == '<' && text_after(after_brackets(function), "::"))
        function = unwrap_method(arena, function, after_brackets(function));
    for (const char *at = function; *at; at++) {
        /* Go's "pkg.(*Type).Method", Java's "Type.<init>" and "(anonymous namespace)" are names. */
        bool opens_name = at == function || strchr(".: ", at[-1]);

        if (nesting == 0 && *at == '(' && !opens_name && !(at = after_type_arguments(at)))
            break;
        if (nesting == 0 && text_starts_with(at, "::operator")) {
            size_t length = strlen("::operator");

            buf_add_bytes(&name, at, length + (at[length] ? 1 + strcspn(at + length + 1, "(") : 0));
            break;
        }
        if ((*at == '<' && (at == function || at[-1] != '.')) || *at == '[')
            nesting++;
        else if (nesting)
            nesting -= *at == '>' || *at == ']';
        else if (*at == ' ' && strstr(at, "::") && !text_starts_with(at, " namespace)"))
            buf_set_length(&name, 0);
        else if (*at != ':' || !text_ends_with(buf_text(&name), "::"))
            buf_add_char(&name, *at);
    }
    if (text_ends_with(buf_text(&name), "::"))
        buf_set_length(&name, name.length - strlen("::"));
    return text_or(buf_finish(&name, arena), function);
}

bool symbol_is_special_member(struct arena *scratch, const char *function)
{
    char *type = arena_strdup(scratch, symbol_bare(scratch, function));
    char *last_colon = strrchr(type, ':');

    if (!last_colon || last_colon == type)
        return type[0] == '~' || text_equal(type, "operator=");

    const char *member = last_colon + 1;

    last_colon[-1] = '\0';
    return member[0] == '~' || text_equal(member, "operator=") ||
           text_equal(member, strrchr(type, ':') ? strrchr(type, ':') + 1 : type);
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
