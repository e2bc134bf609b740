#include "measure/bisect/lines.h"

#include "base/map.h"
#include "measure/repository.h"

bool line_between(struct arena *arena, const char *top, const char *from, const char *to,
                  struct strings *out, struct error *err)
{
    struct strings backwards = { 0 };
    struct map descendants = { 0 };
    struct bytes printed;

    if (!repository_run(arena, top, NULL,
                        ARGUMENTS("rev-list", "--parents", "--ancestry-path",
                                  arena_printf(arena, "%s..%s", from, to), "--"),
                        &printed, err))
        return false;

    struct strings entries = text_split(arena, text_trim(arena, printed.data), '\n');
    struct strings *families = ARENA_ARRAY(arena, struct strings, entries.count);

    /* Each is a commit and then its parents. */
    for (size_t i = 0; i < entries.count; i++) {
        families[i] = text_split(arena, entries.items[i], ' ');
        map_put(arena, &descendants, families[i].items[0], i);
    }
    for (size_t at; map_get(&descendants, to, &at);) {
        const struct strings *family = &families[at];
        size_t parent = 1;

        strings_add(arena, &backwards, to);
        while (parent + 1 < family->count && !text_equal(family->items[parent], from) &&
               !map_get(&descendants, family->items[parent], NULL))
            parent++;
        to = family->items[parent];
    }
    *out = (struct strings){ 0 };
    strings_add(arena, out, from);
    while (backwards.count)
        strings_add(arena, out, backwards.items[--backwards.count]);
    return true;
}

bool lines_merged(struct arena *arena, const char *top, const char *onto, const char *commit,
                  struct commit_lines *out, struct error *err)
{
    struct bytes printed;

    *out = (struct commit_lines){ 0 };
    if (!repository_run(arena, top, NULL, ARGUMENTS("rev-list", "--parents", "-1", commit, "--"),
                        &printed, err))
        return false;

    struct strings family = text_split(arena, text_trim(arena, printed.data), ' ');

    for (size_t i = 1; i < family.count; i++) {
        const char *tip = family.items[i];
        const char *fork = repository_answer(arena, top, ARGUMENTS("merge-base", onto, tip));

        if (fork && !text_equal(fork, tip) &&
            !line_between(arena, top, fork, tip, ARENA_PUSH(arena, out->items, out->count), err))
            return false;
    }
    return true;
}

static bool describe(struct arena *arena, const char *top, const char *sha,
                     struct authored_commit *out, struct error *err)
{
    struct strings fields;

    if (!repository_list(arena, top,
                         ARGUMENTS("log", "-1", "-z", "--no-show-signature", "--encoding=UTF-8",
                                   "--format=%s%x00%aN", sha, "--"),
                         &fields, err))
        return false;
    *out = (struct authored_commit){ sha, fields.items[0], fields.items[1] };
    return true;
}

bool bisection_name_candidates(struct arena *arena, const char *top, struct bisection *bisection,
                               struct error *err)
{
    for (size_t i = 0; i < bisection->stretch_count; i++) {
        const struct strings *commits = &bisection->stretches[i].commits;

        for (size_t k = 0; k < commits->count; k++)
            if (!describe(arena, top, commits->items[k],
                          ARENA_PUSH(arena, bisection->candidates, bisection->candidate_count),
                          err))
                return false;
    }
    return true;
}
