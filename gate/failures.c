#include "gate/failures.h"

#include "gate/runs.h"

/* How one benchmark fared on one kind of machine. */
struct record {
    const struct row *failure; /* its newest */
    size_t failed_runs;
    size_t runs;
    const struct row *newest;      /* in its newest run: the failure, if it has one */
    const struct row *newest_base; /* likewise */
    bool runtime_is_known;         /* its harness has measured something on it, on either side */
};

struct records {
    struct record *items;
    size_t count;
    struct map indexes;
    struct buf key;
};

static struct record *find_record(struct records *records, const struct row *row)
{
    size_t index;

    if (!map_get(&records->indexes, row_key(&records->key, row, KEY_MACHINE), &index))
        return NULL;
    return &records->items[index];
}

/* Gives whether the row begins another run. */
static bool follow(const struct row **newest, const struct row *row)
{
    bool begins_run = !*newest || !runs_are_same((*newest)->run, row->run);

    if (begins_run || row_is_failure(row))
        *newest = row;
    return begins_run;
}

static void read_records(struct arena *arena, const struct gate_input *input,
                         struct records *records)
{
    for (size_t i = 0; i < input->head->count; i++) {
        const struct row *row = &input->head->items[i];

        if (!row_is_failure(row))
            continue;

        size_t index =
            map_intern(arena, &records->indexes, row_key(&records->key, row, KEY_MACHINE));
        struct record *record = index < records->count
                                    ? &records->items[index]
                                    : ARENA_PUSH(arena, records->items, records->count);

        record->failure = row;
        record->failed_runs++;
    }
    for (size_t i = 0; records->count && i < input->head->count; i++) {
        struct record *record = find_record(records, &input->head->items[i]);

        if (record)
            record->runs += follow(&record->newest, &input->head->items[i]);
    }
    for (size_t i = 0; records->count && i < input->base->count; i++) {
        struct record *record = find_record(records, &input->base->items[i]);

        if (record)
            follow(&record->newest_base, &input->base->items[i]);
    }
}

static const char *runtime_key(struct buf *key, struct row row)
{
    row.name = NULL;
    return row_key(key, &row, KEY_BENCHMARK);
}

/* A runtime that never gave a result is not installed, which is not the commit's doing. */
static void find_known_runtimes(struct arena *arena, const struct gate_input *input,
                                struct records *records)
{
    const struct rows *sides[] = { input->head, input->base };
    struct map known = { 0 };

    for (size_t side = 0; records->count && side < COUNT_OF(sides); side++)
        for (size_t i = 0; i < sides[side]->count; i++)
            if (!row_is_failure(&sides[side]->items[i]))
                map_intern(arena, &known, runtime_key(&records->key, sides[side]->items[i]));
    for (size_t i = 0; i < records->count; i++)
        records->items[i].runtime_is_known =
            map_get(&known, runtime_key(&records->key, *records->items[i].failure), NULL);
}

/* The majority of runs decides, and the newest breaks a tie. */
static bool has_failed(const struct record *record)
{
    if (record->failed_runs * 2 == record->runs)
        return row_is_failure(record->newest);
    return record->failed_runs * 2 > record->runs;
}

static void add_failure(struct arena *arena, const struct gate_input *input,
                        const struct record *record, bool has_baseline, struct verdict *verdict)
{
    struct treatment treatment = policy_treatment(arena, input->policy, record->failure, true);
    bool failed_before = record->newest_base && row_is_failure(record->newest_base);
    bool is_unknown = !record->newest_base && !(has_baseline && record->runtime_is_known);
    const char *reason = arena_printf(arena, "%s: %s",
                                      failed_before ? "already failing on the base"
                                      : is_unknown  ? "failed, with no baseline to say since when"
                                                    : "newly failed",
                                      row_failure_message(arena, record->failure));
    struct result result = {
        .row = record->failure,
        .finding = finding_without_numbers(STATUS_FAILED, reason),
        .rule = treatment.rule,
        .warn_only = treatment.action == ACTION_WARN || failed_before || is_unknown,
        .is_inherited = failed_before,
    };

    result.finding.head_runs = record->runs;
    if (treatment.action != ACTION_IGNORE)
        *ARENA_PUSH(arena, verdict->results, verdict->count) = result;
}

struct map failures_find(struct arena *arena, const struct gate_input *input)
{
    struct records records = { 0 };
    struct map failed = { 0 };

    read_records(arena, input, &records);
    for (size_t i = 0; i < records.count; i++)
        if (has_failed(&records.items[i]))
            map_intern(arena, &failed,
                       row_key(&records.key, records.items[i].failure, KEY_MACHINE));
    buf_release(&records.key);
    return failed;
}

void failures_add(struct arena *arena, const struct gate_input *input, struct verdict *verdict)
{
    struct records records = { 0 };
    bool has_baseline = false;

    read_records(arena, input, &records);
    find_known_runtimes(arena, input, &records);
    for (size_t i = 0; i < verdict->count; i++)
        has_baseline |= verdict->results[i].past.count > 0;
    for (size_t i = 0; i < records.count; i++) {
        const struct record *record = &records.items[i];

        if (has_failed(record))
            add_failure(arena, input, record, has_baseline, verdict);
        else
            strings_add(arena, &verdict->notes,
                        arena_printf(arena,
                                     "\"%s\" failed in %zu of %zu runs; the others were judged",
                                     record->failure->name, record->failed_runs, record->runs));
    }
    buf_release(&records.key);
}
