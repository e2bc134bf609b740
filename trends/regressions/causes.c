/* The pull request that brought each regression, and whether it was accepted there. */
#include <math.h>

#include "gate/accepted.h"
#include "trends/regressions/review.h"

enum {
    /* Measured commits. Nobody is waiting for news on a pull request that is older. */
    NEWS_COMMITS = 100,
    /* Where more measured commits may be the cause, the likeliest is a guess. */
    MOST_SUSPECTS = 3
};

/* As the gate allows a measurement to exceed the accepted ratio. */
#define TOLERANCE 1.05

/* Each question is put to the forge once, and none after one has failed. */
struct inquiry {
    const struct review *review;
    const struct sources *sources;
    const struct forge_source *forge;
    struct map requests; /* by SHA */
    struct map commented;
    struct acceptances acceptances;
};

static void give_up(struct inquiry *inquiry, struct error *err)
{
    inquiry->sources->warn("%s", err->message);
    inquiry->forge = NULL;
    error_clear(err);
}

static int64_t request_of(struct inquiry *inquiry, const char *sha)
{
    const struct commit *commit = commit_log_find(&inquiry->review->branch->log, sha);
    struct error err = { 0 };
    size_t known;
    int pr = commit ? commit->merged_pr : 0;

    if (pr || !sha || !inquiry->forge)
        return pr;
    if (map_get(&inquiry->requests, sha, &known))
        return (int64_t)known;
    if (!inquiry->forge->merged_pr(inquiry->sources->data, sha, &pr, &err))
        give_up(inquiry, &err);
    map_put(inquiry->review->arena, &inquiry->requests, sha, (size_t)pr);
    return pr;
}

/* The oldest of the first parents of `sha` that come after `from`. */
static const char *oldest_after(const struct commit_log *log, const char *from, const char *sha)
{
    const struct commit *commit = commit_log_find(log, sha);
    size_t limit;
    size_t depth;

    if (!commit_log_depth(log, from, &limit))
        return sha;
    while (commit && commit->parents.count &&
           commit_log_depth(log, commit->parents.items[0], &depth) && depth < limit)
        commit = &log->commits.items[depth];
    return commit ? commit->sha : sha;
}

/* Where unmeasured commits of other pull requests came just before it, none is to blame yet. */
static void find_request(struct inquiry *inquiry, struct regression *one, struct span span,
                         bool is_news)
{
    const struct commit_log *log = &inquiry->review->branch->log;
    const struct measured *measured = &inquiry->review->branch->measured;
    int64_t pr = one->pr || !is_news ? one->pr : request_of(inquiry, one->sha);
    bool blames =
        pr && is_news && one->kind != REGRESSION_DRIFT && span.last - span.first < MOST_SUSPECTS;
    size_t at = span.first;

    if (blames && !one->blames_pr) {
        map_get(&measured->numbers, one->sha, &at);

        const char *before = at > span.first ? measured->items[at - 1].run->sha : one->from_sha;
        const char *oldest = oldest_after(log, before, one->sha);

        blames = text_equal(oldest, one->sha) || request_of(inquiry, oldest) == pr;
    }
    if (one->bisected_at)
        blames = pr && one->commits == 1;
    one->is_changed |= pr != one->pr || blames != one->blames_pr;
    one->pr = pr;
    one->blames_pr = blames;
}

static void read_comments(struct inquiry *inquiry, int64_t pr)
{
    struct arena *arena = inquiry->review->arena;
    size_t asked = inquiry->commented.count;
    struct error err = { 0 };

    if (inquiry->forge && inquiry->forge->acceptances &&
        map_intern(arena, &inquiry->commented, arena_printf(arena, "%d", (int)pr)) == asked &&
        !inquiry->forge->acceptances(inquiry->sources->data, (int)pr, &inquiry->acceptances, &err))
        give_up(inquiry, &err);
}

/* The commits that may be the cause, as far as they are known. */
static struct commits suspects_of(const struct review *review, const struct regression *one,
                                  struct span span)
{
    const struct branch *branch = review->branch;
    struct commits suspects =
        commit_log_between(review->arena, &branch->log, one->from_sha, one->to_sha);

    for (size_t i = span.first; span.last > 0 && i <= span.last; i++) {
        struct commit bare = { .sha = branch->measured.items[i].run->sha };
        const struct commit *known = commit_log_find(&branch->log, bare.sha);

        if (bare.sha)
            *ARENA_PUSH(review->arena, suspects.items, suspects.count) = known ? *known : bare;
    }
    return suspects;
}

