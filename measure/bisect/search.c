#include "measure/bisect/search.h"

#include <math.h>
#include <stdlib.h>

/* As many as the paired test needs to flag a time. */
enum { FEWEST_ROUNDS = 5 };

/* Of the total: less is not looked for, since moving code about can cost as much. */
static const double smallest_share = 0.1;
/* Of the total: what a culprit may leave to other commits. */
static const double spare_share = 0.25;
/* Looking after every round makes a 95% interval too narrow to accuse by. */
static const double accusing_margins = 1.5;

struct search {
    struct arena *arena;
    const struct search_judge *judge;
    struct search_log *log;
    struct bisection *result;
    struct error *err;
    bool has_failed;
    bool must_restart; /* a commit turned out broken, and the way so far may have relied on it */
};

/* The commits of a line after `from`, up to and with `to`. */
struct span {
    const struct strings *line;
    size_t from;
    size_t to;
};

static bool is_significant(const struct worsening *slowdown)
{
    return slowdown->size > accusing_margins * slowdown->margin;
}

static bool is_precise(const struct worsening *slowdown)
{
    return slowdown->size > 3 * slowdown->margin;
}

static bool rules_out(const struct worsening *slowdown, double size)
{
    return slowdown->size + slowdown->margin < size;
}

bool question_is_answered(const struct question *question, const struct worsening *slowdown)
{
    double expected = question->expected;

    if (slowdown->rounds < FEWEST_ROUNDS)
        return false;
    if (question->confirms)
        return is_precise(slowdown) || rules_out(slowdown, spare_share * expected);
    /* Halves that are known to be about equal need no more rounds either. */
    return fabs(slowdown->size - expected / 2) > slowdown->margin ||
           slowdown->margin < expected / 8;
}

static bool is_broken(const struct search *search, const char *sha)
{
    for (size_t i = 0; i < search->log->broken_count; i++)
        if (text_equal(search->log->broken[i].sha, sha))
            return true;
    return false;
}

static bool has_stopped(const struct search *search)
{
    return search->has_failed || search->must_restart;
}

/* Once the search has stopped, every answer is that nothing is known. */
static struct worsening ask(struct search *search, struct span span, bool confirms, double expected)
{
    static const struct worsening unknown = { .margin = INFINITY };
    const struct search_judge *judge = search->judge;
    struct search_log *log = search->log;
    struct step step = { .question = { span.line->items[span.from], span.line->items[span.to],
                                       confirms, expected } };
    struct broken_commit broken = { 0 };

    if (has_stopped(search))
        return unknown;
    for (size_t i = 0; i < log->step_count; i++) {
        const struct question *asked = &log->steps[i].question;

        if (asked->confirms == confirms && text_equal(asked->base, step.question.base) &&
            text_equal(asked->head, step.question.head))
            return log->steps[i].slowdown;
    }
    search->has_failed =
        !judge->compare(judge->data, &step.question, &step.slowdown, &broken, search->err);
    if (search->has_failed)
        return unknown;
    search->must_restart = broken.sha != NULL;
    if (broken.sha)
        *ARENA_PUSH(search->arena, log->broken, log->broken_count) = broken;
    else
        *ARENA_PUSH(search->arena, log->steps, log->step_count) = step;
    search->has_failed = !judge->save(judge->data, search->err);
    return has_stopped(search) ? unknown : step.slowdown;
}

/* By rounds of its own: those that led the search here may have been the lucky ones. */
static struct worsening confirm(struct search *search, struct span span)
{
    return ask(search, span, true, search->result->total.size);
}

static bool matters(const struct search *search, double size)
{
    return size >= smallest_share * search->result->total.size;
}

static bool is_slower(const struct search *search, const struct worsening *slowdown)
{
    return is_significant(slowdown) && matters(search, slowdown->size);
}

static bool is_explained(const struct search *search)
{
    const struct bisection *result = search->result;

    for (size_t i = 0; i < result->stretch_count; i++) {
        const struct worsening *slowdown = &result->stretches[i].slowdown;

        if (slowdown->size - slowdown->margin / 2 >= (1 - spare_share) * result->total.size)
            return true;
    }
    return false;
}

static void add_commits(struct arena *arena, struct span span, struct strings *commits)
{
    for (size_t i = span.from + 1; i <= span.to; i++)
        strings_add(arena, commits, span.line->items[i]);
}

/* Takes the place of the stretches from `first` on. Gives its size. */
static double blame(struct search *search, size_t first, struct stretch stretch)
{
    struct bisection *result = search->result;

    result->stretch_count = first;
    *ARENA_PUSH(search->arena, result->stretches, result->stretch_count) = stretch;
    return stretch.slowdown.size;
}

static struct stretch stretch_of(struct arena *arena, struct span span, struct worsening slowdown)
{
    struct stretch stretch = { .base = span.line->items[span.from], .slowdown = slowdown };

    add_commits(arena, span, &stretch.commits);
    return stretch;
}

/*
 * The middle, else a quarter, an eighth and so on: broken commits come in runs, which their
 * neighbours would cross one build at a time. 0 if all that lie between are broken.
 */
static size_t choose_split(const struct search *search, struct span span)
{
    size_t length = span.to - span.from;

    for (size_t parts = 2; parts < 2 * length; parts *= 2) {
        for (size_t part = 1; part < parts; part += 2) {
            size_t at = span.from + length * part / parts;

            if (at > span.from && !is_broken(search, span.line->items[at]))
                return at;
        }
    }
    return 0;
}

static double narrow(struct search *search, struct span span, double expected);

/* Adds to `suspects` the commits that it can neither blame nor clear. */
static double search_branch(struct search *search, const struct strings *line, double expected,
                            struct strings *suspects)
{
    struct span whole = { line, 0, line->count - 1 };
    struct span usable = whole;

