/* Two profiles: the functions whose cost per operation grew beyond noise, each with its line. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/key.h"
#include "explain/symbols.h"
#include "explain/targets.h"
#include "stats/student.h"

/* The chance that sampling alone makes any function seem to have grown. */
#define FALSE_ALARM 0.005
/* Two runs of the same code easily differ by this much, however many samples they have. */
#define DRIFT 0.05
/*
 * A line that gains this share of the profile is worth a note even if its function gains nothing.
 */
#define NOTABLE_SHIFT 0.2
/* A line's error counts double, since noise can also pair it with the wrong line or with none. */
#define LINE_VARIANCE_FACTOR 4

enum { BASE, HEAD, SIDES };

/* In the profile's own values, before scaling. */
struct cost {
    double value[SIDES];
    double variance[SIDES];
};

struct function {
    struct cost cost;
    struct charged_lines lines[SIDES];
    double growth;
    double line_growth;
    struct selection selection;
};

struct functions {
    struct function *items;
    size_t count;
    struct map indexes;
    struct map homonyms; /* names that several files use, which only the file tells apart */
};

static const struct ranked_side *side_of(const struct ranking *ranking, size_t side)
{
    return side == BASE ? &ranking->base : &ranking->head;
}

static bool find_homonyms(struct arena *scratch, const struct profile *profile,
                          struct map *homonyms)
{
    struct map first_frames = { 0 };

    for (size_t i = 0; i < profile->frame_count; i++) {
        const struct frame *frame = &profile->frames[i];
        size_t first;

        if (!frame->file)
            continue;
        if (!map_get(&first_frames, frame->function, &first))
            map_put(scratch, &first_frames, frame->function, i);
        else if (!text_equal(frame->file, profile->frames[first].file))
            map_put(scratch, homonyms, frame->function, 0);
    }
    return first_frames.count > 0;
}

static struct function *function_of(struct arena *scratch, struct functions *functions,
                                    const struct frame *frame)
{
    const char *key = symbol_stable(scratch, frame->function);

    if (frame->file && map_get(&functions->homonyms, frame->function, NULL))
        key = ARENA_KEY(scratch, key, path_base_name(frame->file));

    size_t index = map_intern(scratch, &functions->indexes, key);

    if (index == functions->count)
        return ARENA_PUSH(scratch, functions->items, functions->count);
    return &functions->items[index];
}

static const char *main_callee(const struct ledger *ledger, const struct account *account)
{
    const struct profile *profile = ledger->profile;
    size_t at = ledger->blamed[account->heaviest];

    if (at == 0 || account->self * 2 > account->value)
        return NULL;
    return profile->frames[profile->stacks[account->heaviest].frames[at - 1]].function;
}

static void add_side(struct arena *scratch, const struct ranking *ranking, size_t side,
                     struct functions *functions)
{
    const struct ledger *ledger = &side_of(ranking, side)->ledger;

    for (uint32_t i = 0; i < ledger->profile->frame_count; i++) {
        const struct account *account = &ledger->accounts[i];
        const struct frame *frame = &ledger->profile->frames[i];

        if (account->value == 0)
            continue;

        struct function *function = function_of(scratch, functions, frame);
        struct charged_lines *lines = &function->lines[side];

        function->cost.value[side] += account->value;
        function->cost.variance[side] += account->variance;
        *ARENA_PUSH(scratch, lines->items, lines->count) =
            (struct charged_line){ i, frame->line, account->value * side_of(ranking, side)->scale,
                                   main_callee(ledger, account) };
    }
}

/* The variance that a side's sampling gives to each unit of value. */
static double usual_sample_weight(const struct profile *profile)
{
    double variance = 0;

    for (size_t i = 0; i < profile->stack_count; i++)
        variance += profile->stacks[i].variance;
    return profile->volume > 0 ? variance / profile->volume : 0;
}

