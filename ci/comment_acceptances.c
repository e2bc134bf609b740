#include "ci/comment_acceptances.h"

#include "base/accept_line.h"
#include "base/map.h"
#include "ci/access.h"

/* Anyone can comment, and must not be able to fill the report. */
enum { MOST_REFUSALS = 5 };

struct reader {
    struct api api;
    int pr;
    struct map authors;      /* each is asked about once */
    struct strings standing; /* by their place there: why they may not accept, or NULL */
    struct strings *refusals;
};

static const char *ask_why_not(struct reader *reader, const struct comment *comment)
{
    struct arena *arena = reader->api.arena;
    struct error err = { 0 };
    bool may_write;

    /* A bot can be made to repeat anyone's words. */
    if (comment->is_by_bot)
        return "it is by a bot";
    if (access_may_write(&reader->api, reader->pr, comment, &may_write, &err))
        return may_write ? NULL : "its author may not write to the repository";

    const char *why =
        arena_printf(arena, "could not confirm that its author may write to the repository: %s%s%s",
                     err.message, err.hint ? "; " : "", text_or(err.hint, ""));

    error_clear(&err);
    return why;
}

static const char *why_not(struct reader *reader, const struct comment *comment)
{
    size_t place = map_intern(reader->api.arena, &reader->authors, comment->author);

    if (place == reader->standing.count)
        strings_add(reader->api.arena, &reader->standing, ask_why_not(reader, comment));
    return reader->standing.items[place];
}

static void refuse(struct reader *reader, const struct comment *comment, const char *why)
{
    if (reader->refusals->count < MOST_REFUSALS)
        strings_note(reader->api.arena, reader->refusals, "an acceptance by %s does not count: %s",
                     comment->author, why);
}

/* An edited comment counts as it now reads, since only its author and other writers can edit it. */
static void read_comment(struct reader *reader, const struct comment *comment,
                         struct acceptances *out)
{
    struct arena *arena = reader->api.arena;
    struct strings lines = accept_lines_find(arena, comment->body);
    const char *why = !lines.count           ? NULL
                      : comment->is_internal ? "its note is internal, and the report is not"
                                             : why_not(reader, comment);

    if (why)
        refuse(reader, comment, why);
    for (size_t i = 0; !why && i < lines.count; i++) {
        struct acceptance acceptance = { .pr = reader->pr, .who = comment->author };
        struct error err = { 0 };

        if (accept_line_read(arena, lines.items[i], &acceptance, &err))
            *ARENA_PUSH(arena, out->items, out->count) = acceptance;
        else
            refuse(reader, comment, err.message);
        error_clear(&err);
    }
}

bool comment_acceptances_read(struct arena *arena, const struct environment *environment, int pr,
                              struct acceptances *out, struct strings *refusals, struct error *err)
{
    struct reader reader = { .api = api_open_for_lookup(arena, environment),
                             .pr = pr,
                             .refusals = refusals };
    struct comments comments;

    if (!comments_list(&reader.api, pr, &comments, err))
        return false;
    for (size_t i = 0; i < comments.count; i++)
        if (!comments.items[i].is_generated)
            read_comment(&reader, &comments.items[i], out);
    return true;
}

const char *comment_acceptances_advice(struct arena *arena, const struct environment *environment)
{
    const struct provenance *run = &environment->run;
    bool is_gitlab = environment->forge == FORGE_GITLAB;
    const char *again = is_gitlab ? "retry this job, or run a new pipeline"
                                  : "re-run this workflow's jobs, or push again";

    if (text_equal(run->event, "merge_group"))
        again = is_gitlab ? "add it to the merge train again" : "add it to the merge queue again";
    return arena_printf(
        arena,
        "anyone with write access can paste this into a new comment on the %s "
        "request, with their reason at the end. A comment starts no run, so then %s",
        is_gitlab ? "merge" : "pull", again);
}