    while (usable.from < usable.to && is_broken(search, line->items[usable.from]))
        usable.from++;
    while (usable.from < usable.to && is_broken(search, line->items[usable.to]))
        usable.to--;
    if (usable.from < usable.to) {
        struct worsening slowdown = confirm(search, usable);

        if (is_slower(search, &slowdown))
            return narrow(search, usable, slowdown.size);
        if (rules_out(&slowdown, expected / 2)) {
            add_commits(search->arena, (struct span){ line, whole.from, usable.from }, suspects);
            whole.from = usable.to;
        }
    }
    add_commits(search->arena, whole, suspects);
    return 0;
}

/* Its ends are neighbours, but for broken commits. A merge is to blame if its branch is not. */
static double search_unsplit(struct search *search, struct span span)
{
    const struct search_judge *judge = search->judge;
    const char **commits = span.line->items;
    struct stretch stretch = { .base = commits[span.from], .slowdown = confirm(search, span) };
    size_t first = search->result->stretch_count;
    double found = 0;

    if (!is_slower(search, &stretch.slowdown))
        return 0;
    for (size_t i = span.from + 1; i <= span.to && !has_stopped(search); i++) {
        struct commit_lines branches = { 0 };

        search->has_failed =
            !judge->branches(judge->data, commits[i - 1], commits[i], &branches, search->err);
        for (size_t k = 0; k < branches.count && !is_explained(search); k++)
            found +=
                search_branch(search, &branches.items[k], stretch.slowdown.size, &stretch.commits);
        strings_add(search->arena, &stretch.commits, commits[i]);
    }
    return found >= stretch.slowdown.size / 2 ? found : blame(search, first, stretch);
}

/* Where a half may have none or all of it, noise is not passed down as a difference. */
static double share_of(const struct worsening *half, double expected)
{
    double nearer = half->size < expected / 2 ? 0 : expected;

    return fabs(half->size - nearer) <= half->margin ? nearer : half->size;
}

/*
 * Gives how much of the span's slowdown it has pinned on stretches. What the likelier half does not
 * account for is sought in the other, which mends a wrong turn and finds further causes alike.
 */
static double narrow(struct search *search, struct span span, double expected)
{
    size_t split = choose_split(search, span);
    size_t first = search->result->stretch_count;

    if (has_stopped(search))
        return 0;
    if (split == 0)
        return search_unsplit(search, span);

    struct span halves[] = { { span.line, span.from, split }, { span.line, split, span.to } };
    struct worsening measured = ask(search, halves[0], false, expected);
    double shares[] = { share_of(&measured, expected), expected - share_of(&measured, expected) };
    size_t likelier = shares[1] > shares[0];
    double found =
        matters(search, shares[likelier]) ? narrow(search, halves[likelier], shares[likelier]) : 0;

    if (!is_explained(search) && matters(search, expected - found)) {
        measured = confirm(search, halves[!likelier]);
        if (is_slower(search, &measured))
            found += narrow(search, halves[!likelier], measured.size);
    }
    if (is_explained(search) || found >= expected / 2)
        return found;
    measured = confirm(search, span);
    return is_slower(search, &measured) && found < measured.size / 2
               ? blame(search, first, stretch_of(search->arena, span, measured))
               : found;
}

static int by_size(const void *a, const void *b)
{
    const struct stretch *first = a;
    const struct stretch *second = b;

    if (first->slowdown.size == second->slowdown.size)
        return text_compare(first->base, second->base);
    return first->slowdown.size < second->slowdown.size ? 1 : -1;
}

static void conclude(struct bisection *result)
{
    const struct worsening *total = &result->total;
    double others = 0;

    qsort(result->stretches, result->stretch_count, sizeof *result->stretches, by_size);
    for (size_t i = 1; i < result->stretch_count; i++)
        others += result->stretches[i].slowdown.size;

    const struct stretch *largest = &result->stretches[0];

    result->outcome = BISECTION_SPREAD;
    if (others >= spare_share * total->size || largest->slowdown.size < total->size / 2 ||
        rules_out(&largest->slowdown, (1 - spare_share) * (total->size - total->margin)))
        return;
    result->stretch_count = 1;
    result->outcome = largest->commits.count == 1 ? BISECTION_FOUND : BISECTION_UNDECIDED;
}

static void search_line(struct search *search, const struct strings *line)
{
    struct bisection *result = search->result;
    struct span whole = { line, 0, line->count - 1 };

    /* Every later question is put in terms of the total. */
    if (!is_precise(&result->total)) {
        struct worsening again = confirm(search, whole);

        if (again.margin < result->total.margin)
            result->total = again;
    }
    result->outcome = BISECTION_UNCONFIRMED;
    if (result->total.size <= result->total.margin)
        return;
    if (narrow(search, whole, result->total.size) == 0)
        blame(search, 0, stretch_of(search->arena, whole, result->total));
    conclude(result);
}

bool search_run(struct arena *arena, const struct strings *line, const struct search_judge *judge,
                struct search_log *log, struct bisection *result, struct error *err)
{
    const struct bisection given = *result;
    struct search search;

    do {
        search = (struct search){ arena, judge, log, result, err, false, false };
        *result = given;
        for (size_t i = 0; i < log->broken_count; i++)
            if (text_equal(log->broken[i].sha, line->items[0]) ||
                text_equal(log->broken[i].sha, line->items[line->count - 1]))
                return error_set(err, ERROR_INPUT, "cannot measure %.10s: %s", log->broken[i].sha,
                                 log->broken[i].reason);
        search_line(&search, line);
    } while (search.must_restart && !search.has_failed);
    result->broken = log->broken;
    result->broken_count = log->broken_count;
    result->comparisons = log->step_count;
    return !search.has_failed;
}
