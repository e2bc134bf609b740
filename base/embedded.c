#include "base/embedded.h"

#include "base/text.h"

const struct embedded_file *embedded_list(const char *prefix, size_t *count)
{
    const struct embedded_file *first = embedded_files;

    while (first->path && !text_starts_with(first->path, prefix))
        first++;
    for (*count = 0; text_starts_with(first[*count].path, prefix);)
        ++*count;
    return first;
}

const char *embedded_text(const char *path)
{
    size_t count;
    const struct embedded_file *file = embedded_list(path, &count);

    return text_equal(file->path, path) ? file->text : NULL;
}