double noise_bound(double variance, double base, size_t candidates)
{
    double errors = stats_t_critical(FALSE_ALARM / fmax(1, (double)candidates), INFINITY);

    return hypot(errors * sqrt(variance), DRIFT * base);
}

struct sieve {
    const struct ranking *ranking;
    double sample_weight[SIDES];
    double total_ratio; /* head over base */
    size_t candidates;  /* functions large enough to be reported */
};

/* Whether the head's cost exceeds the base's, once that is multiplied by `factor`, beyond noise. */
static bool exceeds_noise(const struct sieve *sieve, const struct cost *cost, double factor)
{
    double expected = cost->value[BASE] * factor;
    double growth = cost->value[HEAD] - expected;
    /* A short base profile may have missed the function by chance, which its own count hides. */
    double pooled = fabs(cost->value[BASE] + cost->value[HEAD]) / (1 + factor);
    double base_variance = factor > 1
                               ? fmax(cost->variance[BASE], pooled * sieve->sample_weight[BASE])
                               : cost->variance[BASE];

    return growth >= SMALLEST_SHARE * fmax(sieve->ranking->base.ledger.profile->volume * factor,
                                           sieve->ranking->head.ledger.profile->volume) &&
           growth > noise_bound(cost->variance[HEAD] + factor * factor * base_variance, expected,
                                sieve->candidates);
}

static bool grew(const struct sieve *sieve, const struct cost *cost)
{
    const struct ranking *ranking = sieve->ranking;

    if (!exceeds_noise(sieve, cost, ranking->base.scale / ranking->head.scale))
        return false;
    /* Scaling to a slower measurement lifts every function, so the profiles must show it too. */
    return ranking->basis != BASIS_MEASURED || exceeds_noise(sieve, cost, 1) ||
           exceeds_noise(sieve, cost, sieve->total_ratio);
}

static struct cost cost_of_line(const struct ranking *ranking, const struct selection *line)
{
    const struct account *head = &ranking->head.ledger.accounts[line->head_frame];
    struct cost cost = { .value[HEAD] = head->value,
                         .variance[HEAD] = LINE_VARIANCE_FACTOR * head->variance };

    if (line->base_frame != NO_FRAME) {
        cost.value[BASE] = ranking->base.ledger.accounts[line->base_frame].value;
        cost.variance[BASE] =
            LINE_VARIANCE_FACTOR * ranking->base.ledger.accounts[line->base_frame].variance;
    }
    return cost;
}

static void find_line_that_grew(struct arena *scratch, const struct ranking *ranking,
                                struct function *function)
{
    struct charged_lines *lines = &function->lines[HEAD];
    const struct charged_line **matches = match_lines(scratch, &function->lines[BASE], lines);

    function->growth = function->cost.value[HEAD] * ranking->head.scale -
                       function->cost.value[BASE] * ranking->base.scale;
    for (size_t i = 0; i < lines->count; i++) {
        double growth = lines->items[i].value - (matches[i] ? matches[i]->value : 0);

        if (i == 0 || growth > function->line_growth) {
            function->line_growth = growth;
            function->selection = (struct selection){
                .head_frame = lines->items[i].frame,
                .base_frame = matches[i] ? matches[i]->frame : NO_FRAME,
            };
        }
    }
}

/* One new line can be plain although it is lost in the noise of its large function. */
static bool is_finding(const struct sieve *sieve, const struct function *function)
{
    struct cost line = cost_of_line(sieve->ranking, &function->selection);

    return grew(sieve, &function->cost) ||
           (grew(sieve, &line) && function->growth >= 0.75 * function->line_growth);
}

