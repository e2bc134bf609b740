/* A whole site: the files that pages share, then the data and the pages. */
#include <inttypes.h>
#include <string.h>

#include "base/embedded.h"
#include "report/site/builder.h"

static void add_joined(struct site_builder *site, const char *path, const char *sources)
{
    struct strings paths = text_split(site->arena, sources, ' ');
    struct buf text = { 0 };

    for (size_t i = 0; i < paths.count; i++)
        buf_add(&text, embedded_text(paths.items[i]));
    site_add_file(site, path, &text);
}

/* A history that is too short to show a regression is not green. */
static void add_images(struct site_builder *site)
{
    enum { LABEL_WIDTH = 82, CHARACTER_WIDTH = 7 };
    size_t open = site_open_regressions(site->content);
    bool is_young = site->content->branch->measured.count < FEWEST_COMMITS_FOR_CHANGE;
    const char *status =
        open       ? arena_printf(site->arena, "%zu regression%s", open, text_plural(open))
        : is_young ? "too few runs"
                   : "no regressions";
    const char *colour = open ? "#c62f35" : is_young ? "#6b7482" : "#1a7a46";
    size_t width = CHARACTER_WIDTH * strlen(status) + 6;
    struct buf svg = { 0 };

    buf_printf(&svg,
               "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"20\" role=\"img\" "
               "font-family=\"Verdana,DejaVu Sans,sans-serif\" font-size=\"11\" "
               "text-anchor=\"middle\"><title>benchmarks: %s</title>\n"
               "<rect width=\"100%%\" height=\"20\" rx=\"3\" fill=\"%s\"/>"
               "<path d=\"M3 0H%dV20H3Q0 20 0 17V3Q0 0 3 0\" fill=\"#555\"/>\n"
               "<g fill=\"#fff\"><text x=\"%d\" y=\"14\">benchmarks</text>"
               "<text x=\"%zu\" y=\"14\">%s</text></g></svg>\n",
               LABEL_WIDTH + width, status, colour, LABEL_WIDTH, LABEL_WIDTH / 2,
               LABEL_WIDTH + width / 2, status);
    site_add_file(site, "badge.svg", &svg);
    buf_printf(&svg,
               "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 16 16\">"
               "<rect width=\"16\" height=\"16\" rx=\"3\" fill=\"%s\"/>"
               "<path d=\"M3 11h5V5h5\" fill=\"none\" stroke=\"#fff\" stroke-width=\"2\"/></svg>\n",
               colour);
    site_add_file(site, "icon.svg", &svg);
}

struct folder_files site_files(struct arena *arena, const struct site_content *content)
{
    const struct measured *measured = &content->branch->measured;
    struct site_builder site = {
        .arena = arena, .content = content, .commit_url = content->commit_url, .runs.arena = arena
    };
    uint64_t version = 0;

    for (size_t i = measured->count; !site.commit_url && i-- > 0;)
        site.commit_url = commit_url_of(arena, measured->items[i].run);
    add_joined(&site, "site.css", "report/document/page.css report/site/site.css");
    add_joined(&site, "site.js",
               "report/document/tables.js report/document/charts.js report/document/history.js "
               "report/site/site.js");
    add_images(&site);
    site_add_data(&site);
    for (size_t i = 0; i < site.files.count; i++)
        version ^= hash_text(site.files.items[i].text);
    site.version = arena_printf(arena, "%08" PRIx32, (uint32_t)version);
    site_add_pages(&site);
    return site.files;
}
