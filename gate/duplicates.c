#include "gate/duplicates.h"

#include <string.h>

#include "base/metric.h"
#include "base/row_key.h"
#include "gate/runs.h"

/* The rows that one run has from one file on one kind of machine. */
struct report {
    const struct row *row; /* any of them */
    uint64_t digest;       /* of its rows, in any order */
    bool has_spread;       /* samples that differ, which no second measurement would repeat */
    bool is_noisy; /* sizes and counts alone may well come out the same when measured again */
    bool is_duplicate;
};

static int64_t bits_of(double value)
{
    int64_t bits;

    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void add_to_report(struct report *report, const struct row *row, struct buf *key)
{
    const struct samples *samples = &row->samples;

    row_key(key, row, KEY_METRIC | KEY_VERSION | KEY_MACHINE);
    key_add_number(key, bits_of(row->value));
    for (size_t i = 0; i < samples->count; i++) {
        key_add_number(key, bits_of(samples->values[i]));
        report->has_spread |= samples->values[i] != samples->values[0];
    }
    report->is_noisy |= report->has_spread || !(unit_lookup(row->unit).kind == UNIT_SIZE ||
                                                row_is_instruction_count(row) ||
                                                text_equal(row->metric, METRIC_ALLOCATIONS));
    report->digest += hash_text(key->data);
}

static const char *checksum_of(const struct row *row)
{
    return row->file ? row->file->sha256 : NULL;
}

/* The end of the commit that starts at a row, and whether it has more than one run. */
static size_t commit_end(const struct rows *rows, size_t start, bool is_one_commit, bool *repeats)
{
    const struct provenance *first = rows->items[start].run;
    size_t end = start;

    for (*repeats = false; end < rows->count; end++) {
        const struct provenance *run = rows->items[end].run;

        if (run == first)
            continue;
        if (!runs_share_commit(first, run) && !(is_one_commit && !first->sha && !run->sha))
            break;
        *repeats |= !runs_are_same(first, run);
    }
    return end;
}

static void mark_duplicates(struct arena *arena, const struct row *rows, size_t count,
                            bool *is_duplicate, struct strings *notes)
{
    struct arena scratch = { 0 };
    struct report *reports = ARENA_ARRAY(&scratch, struct report, count);
    size_t *report_of = ARENA_ARRAY(&scratch, size_t, count);
    struct map indexes = { 0 };
    struct map contents = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < count; i++) {
        KEY_OF(&key, rows[i].run->run_id, checksum_of(&rows[i]), rows[i].host->label,
               rows[i].run->variant);
        report_of[i] =
            map_intern(&scratch, &indexes, key_add_number(&key, rows[i].run->run_attempt));
        reports[report_of[i]].row = &rows[i];
        add_to_report(&reports[report_of[i]], &rows[i], &key);
    }
    for (size_t i = 0; i < indexes.count; i++) {
        const struct row *row = reports[i].row;
        size_t known = contents.count;

        KEY_OF(&key, reports[i].has_spread ? NULL : checksum_of(row));
        reports[i].is_duplicate =
            reports[i].is_noisy &&
            map_intern(&scratch, &contents, key_add_number(&key, (int64_t)reports[i].digest)) <
                known;
        if (reports[i].is_duplicate && notes)
            strings_note(arena, notes,
                         "%s repeats the measurements of an earlier run, so they count once",
                         row->file ? text_or(row->file->name, "a report") : "a report");
    }
    for (size_t i = 0; i < count; i++)
        is_duplicate[i] = reports[report_of[i]].is_duplicate;
    buf_release(&key);
    arena_release(&scratch);
}

void rows_drop_duplicates(struct arena *arena, struct rows *rows, bool is_one_commit,
                          struct strings *notes)
{
    bool *is_duplicate = ARENA_ARRAY(arena, bool, rows->count);
    size_t kept = 0;

    for (size_t start = 0, end; start < rows->count; start = end) {
        bool repeats;

        end = commit_end(rows, start, is_one_commit, &repeats);
        if (repeats)
            mark_duplicates(arena, rows->items + start, end - start, is_duplicate + start, notes);
    }
    for (size_t i = 0; i < rows->count; i++)
        if (!is_duplicate[i])
            rows->items[kept++] = rows->items[i];
    rows->count = kept;
}
