/* Text that was written for a terminal: its escape codes, and what the screen ends up showing. */
#ifndef INGESTER_TERMINAL_H
#define INGESTER_TERMINAL_H

#include "base/file.h"

/* Removes colours, titles, links and the like, and leaves the codes that move or erase. */
void terminal_remove_styles(struct bytes *bytes);
/* Removes those too. */
void terminal_remove_codes(struct bytes *bytes);

/* Whether the text goes back over what it wrote. A lone "\r" may instead end every line. */
bool terminal_redraws(const char *text);

/* What a wide terminal shows in the end, with all that has scrolled by. */
const char *terminal_screen(struct arena *arena, const char *text);

#endif
