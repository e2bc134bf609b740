/* Text and tones in HTML, for the page and for its charts. */
#include <string.h>

#include "base/escape.h"
#include "report/document/writers.h"

const char *html_tone_class(enum tone tone)
{
    static const char *const classes[] = {
        [TONE_PLAIN] = "plain", [TONE_STRONG] = "strong", [TONE_MUTED] = "muted",
        [TONE_BAD] = "worse",   [TONE_WARNING] = "doubt", [TONE_GOOD] = "better",
    };

    return classes[tone];
}

void escape_html(struct buf *out, const char *text)
{
    static const char special[] = "&<>\"'\n";
    static const char *const entities[] = { "&amp;", "&lt;", "&gt;", "&quot;", "&#39;", "\n" };

    while (*text) {
        const char *found = strchr(special, *text);

        if (found)
            buf_add(out, entities[found - special]);
        text = found ? text + 1 : escape_character(out, text);
    }
}
