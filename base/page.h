/*
 * The shell of a self-contained HTML page: everything is inline, and the page may fetch nothing.
 * Styles and scripts are compiled-in files, named by their paths in the source tree.
 */
#ifndef BASE_PAGE_H
#define BASE_PAGE_H

#include "base/buf.h"

/* Everything up to the body's content, styled by base/page.css and then by `stylesheet`. */
void page_open(struct buf *out, const char *title, const char *stylesheet);

/* Data for scripts: JSON.parse(document.getElementById(id).textContent). */
void page_add_json(struct buf *out, const char *id, const char *json);

void page_add_script(struct buf *out, const char *script);
void page_close(struct buf *out);

#endif
