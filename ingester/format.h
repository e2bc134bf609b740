/*
 * A format is one file under formats/ that defines a `struct format`, and one row in formats.c.
 * Recognising is apart from parsing, so that a damaged file gets its own format's diagnosis.
 */
#ifndef INGESTER_FORMAT_H
#define INGESTER_FORMAT_H

#include "ingester/input.h"
#include "ingester/reader.h"

/* Any of the three pairs of functions may be absent. Callers add the file's name to errors. */
struct format {
    const char *name;
    const char *source;        /* of its rows; NULL where the rows name their own */
    const char *title;         /* "JMH JSON" */
    const char *command;       /* what produces it */
    const char *default_input; /* read when --source is given with no path; may be NULL */

    /*
     * Each JSON document of a file goes to the first format that recognises it. A damaged one is
     * offered as far as it could be read, so test keys that come early. An array of numbers under
     * the key "samples" is left unread: take it with json_need_numbers.
     */
    bool (*recognises_json)(const cJSON *document);
    bool (*parse_json)(struct reader *reader, const cJSON *document, struct error *err);
    /* Optional: runs after a file's last document, to use what reader_state has gathered. */
    bool (*finish_json)(struct reader *reader, struct error *err);

    /* The rest of a file goes to every format of another source that recognises it as text. */
    bool is_whole_text; /* except that this one is asked first, and only for a whole file */
    bool (*recognises_text)(const struct input *in);
    bool (*parse_text)(struct reader *reader, const struct input *in, struct error *err);

    /* A folder that a format recognises is read by it alone, subfolders included. */
    bool (*recognises_folder)(struct arena *scratch, const char *path);
    bool (*parse_folder)(struct reader *reader, const char *path, struct error *err);
};

/* In the order in which they are asked; ends with NULL. */
extern const struct format *const formats[];

#endif
