/* The steps of the verdict, in order. docs/verdict.md tells the method; judge/ holds each step. */
#include "gate/judge.h"

#include <math.h>

#include "gate/judge/finding.h"
#include "stats/descriptive.h"

/* For each run under test, one piece of evidence for each series. */
struct testimony {
    struct evidence **slower;
    struct evidence **faster;
};

static struct subject *subjects_of(struct arena *arena, const struct tracks *tracks,
                                   const struct histories *histories)
{
    struct subject *subjects = ARENA_ARRAY(arena, struct subject, tracks->count);

    for (size_t i = 0; i < tracks->count; i++) {
        subjects[i].track = &tracks->items[i];
        subjects[i].history = &histories->items[i];
        if (tracks->items[i].commits > 0)
            subjects[i].prior = prior_of(tracks->suite, &tracks->items[i], &histories->items[i]);
    }
    return subjects;
}

static struct testimony hear_runs(struct arena *arena, const struct hearing *hearing)
{
    size_t runs = hearing->tracks->suite->head_count;
    struct testimony testimony = { ARENA_ARRAY(arena, struct evidence *, runs),
                                   ARENA_ARRAY(arena, struct evidence *, runs) };

    for (size_t run = 0; run < runs; run++) {
        const struct forecast *forecasts =
            forecast_run(arena, hearing->tracks, hearing->histories, run);

        testimony.slower[run] = evidence_of_run(arena, hearing, forecasts, run, SLOWER);
        testimony.faster[run] = evidence_of_run(arena, hearing, forecasts, run, FASTER);
    }
    return testimony;
}

static struct ruling rule_on_series(const struct hearing *hearing, struct evidence **by_run,
                                    size_t index, enum direction direction, struct evidence *work)
{
    const struct subject *subject = &hearing->subjects[index];
    size_t count = 0;

    for (size_t run = 0; run < hearing->tracks->suite->head_count; run++)
        if (subject->track->series->head[run])
            work[count++] = by_run[run][index];
    return rule_on(work, count, &subject->prior, direction);
}

struct finding *judge_suite(struct arena *arena, const struct suite *suite)
{
    struct arena scratch = { 0 };
    struct finding *findings = ARENA_ARRAY(arena, struct finding, suite->count);
    struct tracks tracks = tracks_read(&scratch, suite);
    struct histories histories = histories_learn(&scratch, &tracks);
    struct hearing hearing = { &tracks, &histories, subjects_of(&scratch, &tracks, &histories),
                               bars_of(&tracks, &histories) };
    struct testimony testimony = hear_runs(&scratch, &hearing);
    struct evidence *runs = ARENA_ARRAY(&scratch, struct evidence, suite->head_count);
    double *values = ARENA_ARRAY(&scratch, double, suite->head_count);

    for (size_t i = 0; i < suite->count; i++) {
        const struct track *track = &tracks.items[i];
        size_t count = copy_known(track->head_values, suite->head_count, values);

        stats_sort(values, count);
        double head = stats_median(values, count);

        if (track->commits == 0) {
            findings[i] = finding_of_new(track, head);
            continue;
        }
        struct ruling slower = rule_on_series(&hearing, testimony.slower, i, SLOWER, runs);
        struct ruling faster = rule_on_series(&hearing, testimony.faster, i, FASTER, runs);

        /* Of two middle runs, a stray that has been cleared must not make the value a doubling. */
        if (slower.ground == GROUND_CLEARED &&
            track_is_worse_by(track, head, histories.items[i].level, DOUBLING))
            head = values[track->sign > 0 ? (count - 1) / 2 : count / 2];
        findings[i] = finding_of(arena, &hearing.subjects[i], head, &slower, &faster);
    }
    arena_release(&scratch);
    return findings;
}
