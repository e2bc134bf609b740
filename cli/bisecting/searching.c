#include "cli/bisecting/bisecting.h"

#include "base/scratch.h"
#include "ci/git.h"
#include "cli/console.h"
#include "cli/profiling.h"
#include "measure/bisect/cache.h"
#include "measure/bisect/lines.h"
#include "report/bisection.h"

struct searching {
    struct commit_rounds rounds;
    struct journal journal;
};

static bool compare(void *data, const struct question *question, struct worsening *out,
                    struct broken_commit *broken, struct error *err)
{
    struct commit_rounds *rounds = &((struct searching *)data)->rounds;
    struct verdict verdict;
    const char *sha;

    if (commit_rounds_compare(rounds, question, &verdict, &sha, err)) {
        *out = worsening_of(focus_worst(&verdict));
        console_step("%.10s against %.10s: %s", question->head, question->base,
                     worsening_text(rounds->arena, &rounds->series.items[0], out));
        return true;
    }
    if (err->kind != ERROR_INPUT)
        return false;
    *broken = (struct broken_commit){ sha, arena_strdup(rounds->arena, err->message) };
    console_step("stepping around %.10s: %s", sha, broken->reason);
    error_clear(err);
    return true;
}

static bool find_branches(void *data, const char *onto, const char *commit,
                          struct commit_lines *out, struct error *err)
{
    const struct commit_rounds *rounds = &((struct searching *)data)->rounds;

    return lines_merged(rounds->arena, rounds->builder.workshop->top, onto, commit, out, err);
}

static bool save(void *data, struct error *err)
{
    return journal_write(&((struct searching *)data)->journal, err);
}

static bool find_ends(struct arena *arena, const char *top, const struct bisect_request *request,
                      struct bisection *result, struct error *err)
{
    if (!past_commit_resolve(arena, top, request->good, &result->good, err) ||
        !past_commit_resolve(arena, top, request->bad, &result->bad, err))
        return false;

    const char *fork = git_merge_base(arena, result->good, result->bad);

    if (text_equal(result->good, result->bad))
        return error_set(err, ERROR_USAGE, "\"%s\" and \"%s\" are the same commit", request->good,
                         request->bad);
    if (!fork)
        return error_set(err, ERROR_USAGE, "\"%s\" and \"%s\" have no history in common",
                         request->good, request->bad);
    if (text_equal(fork, result->bad)) {
        error_record(err, ERROR_USAGE, "\"%s\" is newer than \"%s\"", request->good, request->bad);
        return error_hint(err, "name the good commit first, and then the later, slower one");
    }
    if (!text_equal(fork, result->good))
        strings_note(arena, &result->notes,
                     "%s is on another branch, so the search starts where that left, at %.10s",
                     request->good, fork);
    result->good = fork;
    return true;
}

static const char *search_name(struct context *context, const struct bisect_request *request,
                               const struct past_suites *past, const struct bisection *ends)
{
    struct arena *arena = context->arena;
    const struct selector *selector = &request->selector;
    const char *parts[] = { ends->good,       ends->bad,        selector->scenario,
                            selector->metric, selector->source, selector->runtime };
    struct buf name = { 0 };

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        buf_printf(&name, "%s\n", text_or(parts[i], ""));
    for (size_t i = 0; i < past->suites.count; i++) {
        const struct suite_config *suite = &past->suites.items[i];

        buf_printf(&name, "%s %d %s\n", text_or(suite->name, ""), (int)suite->measure,
                   suite_fingerprint(arena, suite, &suite->recipe));
    }
    return buf_finish(&name, arena);
}

static bool search(struct searching *searching, const struct past_suites *past,
                   struct bisection *result, struct error *err)
{
    struct commit_rounds *rounds = &searching->rounds;
    struct arena *arena = rounds->arena;
    const struct search_judge judge = { searching, compare, find_branches, save };
    struct journal *journal = &searching->journal;
    struct policy *policy = ARENA_NEW(arena, struct policy);
    const char *top = past->workshop.top;
    struct strings line;

