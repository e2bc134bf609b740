/* Matches the rises that a history shows now with the regressions on record. */
#include <math.h>

#include "trends/regressions/ledger.h"
#include "trends/regressions/review.h"

enum {
    /* A rise that is found this many commits from where it was found before is still the same. */
    FURTHEST_MOVE = 30,
    /* One that was over within fewer commits, before any update saw it, is not worth a record. */
    SHORTEST_RECORDED = 5,
    /* A fix that has stood for this many commits is final. */
    FINAL_AFTER = 50,
    /* A series that is absent for this many commits has gone, and gets no new slowdown. */
    GONE_AFTER = 100
};

/* Sizes that differ by less are not worth a write. */
#define SAME_SIZE 0.002

/* A regression on record, and the debts that stand for it: several if a drift came apart. */
struct entry {
    size_t index;
    struct span span;
    size_t first_debt;
    size_t debt_count;
};

/* One series or one suite. */
struct account {
    struct review *review;
    const struct timeline *timeline; /* for a suite, one of its members */
    const struct account *suite;     /* NULL for a suite */
    struct ledger ledger;
    struct entry *entries;
    size_t count;
};

static struct regression *record_of(const struct account *account, const struct entry *entry)
{
    return &account->review->all->items[entry->index];
}

static bool stands_for(const struct entry *entry, size_t debt)
{
    return debt >= entry->first_debt && debt < entry->first_debt + entry->debt_count;
}

static bool is_recorded(const struct account *account, size_t debt)
{
    for (size_t i = 0; i < account->count; i++)
        if (stands_for(&account->entries[i], debt))
            return true;
    return false;
}

/* In commits; 0 where they overlap. */
static size_t distance(struct span span, const struct debt *debt)
{
    if (span.last < debt->first)
        return debt->first - span.last;
    return span.first > debt->last ? span.first - debt->last : 0;
}

/* A step takes the largest rise that it overlaps, and a drift all of them. */
static void match_in_place(const struct account *account, struct entry *entry)
{
    const struct debt *debts = account->ledger.debts;
    const struct regression *one = record_of(account, entry);

    for (size_t i = 0; i < account->ledger.count; i++) {
        if (distance(entry->span, &debts[i]) > 0)
            continue;
        if (entry->debt_count && one->kind == REGRESSION_DRIFT)
            entry->debt_count = i + 1 - entry->first_debt;
        else if (entry->debt_count ? debts[i].size > debts[entry->first_debt].size
                                   : one->kind == REGRESSION_DRIFT || debts[i].size > one->size / 3)
            *entry = (struct entry){ entry->index, entry->span, i, 1 };
    }
}

static void match_nearby(const struct account *account, struct entry *entry)
{
    const struct regression *one = record_of(account, entry);
    const struct measured *measured = &account->review->branch->measured;
    size_t nearest = FURTHEST_MOVE + 1;

    for (size_t i = 0; i < account->ledger.count; i++) {
        const struct debt *debt = &account->ledger.debts[i];
        bool is_after_fix = one->fixed_at && measured->items[debt->first].time >= one->fixed_at;

        if (distance(entry->span, debt) >= nearest || is_after_fix || is_recorded(account, i) ||
            fabs(log(debt->size / one->size)) > log(2))
            continue;
        nearest = distance(entry->span, debt);
        *entry = (struct entry){ entry->index, entry->span, i, 1 };
    }
}

static void match(struct account *account)
{
    struct ledger *ledger = &account->ledger;

    for (size_t i = 0; i < account->count; i++)
        match_in_place(account, &account->entries[i]);
    for (size_t i = 0; i < account->count; i++)
        if (!account->entries[i].debt_count && account->entries[i].span.last > 0)
            match_nearby(account, &account->entries[i]);
    for (size_t i = 0; i < account->count; i++) {
        struct entry *entry = &account->entries[i];
        const struct regression *one = record_of(account, entry);

        if (entry->debt_count || one->state == REGRESSION_FIXED)
            continue;
        *entry = (struct entry){ entry->index, entry->span, ledger->count, 1 };
        *ARENA_PUSH(account->review->arena, ledger->debts, ledger->count) = (struct debt){
            .first = entry->span.first, .last = entry->span.last, .size = one->size
        };
    }
}

