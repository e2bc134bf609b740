#include "report/backfill.h"

#include "report/labels.h"

static enum backfill_status status_of(const struct backfilled_commit *commit)
{
    if (commit->rows)
        return BACKFILL_STORED;
    return commit->reasons.count ? BACKFILL_BROKEN : BACKFILL_SKIPPED;
}

const char *backfill_status_name(const struct backfilled_commit *commit)
{
    static const char *const names[] = { "stored", "skipped", "broken" };

    return names[status_of(commit)];
}

size_t backfill_count(const struct backfill *backfill, enum backfill_status status)
{
    size_t count = 0;

    for (size_t i = 0; i < backfill->count; i++)
        count += status_of(&backfill->commits[i]) == status;
    return count;
}

struct node *backfill_document(struct arena *arena, const struct backfill *backfill)
{
    static const struct table_column columns[] = {
        { .heading = "commit", .names_row = true },
        { .heading = "date" },
        { .heading = "status" },
        { .heading = "subject" },
    };
    struct node *root = document_new(arena, "benchgate backfill");
    struct node *table = add_table(root, columns, COUNT_OF(columns));
    size_t stored = backfill_count(backfill, BACKFILL_STORED);

    for (size_t i = 0; i < backfill->count; i++) {
        const struct backfilled_commit *done = &backfill->commits[i];
        struct node *row = add_row(table);

        add_cell(row, short_sha(arena, done->commit.sha))->is_code = true;
        add_cell(row, day_text(arena, &(struct provenance){ .run_at = done->commit.committed_at }));
        add_cell(row, backfill_status_name(done))->tone =
            done->reasons.count ? TONE_WARNING : TONE_PLAIN;
        add_cell(row, done->commit.subject)->is_name = true;
        for (size_t k = 0; k < done->reasons.count; k++)
            add_sentence(row, "%s", done->reasons.items[k]);
    }
    add_sentence(root, "Stored %zu commit%s, skipped %zu already stored, and found %zu broken.",
                 stored, text_plural(stored), backfill_count(backfill, BACKFILL_SKIPPED),
                 backfill_count(backfill, BACKFILL_BROKEN));
    return root;
}
