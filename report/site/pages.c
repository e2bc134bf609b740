/* Which pages a site has. Those that are only a list are filled here. */
#include "report/site/parts.h"
#include "report/site/series_table.h"

enum { CHANGES_LISTED = 1000 };

static void fill_charts(const struct site_builder *site, struct node *root)
{
    site_add_all_series(site, add_section(root, "All charts"), WITH_CHARTS);
}

static void fill_changes(const struct site_builder *site, struct node *root)
{
    const struct site_content *content = site->content;
    struct arena *arena = root->document->arena;
    size_t open = site_open_regressions(content);
    struct changes gated = { 0 };

    for (size_t i = 0; i < content->trends.changes.count; i++)
        if (treatment_is_judged(&content->trends.changes.items[i].timeline->treatment))
            *ARENA_PUSH(arena, gated.items, gated.count) = content->trends.changes.items[i];

    struct node *section = add_section(root, "Lasting changes");

    if (gated.count > CHANGES_LISTED) {
        add_sentence(section, "The newest %d of %zu. Each benchmark's page has all of its own.",
                     CHANGES_LISTED, gated.count);
        gated = (struct changes){ gated.items + gated.count - CHANGES_LISTED, CHANGES_LISTED };
    }
    if (gated.count)
        site_add_changes(site, section, gated, true);
    else
        add_sentence(section, "There are none.");
    if (open < content->regressions.count)
        site_add_regressions(site, add_section(root, "Closed regressions"),
                             (struct regressions){ .items = content->regressions.items + open,
                                                   .count = content->regressions.count - open },
                             true);
}

static void fill_runtimes(const struct site_builder *site, struct node *root)
{
    for (size_t i = 0; i < site->content->runtimes.count; i++) {
        const struct runtime_comparison *pair = &site->content->runtimes.items[i];
        struct node *section = site_add_runtimes_section(
            site, root, arena_printf(root->document->arena, "%s over %s", pair->head, pair->base));

        site_add_runtimes(site, section, pair);
    }
}

void site_add_pages(struct site_builder *site)
{
    static const struct {
        const char *path;
        const char *title;
        void (*fill)(const struct site_builder *site, struct node *root);
    } pages[] = { { "index.html", "Benchmarks", site_fill_overview },
                  { "charts.html", "All charts", fill_charts },
                  { "changes.html", "Changes", fill_changes },
                  { "runtimes.html", "Runtimes", fill_runtimes } };

    for (size_t i = 0; i < site->benchmark_count; i++) {
        struct arena scratch = { 0 };
        struct node *root = site_document(site, &scratch, site->benchmarks[i].row->name);

        site_fill_benchmark(site, root, &site->benchmarks[i]);
        site_add_page(site, site->benchmarks[i].path, root);
        arena_release(&scratch);
    }
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        struct arena scratch = { 0 };
        struct node *root = site_document(site, &scratch, pages[i].title);

        pages[i].fill(site, root);
        if (root->first)
            site_add_page(site, pages[i].path, root);
        arena_release(&scratch);
    }
}
