#include "gate/judge/layout.h"

#include <stdlib.h>
#include <string.h>

/* A job is an attempt and a run id, less the "-rN" that tells its repeats apart. */
static const char *job_of(struct arena *arena, const struct provenance *run)
{
    const char *id = text_or(run->run_id, "");
    const char *mark = strrchr(id, '-');
    bool is_repeat =
        mark && mark[1] == 'r' && mark[2] && mark[2 + strspn(mark + 2, "0123456789")] == '\0';

    return arena_printf(arena, "%d %.*s", run->run_attempt,
                        (int)(is_repeat ? (size_t)(mark - id) : strlen(id)), id);
}

struct upload {
    size_t commit;
    size_t job;
    size_t index;
};

static int by_commit_and_job(const void *left, const void *right)
{
    const struct upload *a = left;
    const struct upload *b = right;

    if (a->commit != b->commit)
        return a->commit < b->commit ? -1 : 1;
    if (a->job != b->job)
        return a->job < b->job ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static struct upload *sort_uploads(struct arena *arena, struct layout *layout)
{
    const struct suite *suite = layout->suite;
    struct upload *uploads = ARENA_ARRAY(arena, struct upload, suite->past_count);

    for (size_t i = 0; i < suite->past_count; i++) {
        const char *sha = suite->past_runs[i]->sha;
        size_t job = map_intern(arena, &layout->job_indexes, job_of(arena, suite->past_runs[i]));
        bool is_same_commit = i > 0 && text_equal(sha, suite->past_runs[i - 1]->sha) &&
                              (sha || job == uploads[i - 1].job);

        layout->commit_count += !is_same_commit;
        uploads[i] = (struct upload){ layout->commit_count - 1, job, i };
    }
    qsort(uploads, suite->past_count, sizeof *uploads, by_commit_and_job);
    return uploads;
}

struct layout layout_of(struct arena *arena, const struct suite *suite)
{
    size_t count = suite->past_count;
    struct layout layout = { .suite = suite,
                             .uploads = ARENA_ARRAY(arena, size_t, count),
                             .run_starts = ARENA_ARRAY(arena, size_t, count + 1),
                             .commit_starts = ARENA_ARRAY(arena, size_t, count + 1),
                             .jobs = ARENA_ARRAY(arena, size_t, count) };
    const struct upload *uploads = sort_uploads(arena, &layout);

    for (size_t i = 0; i < count; i++) {
        const struct upload *upload = &uploads[i];

        if (i == 0 || upload->commit != upload[-1].commit || upload->job != upload[-1].job)
            layout.jobs[layout.run_count++] = upload->job;
        layout.uploads[i] = upload->index;
        layout.run_starts[layout.run_count] = i + 1;
        layout.commit_starts[upload->commit + 1] = layout.run_count;
    }
    layout.has_backfill = layout.job_indexes.count < layout.run_count;
    return layout;
}

bool layout_is_one_job_with(const struct layout *layout, const struct provenance *run)
{
    struct arena scratch = { 0 };
    size_t job;
    bool is_one = layout->job_indexes.count == 1 &&
                  map_get(&layout->job_indexes, job_of(&scratch, run), &job);

    arena_release(&scratch);
    return is_one;
}

size_t layout_values(const struct layout *layout, const struct suite_series *series, size_t run,
                     double *values, const struct row **row)
{
    size_t count = 0;

    *row = NULL;
    for (size_t i = layout->run_starts[run]; i < layout->run_starts[run + 1]; i++) {
        if (series->past[layout->uploads[i]]) {
            *row = series->past[layout->uploads[i]];
            values[count++] = (*row)->value;
        }
    }
    return count;
}