/* In a benchmark that runs for a fixed time, a slow line only takes time from its neighbours. */
static void note_shift(struct arena *arena, struct ranking *ranking, const struct sieve *sieve,
                       const struct function *function)
{
    const struct profile *head = ranking->head.ledger.profile;
    struct cost line = cost_of_line(ranking, &function->selection);

    if (ranking->basis == BASIS_EQUAL_WORK && grew(sieve, &line) &&
        function->line_growth >= NOTABLE_SHIFT * head->volume)
        strings_note(arena, &ranking->notes,
                     "Cost moved to %s from other lines of that function. If both sides ran for a "
                     "fixed time, give --base-ops and --head-ops.",
                     frame_label(arena, &head->frames[function->selection.head_frame]));
}

static int compare_growth(const void *a, const void *b)
{
    const struct function *left = a;
    const struct function *right = b;

    if (left->growth != right->growth)
        return left->growth > right->growth ? -1 : 1;
    return left->selection.head_frame < right->selection.head_frame ? -1 : 1;
}

static void add_targets(struct arena *arena, struct ranking *ranking,
                        const struct functions *findings)
{
    double found = 0;
    double net = ranking->head.ledger.profile->total * ranking->head.scale -
                 ranking->base.ledger.profile->total * ranking->base.scale;

    for (size_t i = 0; i < findings->count; i++)
        found += findings->items[i].growth;
    for (size_t i = 0; i < findings->count && i < TARGET_LIMIT; i++) {
        const struct function *function = &findings->items[i];
        struct target *target = ARENA_PUSH(arena, ranking->targets, ranking->count);

        target->base = function->cost.value[BASE] * ranking->base.scale;
        target->head = function->cost.value[HEAD] * ranking->head.scale;
        target->line_growth = fmin(function->line_growth, function->growth);
        target->share = function->growth / fmax(found, net);
        target_describe(arena, ranking, &function->selection, target);
    }
}

/* Totals that differ while every share stays put are more often more work than slower work. */
static void note_even_growth(struct arena *arena, struct ranking *ranking,
                             const struct sieve *sieve, const struct functions *findings)
{
    if (ranking->basis != BASIS_EQUAL_WORK || findings->count < 2)
        return;
    for (size_t i = 0; i < findings->count; i++)
        if (exceeds_noise(sieve, &findings->items[i].cost, sieve->total_ratio))
            return;
    strings_note(arena, &ranking->notes,
                 "Everything grew in proportion, %.3g times, as it does with more operations or "
                 "a slower machine.",
                 sieve->total_ratio);
}

void find_growth(struct arena *arena, struct ranking *ranking)
{
    const struct profile *base = ranking->base.ledger.profile;
    const struct profile *head = ranking->head.ledger.profile;
    struct sieve sieve = { .ranking = ranking,
                           .sample_weight = { usual_sample_weight(base),
                                              usual_sample_weight(head) },
                           .total_ratio = base->volume > 0 ? head->volume / base->volume : 1 };
    struct functions functions = { 0 };
    struct arena scratch = { 0 };
    bool base_has_files = find_homonyms(&scratch, base, &functions.homonyms);
    bool head_has_files = find_homonyms(&scratch, head, &functions.homonyms);
    size_t kept = 0;

    if (!base_has_files || !head_has_files)
        functions.homonyms = (struct map){ 0 };
    add_side(&scratch, ranking, BASE, &functions);
    add_side(&scratch, ranking, HEAD, &functions);
    for (size_t i = 0; i < functions.count; i++)
        sieve.candidates += functions.items[i].cost.value[HEAD] >= SMALLEST_SHARE * head->volume;
    for (size_t i = 0; i < functions.count; i++) {
        if (functions.items[i].lines[HEAD].count == 0)
            continue;
        find_line_that_grew(&scratch, ranking, &functions.items[i]);
        if (is_finding(&sieve, &functions.items[i]))
            functions.items[kept++] = functions.items[i];
        else
            note_shift(arena, ranking, &sieve, &functions.items[i]);
    }
    functions.count = kept;
    if (kept)
        qsort(functions.items, kept, sizeof *functions.items, compare_growth);
    add_targets(arena, ranking, &functions);
    note_even_growth(arena, ranking, &sieve, &functions);
    arena_release(&scratch);
}