    result->suite = journal->suite;
    result->series = journal->series;
    result->total = journal->total;
    *policy = focus_policy(arena, rounds->policy, journal->series->metric);
    rounds->policy = policy;
    rounds->builder.suite = suite_configs_find(&past->suites, journal->suite);
    rows_add(arena, &rounds->series, journal->series);
    if (!line_between(arena, top, result->good, result->bad, &line, err))
        return false;
    console_step("%s is %s; searching %zu commit%s", journal->series->name,
                 worsening_text(arena, journal->series, &journal->total), line.count - 1,
                 text_plural(line.count - 1));

    bool ok = save(searching, err) && search_run(arena, &line, &judge, &journal->log, result, err);

    /* An end that broke would stay broken in the journal. */
    if (ok || err->kind == ERROR_INPUT)
        ok &= path_remove_all(journal->path, err);
    return ok && bisection_name_candidates(arena, top, result, err);
}

/* The largest stretch has the lead, as its ends are the nearest commits that show the slowdown. */
static void profile(struct context *context, struct commit_rounds *rounds, struct bisection *found)
{
    const struct stretch *stretch = &found->stretches[0];
    const char *commits[SIDE_COUNT] = { stretch->base,
                                        stretch->commits.items[stretch->commits.count - 1] };
    struct profiling profiling = { .workshop = rounds->builder.workshop,
                                   .suite = rounds->builder.suite };
    struct result result = { .row = found->series,
                             .finding = { .status = STATUS_REGRESSED,
                                          .base = stretch->slowdown.base,
                                          .head = stretch->slowdown.head } };
    struct error unbuilt = { 0 };

    if (profiling_is_wanted(profiling.suite) &&
        commit_rounds_build(rounds, commits[SIDE_BASE], &profiling.builds[SIDE_BASE], &unbuilt) &&
        commit_rounds_build(rounds, commits[SIDE_HEAD], &profiling.builds[SIDE_HEAD], &unbuilt)) {
        profiling.benchmark_count = profiling.suite->recipe.only ? 0 : rounds->benchmarks.count;
        profiling_add_leads(context, profiling, &result, 1);
    }
    error_clear(&unbuilt);
    found->leads = result.leads;
}

bool bisect_run(struct context *context, const struct bisect_request *request,
                struct bisection *out, struct error *err)
{
    struct arena *arena = context->arena;
    struct row here = { .run = ARENA_NEW(arena, struct provenance),
                        .host = ARENA_NEW(arena, struct host) };
    struct past_suites past;
    struct search_cache cache;
    struct policy policy;

    *out = (struct bisection){ 0 };
    if (!past_suites_open(context, &request->suites, &past, err) ||
        !context_policy(context, &policy, err) ||
        !find_ends(arena, past.workshop.top, request, out, err) ||
        !past_suites_choose(context, &request->suites, out->bad, &past, err) ||
        !search_cache_open(arena, past.workshop.top, search_name(context, request, &past, out),
                           request->is_fresh, &cache, err))
        return false;
    for (size_t i = 0; i < past.suites.count && request->max_rounds; i++)
        past.suites.items[i].max_rounds = (size_t)request->max_rounds;
    environment_stamp_hosts(arena, context->shared.overrides.host, &(struct rows){ &here, 1 });
    policy = focus_policy(arena, &policy, request->selector.metric);

    struct searching searching = {
        .rounds = { .arena = arena,
                    .builder = { &past.workshop, NULL, past.config_path, out->bad, cache.builds },
                    .policy = &policy,
                    .host = here.host,
                    .seed = request->seed,
                    .notes = ARENA_NEW(arena, struct strings) },
        .journal = journal_read(arena, cache.journal),
    };

    if (searching.journal.series)
        console_note("resuming an interrupted search; --fresh starts it over");
    else if (!bisect_compare_ends(request, &past, &searching.rounds, out, err))
        return false;
    if (out->outcome == BISECTION_UNDECIDED)
        searching.journal = (struct journal){
            .path = cache.journal, .suite = out->suite, .series = out->series, .total = out->total
        };
    if (searching.journal.series && !search(&searching, &past, out, err))
        return false;
    if (out->stretch_count)
        profile(context, &searching.rounds, out);
    for (size_t i = 0; i < searching.rounds.notes->count; i++)
        strings_add(arena, &out->notes, searching.rounds.notes->items[i]);
    console_progress_done();
    console_note("the builds are kept for the next search, in %s", cache.builds);
    return true;
}