static const char *environment_note(struct arena *arena, const struct change *change)
{
    struct strings clauses = environment_texts(arena, &change->environment);

    return clauses.count ? strings_join(arena, &clauses, "; ") : NULL;
}

static void take_members(struct arena *arena, struct regression *one, const struct change *change)
{
    one->members = (struct strings){ 0 };
    for (size_t i = 0; i < change->member_count; i++)
        strings_add(arena, &one->members, change->members[i]->row->name);
    one->suite_size = (int64_t)change->suite_size;
}

/* `size` and `first` are the change's own, unless other regressions account for part of it. */
static void take_evidence(const struct account *account, struct regression *one,
                          const struct change *change, double size, size_t first)
{
    struct review *review = account->review;
    enum regression_kind kind = change->is_drift ? REGRESSION_DRIFT : REGRESSION_STEP;
    double others = isfinite(change->ratio) && change->ratio > 0
                        ? pow(change->ratio, 1 - size / change->size)
                        : 1;

    first = first < change->last_commit ? first : change->last_commit;
    review_place(review, one, (struct span){ first, change->last_commit },
                 change->commit > first ? change->commit : first);
    if (one->kind == kind && fabs(one->size - size) < SAME_SIZE &&
        !(fabs(log(one->ci_low * others / change->ci_low)) > SAME_SIZE))
        return;
    one->kind = kind;
    one->size = size;
    one->before = change->before * others;
    one->after = change->after;
    one->ratio = change->ratio / others;
    one->ci_low = change->ci_low / others;
    one->ci_high = change->ci_high / others;
    one->note = environment_note(review->arena, change);
    one->is_changed = true;
    take_members(review->arena, one, change);
}

/* A series that went further than its suite is listed with all of its step, as `changes` has it. */
static double shown_size(const struct debt *debt)
{
    return debt->size + debt->move->change.size - debt->move->size;
}

static void add_regression(struct account *account, size_t index, double size, size_t first)
{
    struct review *review = account->review;
    const struct change *change = &account->ledger.debts[index].move->change;
    const struct row *row = account->timeline->row;
    struct regression *one = review_add(review, row, !account->suite);

    one->metric = account->suite ? row->metric : NULL;
    one->unit = row->unit;
    one->benchmark_version = row->benchmark_version;
    one->host = change->at->host->label;
    take_evidence(account, one, change, size, first);
    if (change_is_of_host(change))
        review_set_state(review, one, REGRESSION_ENVIRONMENT,
                         "it began on another kind of machine");
    *ARENA_PUSH(review->arena, account->entries, account->count) =
        (struct entry){ review->all->count - 1, { first, change->last_commit }, index, 1 };
}

/* Whether a suite's regression that the history no longer shows as one tells of this rise. */
static bool is_told_by_suite(const struct account *account, const struct debt *debt)
{
    for (size_t i = 0; account->suite && i < account->suite->count; i++) {
        const struct entry *entry = &account->suite->entries[i];
        const struct regression *one = record_of(account, entry);
        const struct move *move =
            entry->debt_count ? account->suite->ledger.debts[entry->first_debt].move : NULL;

        if (distance(entry->span, debt) == 0 && !(move && move->change.member_count) &&
            debt->size < 2 * one->size)
            return true;
    }
    return false;
}

static bool is_worth_recording(const struct account *account, const struct debt *debt)
{
    const struct sequence *course = &account->ledger.trend->course;

    return debt->is_regression && !is_told_by_suite(account, debt) &&
           course->times[course->count - 1] + GONE_AFTER >=
               account->review->branch->measured.count &&
           (!debt->paid_by ||
            debt->paid_by->commit >= debt->move->change.commit + SHORTEST_RECORDED);
}

