/* What GitHub's runner takes from a step without a token. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/utf8.h"
#include "ci/post.h"

enum { ANNOTATIONS_PER_LEVEL = 10, TITLE_LIMIT = 255, MESSAGE_LIMIT = 4000 };
enum { STEP_SUMMARY_LIMIT = 1 << 20 };

static void add_command_text(struct buf *out, const char *text, size_t limit, const char *special)
{
    struct buf visible = { 0 };

    escape_terminal(&visible, text_or(text, ""));
    for (size_t i = 0, length = utf8_prefix(buf_text(&visible), limit); i < length; i++) {
        if (strchr(special, visible.data[i]))
            buf_printf(out, "%%%02X", (unsigned)visible.data[i]);
        else
            buf_add_char(out, visible.data[i]);
    }
    buf_release(&visible);
}

static void annotate(const struct post *post)
{
    size_t counts[2] = { 0 };
    struct buf lines = { 0 };

    for (size_t i = 0; i < post->annotation_count; i++) {
        const struct annotation *annotation = &post->annotations[i];

        if (counts[annotation->is_error]++ >= ANNOTATIONS_PER_LEVEL)
            continue;
        buf_printf(&lines, "::%s title=", annotation->is_error ? "error" : "warning");
        add_command_text(&lines, annotation->title, TITLE_LIMIT, "%:,");
        buf_add(&lines, "::");
        add_command_text(&lines, annotation->message, MESSAGE_LIMIT, "%");
        buf_add_char(&lines, '\n');
    }
    fputs(buf_text(&lines), stderr);
    buf_release(&lines);
}

/* Each value is made one line, so that none can start an output of its own. */
static bool write_outputs(const struct post *post, struct error *err)
{
    const char *path = env_text("GITHUB_OUTPUT");
    struct buf lines = { 0 };

    for (size_t i = 0; i < post->outputs.count; i++) {
        escape_terminal(&lines, post->outputs.items[i]);
        buf_add_char(&lines, '\n');
    }

    bool ok = !path || file_append(path, buf_text(&lines), lines.length, err);

    buf_release(&lines);
    return ok || error_wrap(err, "could not write the step's outputs");
}

/* The runner drops an oversized summary whole, and the step may have written to it already. */
static bool write_summary(const struct post *post, struct error *err)
{
    const char *path = env_text("GITHUB_STEP_SUMMARY");
    const char *choices[] = { post->summary, post->comment };
    struct stat file;

    if (!path)
        return true;

    size_t used = stat(path, &file) == 0 ? (size_t)file.st_size : 0;

    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (used + strlen(choices[i]) < STEP_SUMMARY_LIMIT)
            return (file_append(path, choices[i], strlen(choices[i]), err) &&
                    file_append(path, "\n", 1, err)) ||
                   error_wrap(err, "could not write the step's summary");
    return true;
}

bool post_to_runner(const struct environment *environment, const struct post *post,
                    struct error *err)
{
    if (!text_equal(environment->service, SERVICE_GITHUB_ACTIONS))
        return true;
    annotate(post);
    return write_outputs(post, err) && write_summary(post, err);
}
