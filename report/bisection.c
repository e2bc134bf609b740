#include "report/bisection.h"

#include <math.h>

#include "base/number.h"
#include "report/labels.h"

double worsening_ratio(const struct row *series, const struct worsening *slowdown, double margins)
{
    double centre = series->better == BETTER_HIGHER ? -slowdown->size : slowdown->size;

    if (!(slowdown->base > 0 && slowdown->head > 0) || (margins != 0 && isinf(slowdown->margin)))
        return NAN;
    return exp(margins == 0 ? centre : centre + margins * slowdown->margin);
}

static const char *interval_of(struct arena *arena, const struct row *series,
                               const struct worsening *slowdown)
{
    return interval_text(arena, worsening_ratio(series, slowdown, -1),
                         worsening_ratio(series, slowdown, 1), slowdown->size > slowdown->margin);
}

static const char *values_text(struct arena *arena, const struct row *series,
                               const struct worsening *slowdown)
{
    return arena_printf(arena, "from %s to %s",
                        number_with_unit(arena, slowdown->base, series->unit),
                        number_with_unit(arena, slowdown->head, series->unit));
}

const char *worsening_text(struct arena *arena, const struct row *series,
                           const struct worsening *slowdown)
{
    double ratio = worsening_ratio(series, slowdown, 0);
    const char *change = isnan(ratio) ? values_text(arena, series, slowdown)
                                      : arena_printf(arena, "%s (%s)", ratio_text(arena, ratio),
                                                     interval_of(arena, series, slowdown));

    return arena_printf(arena, "%s in %zu round%s", change, slowdown->rounds,
                        text_plural(slowdown->rounds));
}

/* The commit's reason for being stepped around, or NULL. */
static const char *bisection_why_broken(const struct bisection *bisection, const char *sha)
{
    for (size_t i = 0; i < bisection->broken_count; i++)
        if (text_equal(bisection->broken[i].sha, sha))
            return bisection->broken[i].reason;
    return NULL;
}

static void add_culprit(struct node *root, const struct bisection *bisection)
{
    struct arena *arena = root->document->arena;
    const struct authored_commit *commit = &bisection->candidates[0];
    const struct worsening *slowdown = &bisection->stretches[0].slowdown;
    const struct row *series = bisection->series;

    add_headline(root, "found", TONE_BAD,
                 arena_printf(arena, "%s made %s worse: %s", short_sha(arena, commit->sha),
                              series->name, worsening_text(arena, series, slowdown)));
    add_fact(root, "commit", commit->sha);
    add_fact(root, "subject", commit->subject);
    add_fact(root, "author", commit->author);
    add_fact(root, "change",
             arena_printf(arena, "%s %s, against its parent %s", series->metric,
                          values_text(arena, series, slowdown),
                          short_sha(arena, bisection->stretches[0].base)));
}

static void add_candidates(struct node *root, const struct bisection *bisection)
{
    static const struct table_column columns[] = {
        { .heading = "commit", .names_row = true },
        { .heading = "ratio", .is_number = true },
        { .heading = "95% interval", .is_number = true },
        { .heading = "author" },
        { .heading = "subject" },
    };
    struct arena *arena = root->document->arena;
    struct node *table = add_table(root, columns, COUNT_OF(columns));
    const struct authored_commit *commit = bisection->candidates;

    for (size_t i = 0; i < bisection->stretch_count; i++) {
        const struct stretch *stretch = &bisection->stretches[i];
        const char *ratio =
            ratio_text(arena, worsening_ratio(bisection->series, &stretch->slowdown, 0));

        for (size_t k = 1; k <= stretch->commits.count; k++, commit++) {
            struct node *row = add_row(table);
            bool is_last = k == stretch->commits.count;

            add_cell(row, short_sha(arena, commit->sha))->is_code = true;
            add_cell(row, is_last ? ratio : NULL);
            add_cell(row,
                     is_last ? interval_of(arena, bisection->series, &stretch->slowdown) : NULL);
            add_cell(row, commit->author)->is_name = true;
            add_cell(row, commit->subject)->is_name = true;
            if (bisection_why_broken(bisection, commit->sha))
                add_sentence(row, "cannot be measured, so it may be the cause");
            if (is_last && k > 1)
                add_sentence(row, "the ratio is that of these %zu commits together", k);
        }
    }
}

