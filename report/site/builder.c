/* Collecting a site's files, and the frame around every page. */
#include "report/site/builder.h"

#include <string.h>

#include "base/version.h"

void site_add_file(struct site_builder *site, const char *path, struct buf *text)
{
    *ARENA_PUSH(site->arena, site->files.items, site->files.count) =
        (struct folder_file){ path, buf_finish(text, site->arena) };
}

size_t site_open_regressions(const struct site_content *content)
{
    size_t open = 0;

    for (size_t i = 0; i < content->regressions.count; i++)
        open += content->regressions.items[i].state == REGRESSION_OPEN;
    return open;
}

static const char *site_name(const struct site_builder *site)
{
    return text_or(site->content->repo, "Benchmarks");
}

struct node *site_document(const struct site_builder *site, struct arena *arena, const char *title)
{
    struct node *root = document_new(arena, arena_printf(arena, "%s · %s", title, site_name(site)));

    root->document->commit_url = site->commit_url;
    return root;
}

static const char *navigation(const struct site_builder *site, struct arena *arena,
                              const char *path, const char *top)
{
    static const char *const pages[][2] = { { "index.html", "Overview" },
                                            { "charts.html", "All charts" },
                                            { "changes.html", "Changes" },
                                            { "runtimes.html", "Runtimes" } };
    size_t count = COUNT_OF(pages) - (site->content->runtimes.count == 0);
    struct buf html = { 0 };

    buf_printf(&html,
               "<nav data-top=\"%s\" data-version=\"%s\"><a class=\"home\" href=\"%sindex.html\">",
               top, site->version, top);
    escape_html(&html, site_name(site));
    buf_add(&html, "</a>\n");
    for (size_t i = 0; i < count; i++)
        buf_printf(&html, "<a href=\"%s%s\"%s>%s</a>\n", top, pages[i][0],
                   text_equal(path, pages[i][0]) ? " aria-current=\"page\"" : "", pages[i][1]);
    buf_add(&html, "<div class=\"search\"><input type=\"search\" aria-label=\"Search\" "
                   "placeholder=\"Search benchmarks\"><div hidden></div></div></nav>\n"
                   "<div class=\"controls range\"></div>\n");
    return buf_finish(&html, arena);
}

void site_add_page(struct site_builder *site, const char *path, const struct node *root)
{
    struct arena *arena = root->document->arena;
    const char *top = strchr(path, '/') ? "../" : "";
    struct page_frame frame = {
        .head = arena_printf(arena,
                             "<link rel=\"stylesheet\" href=\"%ssite.css?%s\">\n"
                             "<link rel=\"icon\" href=\"%sicon.svg\">\n",
                             top, site->version, top),
        .before = navigation(site, arena, path, top),
        .after = arena_printf(
            arena,
            "<footer class=\"muted\"><details><summary><img src=\"%sbadge.svg?%s\" alt=\"badge\"> "
            "for a README</summary></details><p>benchgate " BENCHGATE_VERSION "</p></footer>\n"
            "<script src=\"%scatalogue.js?%s\"></script>\n<script src=\"%ssite.js?%s\"></script>\n",
            top, site->version, top, site->version, top, site->version),
    };
    struct buf html = { 0 };

    write_framed_html(root, &frame, &html);
    site_add_file(site, path, &html);
}
