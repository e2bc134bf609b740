#include "gate/next_step.h"

#define ACCEPT "run \"benchgate accept --reason TEXT\""

/* A pull request cannot relax the rules that judge it. */
static const char *where_rules_are(const struct gate_input *input)
{
    return input->policy->is_of_base ? " on the base branch" : "";
}

static const char *for_uncompared(struct arena *arena, const struct gate_input *input,
                                  const struct verdict *verdict)
{
    const char *restore =
        verdict->absent_jobs.count && !verdict->aliases
            ? "run what is absent and judge again"
            : "measure what is missing as the base did (same name, unit and host) and judge again";
    const char *allow =
        input->is_stored || input->reads_comments
            ? "if a removal or a change of host is intended, " ACCEPT
            : arena_printf(arena,
                           "if a removal is intended, give it a [rule] with action = ignore%s",
                           where_rules_are(input));

    if (!input->is_stored && input->reads_comments)
        allow = "if a removal or a change of host is intended, accept it in a comment";
    if (verdict->aliases)
        return arena_printf(arena,
                            "if it was renamed, add the [alias] to benchgate.ini; else %s; %s",
                            restore, allow);
    return arena_printf(arena, "%s, or give a new name an [alias]; %s", restore, allow);
}

static const char *after_fail(struct arena *arena, const struct gate_input *input,
                              const struct verdict *verdict)
{
    const struct result *regressed = verdict_worst(verdict, STATUS_REGRESSED);

    if (verdict_counting(verdict, STATUS_FAILED))
        return "mend the benchmark that failed, and run it again";
    if (!regressed)
        return for_uncompared(arena, input, verdict);
    if (text_equal(regressed->finding.method, "budget"))
        return arena_printf(arena, "get back within the budget, or change it in benchgate.ini%s",
                            where_rules_are(input));
    if (!input->is_stored && input->reads_comments)
        return "mend the slowdown or, if it is intended, accept it in a comment";
    if (!input->is_stored)
        return arena_printf(arena,
                            "mend the slowdown or, if it is intended, allow it with a [rule]%s",
                            where_rules_are(input));
    return "mend the slowdown or, if it is intended, " ACCEPT "; "
           "if the runner was at fault, clean re-runs outvote it";
}

static const char *for_suspects(bool is_stored)
{
    if (!is_stored)
        return "measure the head again and compare with both runs (a folder of them, with --runs): "
               "that confirms or clears each suspect";
    return "measure this commit again (re-run the job, or ingest another run with --repeat) "
           "and gate again: that confirms or clears each suspect";
}

static const char *after_inconclusive(struct arena *arena, const struct gate_input *input,
                                      const struct verdict *verdict)
{
    if (!verdict_counting(verdict, STATUS_SUSPECT))
        return for_uncompared(arena, input, verdict);
    if (!verdict_counting(verdict, STATUS_MISSING))
        return for_suspects(input->is_stored);
    return arena_printf(arena, "%s. Besides, %s", for_suspects(input->is_stored),
                        for_uncompared(arena, input, verdict));
}

static const char *without_baseline(const struct gate_input *input, const struct verdict *verdict)
{
    if (verdict->count == 0)
        return "no metric is gated: give one a direction, with its unit, --better or a [rule], and "
               "check that the policy does not ignore them all";
    return input->is_stored
               ? "ingest the same benchmarks on the base branch, with no tracked file edited, "
                 "on the same kind of host"
               : "measure the base with the same benchmarks on the same kind of host";
}

const char *next_step_for(struct arena *arena, const struct gate_input *input,
                          const struct verdict *verdict)
{
    if (verdict->outcome == OUTCOME_PASS)
        return NULL;
    if (verdict->outcome == OUTCOME_NO_BASELINE)
        return without_baseline(input, verdict);

    const char *step = verdict->outcome == OUTCOME_FAIL ? after_fail(arena, input, verdict)
                                                        : after_inconclusive(arena, input, verdict);

    if (!verdict_may_blame_base(verdict))
        return step;
    return arena_printf(arena,
                        "the base, %.10s, was not measured: measure it and gate again to see "
                        "whether this change is the cause; if it is, %s",
                        verdict->base.sha, step);
}

const char *next_step_in_brief(const struct verdict *verdict)
{
    if (verdict->outcome != OUTCOME_INCONCLUSIVE)
        return "";
    if (verdict->aliases)
        return "add an alias or accept to settle: ";
    if (verdict->absent_jobs.count)
        return "run the absent job to settle: ";
    if (verdict_counting(verdict, STATUS_MISSING))
        return "measure or accept to settle: ";
    return verdict_counting(verdict, STATUS_SUSPECT) ? "re-run to settle: " : "";
}
