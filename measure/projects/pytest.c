#include "base/buf.h"
#include "measure/projects/proposal.h"
#include "measure/projects/survey.h"

#define PYTHON ".venv/bin/python"
#define FIXTURE_USE "def .*[(, ]benchmark[,:)]|^ +benchmark(\\(|\\.pedantic|,)"

static bool has_any(struct arena *arena, const char *names)
{
    struct strings each = text_split(arena, names, '|');

    for (size_t i = 0; i < each.count; i++)
        if (path_is_file(each.items[i]))
            return true;
    return false;
}

static bool is_package(struct arena *arena)
{
    return path_is_file("setup.py") ||
           survey_match(arena, survey_text(arena, "pyproject.toml"), "\\[(project|build-system)]");
}

/* Each side gets an environment of its own, so that neither imports the other's code. */
static const char *build_command(struct arena *arena)
{
    struct strings lists =
        text_split(arena,
                   "requirements.txt requirements-dev.txt requirements-test.txt "
                   "dev-requirements.txt test-requirements.txt tests/requirements.txt",
                   ' ');
    const char *table = survey_match(arena, survey_text(arena, "pyproject.toml"),
                                     "optional-dependencies]((\n+[^[\n][^\n]*)*)");
    struct strings extras =
        survey_matches(arena, text_or(table, ""), "\n(tests?|testing|bench[a-z]*) *=");
    struct buf command = { 0 };

    buf_add(&command, "python3 -m venv .venv && " PYTHON " -m pip install -q pytest-benchmark");
    for (size_t i = 0; i < lists.count; i++)
        if (path_is_file(lists.items[i]))
            buf_printf(&command, " -r %s", lists.items[i]);
    if (is_package(arena) && extras.count)
        buf_printf(&command, " -e '.[%s]'", strings_join(arena, &extras, ","));
    else if (is_package(arena))
        buf_add(&command, " -e .");
    return buf_finish(&command, arena);
}

/* Folders, so that a new file is found too; but pytest collects other names only when told. */
static const char *run_command(struct arena *arena, const struct strings *files)
{
    struct strings places = { 0 };

    for (size_t i = 0; i < files->count; i++) {
        const char *name = path_base_name(files->items[i]);
        bool is_collected = text_starts_with(name, "test_") || text_ends_with(name, "_test.py");

        if (!text_equal(name, "conftest.py"))
            strings_note(arena, &places, " %s",
                         survey_word(arena, is_collected ? path_folder(arena, files->items[i])
                                                         : files->items[i]));
    }
    return arena_printf(arena,
                        "%s" PYTHON " -m pytest -q --benchmark-only --benchmark-max-time=0.5 "
                        "--benchmark-json=" RESULTS_FILE "%s",
                        !is_package(arena) && path_is_folder("src") ? "PYTHONPATH=src " : "",
                        strings_join(arena, &places, ""));
}

void propose_pytest(struct arena *arena, struct proposals *out)
{
    struct strings files = survey_files(arena, "*test*.py|*bench*.py", FIXTURE_USE);

    if (!has_any(arena, "pyproject.toml|setup.py|setup.cfg|pytest.ini|tox.ini|conftest.py|"
                        "requirements.txt") &&
        (files.count == 0 || out->count))
        return;

    const char *run = run_command(arena, &files);

    *ARENA_PUSH(arena, out->items, out->count) = (struct proposal){
        .name = "pytest",
        .description = "Python, with pytest-benchmark",
        .recipe = { .build = build_command(arena),
                    .run = run,
                    .only = arena_printf(arena, "%s -k {names}", run),
                    .output = RESULTS_FILE },
        .benchmark_files = survey_benchmark_files(arena, &files, "*.py"),
        .lacking = files.count ? NULL : "add a test that uses pytest-benchmark's fixture",
        .image = "python:3",
    };
}