static void add_undecided(struct node *root, const struct bisection *bisection)
{
    struct arena *arena = root->document->arena;
    const struct stretch *stretch = bisection->stretches;
    struct strings broken = { 0 };

    for (size_t i = 0; i < bisection->candidate_count; i++)
        if (bisection_why_broken(bisection, bisection->candidates[i].sha))
            strings_add(arena, &broken, short_sha(arena, bisection->candidates[i].sha));
    add_headline(root, "undecided", TONE_WARNING,
                 arena_printf(arena, "%s got worse within these %zu commits, and %s",
                              bisection->series->name, bisection->candidate_count,
                              broken.count ? arena_printf(arena, "%s cannot be measured",
                                                          broken.count == 1
                                                              ? broken.items[0]
                                                              : arena_printf(arena, "%zu of them",
                                                                             broken.count))
                                           : "the rounds could not single one out"));
    if (bisection->stretch_count == 1) {
        add_fact(root, "last good", short_sha(arena, stretch->base));
        add_fact(root, "first bad",
                 short_sha(arena, stretch->commits.items[stretch->commits.count - 1]));
    }
    add_fact(root, "next",
             broken.count
                 ? "read these commits, or search again with a --build and --run that work on all"
                 : "search again with a higher --max-rounds or --time-limit");
}

/* Without this, a list that leaves much of the slowdown unexplained would pass for all of it. */
static void add_listed_part(struct node *root, const struct bisection *bisection)
{
    struct arena *arena = root->document->arena;
    struct worsening listed = bisection->total;

    listed.size = 0;
    for (size_t i = 0; i < bisection->stretch_count; i++)
        listed.size += bisection->stretches[i].slowdown.size;

    double ratio = worsening_ratio(bisection->series, &listed, 0);

    if (bisection->stretch_count && !isnan(ratio))
        add_fact(root, "listed",
                 arena_printf(
                     arena, "the commits below account for %s of the %s between the ends",
                     ratio_text(arena, ratio),
                     ratio_text(arena, worsening_ratio(bisection->series, &bisection->total, 0))));
}

static void add_outcome(struct node *root, const struct bisection *bisection)
{
    switch (bisection->outcome) {
    case BISECTION_FOUND:
        add_culprit(root, bisection);
        break;
    case BISECTION_SPREAD:
        add_headline(
            root, "spread", TONE_WARNING,
            arena_printf(root->document->arena,
                         "the slowdown of %s is spread over several commits%s",
                         bisection->series->name,
                         bisection->candidate_count == 1 ? ", and only one stands out" : ""));
        add_listed_part(root, bisection);
        break;
    case BISECTION_UNDECIDED:
        add_undecided(root, bisection);
        break;
    case BISECTION_NO_SLOWDOWN:
        add_headline(
            root, "no slowdown", TONE_MUTED,
            "the ends do not differ: nothing is worse at the bad commit by enough to count");
        add_fact(root, "next", "to search for a smaller change, lower min_change under [gate]");
        break;
    case BISECTION_UNCONFIRMED:
        add_headline(root, "undecided", TONE_WARNING,
                     "the rounds could not confirm that the ends differ");
        add_fact(root, "next", "search again with a higher --max-rounds or --time-limit");
        break;
    }
}

struct node *bisection_document(struct arena *arena, const struct bisection *bisection)
{
    struct node *root = document_new(arena, "benchgate bisect");

    add_outcome(root, bisection);
    add_facts(root, "lead", &bisection->leads);
    if (bisection->series)
        add_fact(root, "ends",
                 arena_printf(arena, "from %s to %s, %s is %s", short_sha(arena, bisection->good),
                              short_sha(arena, bisection->bad), bisection->series->name,
                              worsening_text(arena, bisection->series, &bisection->total)));
    for (size_t i = 0; i < bisection->broken_count; i++)
        add_fact(root, "skipped",
                 arena_printf(arena, "%s: %s", short_sha(arena, bisection->broken[i].sha),
                              bisection->broken[i].reason));
    add_facts(root, "note", &bisection->notes);
    if (bisection->series && bisection->candidate_count && bisection->outcome != BISECTION_FOUND)
        add_candidates(root, bisection);
    return root;
}
