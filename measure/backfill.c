#include "measure/backfill.h"

#include <inttypes.h>

#include "base/json_writer.h"
#include "base/map.h"

#define SUITE_KEY "backfill_suite"

/* Newest first. */
static bool list_commits(struct arena *arena, const char *top, const char *const *arguments,
                         struct strings *out, struct error *err)
{
    struct bytes printed;

    if (!repository_run(arena, top, NULL, arguments, &printed, err)) {
        err->kind = ERROR_USAGE;
        return error_wrap(err, "cannot list the commits");
    }
    *out = text_split(arena, printed.data, '\n');
    out->count--;
    return true;
}

bool backfill_list(struct arena *arena, const char *top, const char *range, bool tagged_only,
                   size_t limit, struct strings *out, struct error *err)
{
    struct strings walked;
    struct strings tagged = { 0 };
    struct strings chosen = { 0 };
    struct map tags = { 0 };

    if (tagged_only &&
        !list_commits(arena, top, ARGUMENTS("rev-list", "--no-walk", "--tags", "--"), &tagged, err))
        return false;
    if (!list_commits(arena, top,
                      range ? ARGUMENTS("rev-list", tagged_only ? "--date-order" : "--first-parent",
                                        "--end-of-options", range, "--")
                            : ARGUMENTS("rev-list", "--date-order", "--tags", "--"),
                      &walked, err))
        return false;
    for (size_t i = 0; i < tagged.count; i++)
        map_put(arena, &tags, tagged.items[i], i);
    for (size_t i = 0; i < walked.count && chosen.count < limit; i++)
        if (!tagged_only || map_get(&tags, walked.items[i], NULL))
            strings_add(arena, &chosen, walked.items[i]);
    *out = (struct strings){ 0 };
    while (chosen.count)
        strings_add(arena, out, chosen.items[--chosen.count]);
    return out->count || error_set(err, ERROR_USAGE, "there is no %scommit in %s",
                                   tagged_only ? "tagged " : "", text_or(range, "this repository"));
}

struct provenance backfill_run(struct arena *arena, const struct provenance *job, size_t number,
                               const struct commit *commit, const char *branch)
{
    /* The zeros keep commits of one second in order, where runs are sorted by their ids. */
    return (struct provenance){
        .run_id = arena_printf(arena, "backfill-%" PRId64 "-r%05zu", job->run_at, number),
        .run_attempt = 1,
        .repo = job->repo,
        .workflow = job->workflow,
        .event = "backfill",
        .branch = branch,
        .sha = commit->sha,
        .run_url = job->run_url,
        .run_at = commit->committed_at,
        .variant = job->variant,
    };
}

void backfill_mark(struct arena *arena, struct row *row, const char *suite)
{
    struct buf meta = { 0 };
    struct json_writer json = { .out = &meta };

    json_open_object(&json, NULL);
    JSON_EACH (member, row_meta(arena, row))
        json_put_item(&json, member->string, member);
    json_put_string(&json, SUITE_KEY, text_or(suite, ""));
    json_close_object(&json);
    row->meta = buf_finish(&meta, arena);
}

static bool is_same_machine(const struct row *row, const struct row *here)
{
    const char *runner = here->host->runner_label;

    return text_equal(row->run->variant, here->run->variant) &&
           (text_equal(row->host->label, here->host->label) ||
            (runner && text_equal(row->host->runner_label, runner)));
}

struct rows backfill_rows_held(struct arena *arena, const struct rows *stored, const char *suite,
                               const struct row *here)
{
    struct rows held = { 0 };

    for (size_t i = 0; i < stored->count; i++) {
        const struct row *row = &stored->items[i];
        const char *of_row = json_string(row_meta(arena, row), SUITE_KEY);

        if (provenance_is_baseline(row->run) && is_same_machine(row, here) &&
            (!of_row || text_equal(of_row, text_or(suite, ""))))
            rows_add(arena, &held, row);
    }
    return held;
}
