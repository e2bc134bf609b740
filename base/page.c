#include "base/page.h"

#include "base/embedded.h"
#include "base/escape.h"
#include "base/version.h"

void page_open(struct buf *out, const char *title, const char *stylesheet)
{
    buf_add(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                 "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                 "<meta name=\"generator\" content=\"benchgate " BENCHGATE_VERSION "\">\n"
                 "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                 "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>");
    escape_html(out, title);
    buf_printf(out, "</title>\n<style>\n%s%s</style>\n</head>\n<body>\n",
               embedded_text("base/page.css"), embedded_text(stylesheet));
}

void page_add_json(struct buf *out, const char *id, const char *json)
{
    buf_printf(out, "<script type=\"application/json\" id=\"%s\">", id);
    /* In JSON "<" occurs only within strings, where it could end the element or open a comment. */
    for (const char *at = json; *at; at++) {
        if (*at == '<')
            buf_add(out, "\\u003c");
        else
            buf_add_char(out, *at);
    }
    buf_add(out, "</script>\n");
}

void page_add_script(struct buf *out, const char *script)
{
    buf_printf(out, "<script>\n%s</script>\n", embedded_text(script));
}

void page_close(struct buf *out)
{
    buf_add(out, "</body>\n</html>\n");
}
