#include "cli/print.h"

#include "cli/console.h"

void print_document(const struct node *root, const char *format, struct buf *out)
{
    if (text_equal(format, "markdown"))
        write_markdown(root, SIZE_MAX, out);
    else if (text_equal(format, "html"))
        write_html(root, out);
    else
        write_text(root, (struct terminal){ console_has_colour(), console_columns() }, out);
}