static bool is_for(const struct acceptance *acceptance, const struct regression *one,
                   const struct commits *suspects)
{
    for (size_t i = 0; i < suspects->count; i++)
        if ((acceptance->pr && acceptance->pr == suspects->items[i].merged_pr) ||
            acceptance_has_commit(acceptance, &suspects->items[i]))
            return true;
    return acceptance->pr && acceptance->pr == one->pr;
}

/* A crash is never intended, and a change from zero has no ratio to hold it to. */
static bool allows(const struct acceptance *acceptance, const struct regression *one)
{
    if (!regression_is_slowdown(one))
        return one->kind == REGRESSION_VANISHED;

    double least = one->size - fabs(log(one->ci_high / one->ci_low)) / 2;

    return acceptance->max_ratio > RATIO_OF_ABSENCE &&
           (!isfinite(one->ratio) ||
            fmin(least, one->size - log(TOLERANCE)) <= log(acceptance->max_ratio));
}

/* A regression that names no metric is covered by an acceptance of any. */
static bool covers(const struct review *review, const struct acceptance *acceptance,
                   const struct regression *one, const char *name)
{
    struct selector selector = acceptance_selector(acceptance);
    struct row row = { .source = one->source,
                       .scenario = one->name ? one->scenario : text_slug(review->arena, name),
                       .name = name,
                       .runtime = one->runtime,
                       .metric = one->metric };

    selector.metric = one->metric ? selector.metric : NULL;
    return selector_matches(&selector, &row);
}

/* One of many benchmarks is accepted if most of them are. */
static const struct acceptance *acceptance_of(const struct inquiry *inquiry,
                                              const struct regression *one, struct span span)
{
    const struct review *review = inquiry->review;
    const char *own_name = one->name;
    struct strings names = own_name ? (struct strings){ &own_name, 1 } : one->members;
    struct commits suspects = suspects_of(review, one, span);
    bool *is_covered = ARENA_ARRAY(review->arena, bool, names.count);
    size_t covered = 0;

    for (size_t i = 0; i < inquiry->acceptances.count; i++) {
        const struct acceptance *acceptance = &inquiry->acceptances.items[i];

        if (!allows(acceptance, one) || !is_for(acceptance, one, &suspects))
            continue;
        for (size_t k = 0; k < names.count; k++) {
            if (!is_covered[k] && covers(review, acceptance, one, names.items[k])) {
                is_covered[k] = true;
                covered++;
            }
        }
        if (2 * covered > names.count)
            return acceptance;
    }
    return NULL;
}

static bool still_applies(const struct acceptances *stored, int64_t id)
{
    for (size_t i = 0; i < stored->count; i++)
        if (stored->items[i].id == id)
            return true;
    return false;
}

static void follow_acceptances(const struct inquiry *inquiry, struct regression *one,
                               struct span span)
{
    if (one->acceptance_id && !still_applies(&inquiry->acceptances, one->acceptance_id))
        review_set_state(inquiry->review, one, REGRESSION_OPEN, "its acceptance was revoked");
    if (one->state != REGRESSION_OPEN || one->is_set_by_hand || inquiry->acceptances.count == 0)
        return;

    const struct acceptance *acceptance = acceptance_of(inquiry, one, span);

    if (!acceptance)
        return;
    review_set_state(inquiry->review, one, REGRESSION_ACCEPTED, acceptance->reason);
    one->acceptance_id = acceptance->id;
    one->state_by = text_or(acceptance->who, one->state_by);
    one->state_at = acceptance->accepted_at ? acceptance->accepted_at : one->state_at;
}

void review_causes(const struct review *review, const struct sources *sources,
                   const struct acceptances *stored)
{
    struct inquiry inquiry = { .review = review, .sources = sources, .forge = sources->forge };

    for (size_t i = 0; i < stored->count; i++)
        *ARENA_PUSH(review->arena, inquiry.acceptances.items, inquiry.acceptances.count) =
            stored->items[i];
    for (size_t i = 0; i < review->all->count; i++) {
        struct regression *one = &review->all->items[i];
        struct span span;

        if (!review_span(review, one, &span))
            continue;
        if (one->state == REGRESSION_OPEN) {
            bool is_news = span.last + NEWS_COMMITS >= review->branch->measured.count;

            find_request(&inquiry, one, span, is_news);
            if (is_news && one->pr)
                read_comments(&inquiry, one->pr);
        }
        follow_acceptances(&inquiry, one, span);
    }
}