/*
 * The newest open regression on a rise takes what the others on it leave, so a creep that goes on
 * keeps its id. Where all are closed, what it has grown by since is a new one.
 */
static void explain_rise(struct account *account, size_t index)
{
    const struct debt *debt = &account->ledger.debts[index];
    const struct change *change = &debt->move->change;
    const struct entry *taker = NULL;
    double rest = shown_size(debt);
    size_t first = debt->first;
    bool is_new = true;

    for (size_t i = 0; i < account->count; i++) {
        const struct entry *entry = &account->entries[i];

        if (stands_for(entry, index) && entry->debt_count > 1)
            return;
        if (stands_for(entry, index) && record_of(account, entry)->state == REGRESSION_OPEN &&
            (!taker || entry->span.last > taker->span.last))
            taker = entry;
    }
    for (size_t i = 0; i < account->count; i++) {
        const struct entry *entry = &account->entries[i];

        if (!stands_for(entry, index) || entry == taker)
            continue;
        is_new = false;
        rest -= record_of(account, entry)->size;
        if (entry->span.last >= first && (!taker || entry->span.last < taker->span.last))
            first = entry->span.last + 1;
    }
    if (taker && debt->move->is_listed && rest >= fmin(account->ledger.least, shown_size(debt)))
        take_evidence(account, record_of(account, taker), change, rest, first);
    else if (!taker && is_worth_recording(account, debt) &&
             (is_new || (change->is_drift && !debt->paid_by && first <= debt->last &&
                         rest > account->ledger.least + 2 * debt->margin)))
        add_regression(account, index, rest, first);
}

/* The suite's rise that has since taken in a series' own, or NULL. */
static const struct debt *suite_debt_at(const struct account *account, struct span span)
{
    for (size_t i = 0; account->suite && i < account->suite->ledger.count; i++) {
        const struct debt *debt = &account->suite->ledger.debts[i];

        if (debt->move && debt->move->is_listed && distance(span, debt) == 0)
            return debt;
    }
    return NULL;
}

/* Whether the runs that came since show next to nothing of it. */
static bool is_refuted(const struct account *account, const struct entry *entry)
{
    const struct ledger *ledger = &account->ledger;
    const struct debt *debt = &ledger->debts[entry->first_debt];

    return !debt->move && ledger_rise_at(ledger, entry->span.first, entry->span.last) <
                              fmin(debt->size / 3, ledger->least / 2);
}

/* That the history is now cut otherwise is not enough: the values must show it again. */
static bool was_closed_too_soon(const struct account *account, const struct entry *entry)
{
    const struct regression *one = record_of(account, entry);
    const struct measured *measured = &account->review->branch->measured;
    const struct ledger *ledger = &account->ledger;
    size_t fixed = measured_find(measured, one->fixed_sha, one->fixed_at);

    return one->state == REGRESSION_FIXED && !one->is_set_by_hand &&
           fixed + FINAL_AFTER >= measured->count &&
           ledger_rise_at(ledger, entry->span.first, entry->span.last) > 2 * one->size / 3 &&
           ledger_rise_since(ledger, fixed) > -one->size / 3;
}

