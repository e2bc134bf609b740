#include "measure/projects/survey.h"

#include <regex.h>
#include <string.h>

#include "base/buf.h"
#include "base/decode.h"
#include "ci/git_command.h"

#define OTHERS_FOLDERS "node_modules|site-packages|target|vendor|third_party|_deps|obj"
#define PLAIN_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_+-./:=@"

static void add_pathspecs(struct arena *arena, struct strings *arguments, const char *start,
                          const char *names, const char *end)
{
    struct strings each = text_split(arena, names, '|');

    for (size_t i = 0; i < each.count; i++)
        strings_note(arena, arguments, "%s%s%s", start, each.items[i], end);
}

struct strings survey_files(struct arena *arena, const char *names, const char *regex)
{
    struct strings arguments = text_split(arena, "grep --no-index --exclude-standard -zliEe", ' ');
    struct strings files = { 0 };
    struct process_result result;

    strings_add(arena, &arguments, regex);
    strings_add(arena, &arguments, "--");
    add_pathspecs(arena, &arguments, ":(glob)**/", names, "");
    add_pathspecs(arena, &arguments, ":(glob,exclude)**/", OTHERS_FOLDERS, "/**");
    strings_add(arena, &arguments, NULL);
    if (!git_run(arena, arguments.items, &result))
        return files;
    for (const char *path = result.out.data; *path; path += strlen(path) + 1)
        if (!strpbrk(path, "\r\n"))
            strings_add(arena, &files, path);
    strings_sort(&files);
    return files;
}

const char *survey_text(struct arena *arena, const char *path)
{
    struct error ignored = { 0 };
    struct bytes text;
    bool is_read = file_read(arena, path, &text, &ignored) && decode_text(arena, &text, &ignored);

    struct strings parts = text_split(arena, is_read ? text.data : "", '\r');

    error_clear(&ignored);
    return strings_join(arena, &parts, "");
}

struct strings survey_matches(struct arena *arena, const char *text, const char *regex)
{
    struct strings groups = { 0 };
    regex_t compiled;
    regmatch_t match[2];

    if (regcomp(&compiled, regex, REG_EXTENDED | REG_ICASE) != 0)
        return groups;
    for (; *text && regexec(&compiled, text, COUNT_OF(match), match, 0) == 0;
         text += match[0].rm_eo)
        strings_add(
            arena, &groups,
            arena_strndup(arena, text + match[1].rm_so, (size_t)(match[1].rm_eo - match[1].rm_so)));
    regfree(&compiled);
    return groups;
}

const char *survey_match(struct arena *arena, const char *text, const char *regex)
{
    struct strings groups = survey_matches(arena, text, regex);

    return groups.count ? groups.items[0] : NULL;
}

struct strings survey_benchmark_files(struct arena *arena, const struct strings *files,
                                      const char *source_names)
{
    struct strings kept = { 0 };

    for (size_t i = 0; i < files->count; i++)
        if (survey_match(arena, files->items[i], "(bench|test)"))
            strings_add(arena, &kept, files->items[i]);
    return survey_files(arena, source_names, ".").count > kept.count ? kept : (struct strings){ 0 };
}

const char *survey_word(struct arena *arena, const char *text)
{
    struct strings parts = text_split(arena, text, '\'');

    if (!text[strspn(text, PLAIN_CHARACTERS)])
        return text;
    return arena_printf(arena, "'%s'", strings_join(arena, &parts, "'\\''"));
}
