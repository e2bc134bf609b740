#include "gate/next_step.h"

static const struct result *worst_counting(const struct verdict *verdict, enum status status)
{
    for (size_t i = 0; i < verdict->count; i++)
        if (verdict->results[i].finding.status == status && !verdict->results[i].warn_only)
            return &verdict->results[i];
    return NULL;
}

static const char *after_fail(const struct verdict *verdict, bool is_stored)
{
    const struct result *regressed = worst_counting(verdict, STATUS_REGRESSED);

    if (verdict_counting(verdict, STATUS_FAILED))
        return "mend the benchmark that failed, and run it again";
    if (!regressed)
        return "restore the missing benchmark, or give its new name an [alias]";
    if (text_equal(regressed->finding.method, "budget"))
        return "get back within the budget, or change it in benchgate.ini";
    if (!is_stored)
        return "mend the slowdown or, if it is intended, allow it with a [rule]";
    return "mend the slowdown or, if it is intended, run \"benchgate accept --reason TEXT\"; "
           "if the runner was at fault, clean re-runs outvote it";
}

/* A suspect, if only another run of the commit before can settle each of them; else NULL. */
static const struct result *awaiting_parent(const struct verdict *verdict)
{
    for (size_t i = 0; i < verdict->count; i++) {
        const struct result *result = &verdict->results[i];

        if (result->finding.status == STATUS_SUSPECT && !result->warn_only &&
            !result->finding.awaits_parent)
            return NULL;
    }
    return worst_counting(verdict, STATUS_SUSPECT);
}

/* That commit is the newest that measured the series, and may be older than the base. */
static const char *parent_of(const struct result *result)
{
    return result->past.items[result->past.count - 1]->run->sha;
}

static const char *measure_parent(struct arena *arena, const struct result *result, bool is_stored)
{
    const char *sha = parent_of(result);

    if (!is_stored || !sha)
        return "measure the base's newest commit again and add that run to the base";
    return arena_printf(
        arena, "measure commit %.10s of the base branch again (re-run its job) and gate again",
        sha);
}

static const char *after_inconclusive(struct arena *arena, const struct verdict *verdict,
                                      bool is_stored)
{
    const struct result *awaiting = awaiting_parent(verdict);

    if (verdict_counting(verdict, STATUS_SUSPECT) == 0)
        return "run what is absent and judge again, or set allow_partial = true under [gate]";
    if (awaiting)
        return arena_printf(arena,
                            "%s: more runs of the head cannot show whether that commit strayed",
                            measure_parent(arena, awaiting, is_stored));
    if (!is_stored)
        return "measure the head again and compare with both runs (a folder of them, with --runs): "
               "that confirms or clears each suspect";
    return "measure this commit again (re-run the job, or ingest another run with --repeat) "
           "and gate again: that confirms or clears each suspect";
}

const char *next_step_for(struct arena *arena, const struct verdict *verdict, bool is_stored)
{
    if (verdict->outcome == OUTCOME_FAIL)
        return after_fail(verdict, is_stored);
    if (verdict->outcome == OUTCOME_INCONCLUSIVE)
        return after_inconclusive(arena, verdict, is_stored);
    if (verdict->outcome == OUTCOME_PASS)
        return NULL;
    if (verdict->count == 0)
        return "no metric is gated: give one a direction, with its unit, --better or a [rule], and "
               "check that the policy does not ignore them all";
    return is_stored
               ? "ingest the same benchmarks on the base branch, with no tracked file edited, "
                 "on the same kind of host"
               : "measure the base with the same benchmarks on the same kind of host";
}

const char *next_step_in_brief(struct arena *arena, const struct verdict *verdict)
{
    if (verdict->outcome != OUTCOME_INCONCLUSIVE)
        return "";
    if (verdict->absent_jobs.count)
        return "run the absent job to settle: ";

    const struct result *awaiting = awaiting_parent(verdict);
    const char *parent = awaiting ? parent_of(awaiting) : NULL;

    return parent ? arena_printf(arena, "re-run base commit %.10s to settle: ", parent)
                  : "re-run to settle: ";
}