static void update_state(const struct account *account, const struct entry *entry)
{
    const struct review *review = account->review;
    struct regression *one = record_of(account, entry);
    const struct debt *debts = &account->ledger.debts[entry->first_debt];
    const struct debt *of_suite = debts->move ? NULL : suite_debt_at(account, entry->span);
    const struct change *paid_by = NULL;
    bool stands = false;
    double size = 0;
    double left = 0;

    debts = of_suite && !debts->paid_by ? of_suite : debts;
    for (size_t i = 0; i < entry->debt_count; i++) {
        size += debts[i].size;
        left += debts[i].left;
        stands |= !debts[i].paid_by && debts[i].left >= fmin(account->ledger.least, one->size / 2);
        if (debts[i].paid_by && (!paid_by || debts[i].paid_by->commit > paid_by->commit))
            paid_by = debts[i].paid_by;
    }

    /* The gains that an old one has had may have left the history too. */
    double share_left = entry->span.last > 0 ? left / size : fmin(left / size, one->share_left);

    if (fabs(one->share_left - share_left) * one->size > SAME_SIZE) {
        one->share_left = share_left;
        one->is_changed = true;
    }
    /* Whoever reopened it knew of the gain. */
    if (one->is_set_by_hand && one->fixed_at &&
        (!paid_by || review->branch->measured.items[paid_by->first_commit].time <= one->fixed_at))
        return;
    if (paid_by && !stands && left <= size / 2)
        review_fix(review, one, paid_by->is_drift ? paid_by->last_commit : paid_by->commit,
                   "it is back at its earlier level");
    else if (is_refuted(account, entry))
        review_fix(review, one, review->branch->measured.count - 1, "later runs do not show it");
    else if (debts->is_regression && !paid_by && was_closed_too_soon(account, entry))
        review_set_state(review, one, REGRESSION_OPEN, "later runs show that it was not fixed");
}

static bool is_of_account(const struct account *account, const struct regression *one,
                          const struct row *subject, const struct row *own)
{
    return text_equal(subject->source, own->source) && text_equal(subject->runtime, own->runtime) &&
           review_is_on(account->review, one, account->timeline->host_group) &&
           (account->suite ? text_equal(subject->name, own->name) &&
                                 text_equal(subject->metric, own->metric) &&
                                 text_equal(subject->unit, own->unit) &&
                                 text_equal(subject->benchmark_version, own->benchmark_version)
                           : !one->name && text_equal(timeline_measure(one->unit),
                                                      timeline_measure(own->unit)));
}

/* A slowdown on record that no account has taken yet. */
struct waiting {
    struct entry entry;
    struct row subject;
    bool is_taken;
};

struct waiting_list {
    struct waiting *items;
    size_t count;
};

static void review_account(struct account *account, const struct trend *trend,
                           struct waiting_list *waiting)
{
    struct review *review = account->review;
    struct row own = row_renamed(review->arena, review->policy, account->timeline->row);

    for (size_t i = 0; i < waiting->count; i++) {
        struct waiting *next = &waiting->items[i];

        if (next->is_taken ||
            !is_of_account(account, record_of(account, &next->entry), &next->subject, &own))
            continue;
        next->is_taken = true;
        *ARENA_PUSH(review->arena, account->entries, account->count) = next->entry;
    }
    account->ledger =
        ledger_open(review->arena, trend, log(account->timeline->treatment.smallest_ratio));
    match(account);
    ledger_settle(&account->ledger);
    for (size_t i = 0; i < account->ledger.count; i++)
        if (account->ledger.debts[i].move)
            explain_rise(account, i);
    for (size_t i = 0; i < account->count; i++)
        if (account->entries[i].debt_count)
            update_state(account, &account->entries[i]);
}

void review_slowdowns(struct review *review)
{
    const struct trends *trends = review->trends;
    struct waiting_list waiting = { 0 };

    for (size_t i = 0; i < review->all->count; i++) {
        const struct regression *one = &review->all->items[i];
        struct span span;

        if (regression_is_slowdown(one) && review_span(review, one, &span))
            *ARENA_PUSH(review->arena, waiting.items, waiting.count) = (struct waiting){
                { .index = i, .span = span }, review_subject(review, one), false
            };
    }
    for (size_t k = 0; k < trends->suite_count; k++) {
        const struct suite_trend *whole = &trends->suites[k];
        struct account suite = { .review = review,
                                 .timeline = &trends->timelines.items[whole->first] };

        review_account(&suite, &whole->trend, &waiting);
        for (size_t i = whole->first; i < whole->first + whole->count; i++)
            review_account(&(struct account){ .review = review,
                                              .timeline = &trends->timelines.items[i],
                                              .suite = &suite },
                           &trends->series[i], &waiting);
    }
}
