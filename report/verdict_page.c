#include "report/verdict_page.h"

#include "report/json/json.h"
#include "report/runtimes.h"
#include "report/trends.h"

static void add_run(struct node *list, const struct provenance *run)
{
    struct arena *arena = list->document->arena;
    struct node *line = add_fact(list, NULL, "");
    struct buf name = { 0 };

    if (run->sha)
        link_commit(add_span(line, TONE_PLAIN, NULL), run);
    buf_printf(&name, " %s%s%s", text_or(run->workflow, ""), run->workflow ? " " : "",
               text_or(run->run_id, "unnamed run"));
    if (run->run_attempt > 1)
        buf_printf(&name, " attempt %d", run->run_attempt);
    add_span(line, TONE_PLAIN, buf_finish(&name, arena))->url =
        url_is_web(run->run_url) ? run->run_url : NULL;
    if (run->event)
        add_span(line, TONE_MUTED, arena_printf(arena, " · %s", run->event));
    if (run->run_at)
        add_span(line, TONE_MUTED, arena_printf(arena, " · %s", day_text(arena, run)));
}

static void add_provenance(struct node *section, const struct side *side)
{
    struct arena *arena = section->document->arena;
    const struct provenance unknown = { 0 };
    const struct provenance *newest = side->run_count ? side->runs[side->run_count - 1] : &unknown;
    struct node *facts = add_list(section);

    add_fact(facts, "path", side->label);
    add_fact(facts, "repository", newest->repo);
    add_fact(facts, "commit", side->sha)->url =
        commit_link(section->document, &(struct provenance){ .sha = side->sha });
    add_fact(facts, "branch", newest->branch);
    if (newest->pr)
        add_sentence(facts, "%d", newest->pr)->label = "pull request";
    if (side->hosts.count)
        add_fact(facts, "hosts", strings_join(arena, &side->hosts, "; "));

    struct node *runs = add_list(add_fold(
        section, arena_printf(arena, "%zu run%s", side->run_count, text_plural(side->run_count))));

    for (size_t i = side->run_count; i-- > 0;)
        add_run(runs, side->runs[i]);
}

struct node *verdict_page(struct arena *arena, const struct verdict *verdict,
                          const struct baseline_trends *trends,
                          const struct runtime_comparisons *runtimes, const char *commit_url)
{
    const struct side *sides[] = { &verdict->head, &verdict->base };
    const char *head = verdict->head.sha ? short_sha(arena, verdict->head.sha)
                                         : text_or(verdict->head.label, "head");
    struct node *root = document_new(
        arena, arena_printf(arena, "%s: %s · benchgate", outcome_name(verdict->outcome), head));
    struct buf json = { 0 };

    for (size_t side = 0; side < COUNT_OF(sides); side++)
        for (size_t i = sides[side]->run_count; !commit_url && i-- > 0;)
            commit_url = commit_url_of(arena, sides[side]->runs[i]);
    root->document->commit_url = commit_url;
    add_verdict(root, verdict, false, trends);
    if (trends->found.changes.count)
        add_changes_table(add_section(root, "Earlier changes in the baseline"), &trends->found,
                          true);
    for (size_t i = 0; i < runtimes->count; i++) {
        const struct runtime_comparison *pair = &runtimes->items[i];
        const char *heading = arena_printf(arena, "Runtimes: %s over %s", pair->head, pair->base);

        add_runtimes(add_section(root, heading), pair);
    }

    struct node *provenance = add_section(root, "Provenance");

    add_fact(provenance, "policy", text_or(verdict->policy_path, "the defaults"));
    add_provenance(add_section(provenance, "Head"), &verdict->head);
    add_provenance(add_section(provenance, "Base"), &verdict->base);
    verdict_json(verdict, &json);
    add_data(root, "verdict-data", buf_finish(&json, arena));
    return root;
}
