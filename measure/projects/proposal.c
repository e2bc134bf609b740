#include "measure/projects/proposal.h"

#include <string.h>

#include "base/buf.h"

static void (*const kinds[])(struct arena *arena, struct proposals *out) = {
    propose_cargo, propose_go, propose_cmake, propose_dotnet, propose_pytest, propose_npm,
};

struct proposals proposals_find(struct arena *arena)
{
    struct proposals all = { 0 };
    struct proposals ready = { 0 };

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        kinds[i](arena, &all);
    for (size_t i = 0; i < all.count; i++)
        if (!all.items[i].lacking)
            *ARENA_PUSH(arena, ready.items, ready.count) = all.items[i];
    return ready.count ? ready : (struct proposals){ all.items, all.count > 0 };
}

static void add_key(struct buf *text, const char *key, const char *value)
{
    if (!text_is_empty(value))
        buf_printf(text, "%s = %s\n", key, value);
}

/* The list has no quoting, so a character that would part or end it is matched by a wildcard. */
static const char *pattern_list(struct arena *arena, const struct strings *paths)
{
    struct strings patterns = { 0 };

    for (size_t i = 0; i < paths->count; i++) {
        char *pattern = arena_strdup(arena, paths->items[i]);

        for (char *at = pattern; (at = strpbrk(at, " \t,;\"\\!"));)
            *at = '?';
        strings_note(arena, &patterns, "%s", pattern);
    }
    return strings_join(arena, &patterns, " ");
}

const char *proposals_text(struct arena *arena, const struct proposals *proposals)
{
    struct buf text = { 0 };

    for (size_t i = 0; i < proposals->count; i++) {
        const struct proposal *proposal = &proposals->items[i];

        buf_printf(&text,
                   "%s# %s. The commands run in fresh checkouts of the base and the head.\n"
                   "[suite %s]\n",
                   i ? "\n" : "", proposal->description, proposal->name);
        add_key(&text, "build", proposal->recipe.build);
        add_key(&text, "run", proposal->recipe.run);
        add_key(&text, "only", proposal->recipe.only);
        add_key(&text, "output", proposal->recipe.output);
        if (proposal->benchmark_files.count)
            buf_add(&text, "# Both sides get the head's copy of these, so the code under test must "
                           "not be in them.\n");
        add_key(&text, "benchmark_files", pattern_list(arena, &proposal->benchmark_files));
    }
    return buf_finish(&text, arena);
}
