/* Cachegrind's output: Callgrind's format with no calls, so that each stack is one line. */
#include <string.h>

#include "explain/readers/reader.h"

bool cachegrind_recognises(const struct bytes *input)
{
    return (text_starts_with(input->data, "events:") || strstr(input->data, "\nevents:")) &&
           strstr(input->data, "\nfn=");
}

bool cachegrind_read(struct builder *builder, const struct bytes *input, struct error *err)
{
    return callgrind_read(builder, input, err);
}
