/* Operating systems and architectures, from each harness's words to uname's and Node's. */
#include <string.h>

#include "ingester/reader.h"

struct meaning {
    const char *words; /* separated by "|" */
    const char *name;
    const char *type;
};

static const struct meaning systems[] = {
    { "darwin|macos|mac os|os x|osx", "darwin", "Darwin" },
    { "linux|ubuntu|debian|fedora|centos|alpine|red hat|rhel|suse|amzn|mariner|manjaro|nixos",
      "linux", "Linux" },
    { "windows|win32|win64", "win32", "Windows_NT" },
    { "freebsd", "freebsd", "FreeBSD" },
    { NULL, NULL, NULL },
};

static const struct meaning architectures[] = {
    { "arm64|aarch64|armv8", "arm64", NULL },
    { "x64|x86_64|x86-64|amd64|64bit|64-bit", "x64", NULL },
    { "x86|386|i686|ia32|32bit|32-bit", "ia32", NULL },
    { "ppc64", "ppc64", NULL },
    { "s390x", "s390x", NULL },
    { "riscv64", "riscv64", NULL },
    { "arm", "arm", NULL },
    { NULL, NULL, NULL },
};

static const struct meaning *find_meaning(struct arena *arena, const struct meaning *table,
                                          const char *text)
{
    const char *lower = text_lower(arena, text_or(text, ""));

    for (; table->words; table++) {
        struct strings words = text_split(arena, table->words, '|');

        for (size_t i = 0; i < words.count; i++)
            if (strstr(lower, words.items[i]))
                return table;
    }
    return NULL;
}

void reader_system(struct reader *reader, const char *os, const char *arch)
{
    const struct meaning *system = find_meaning(reader->scratch, systems, os);
    const struct meaning *architecture = find_meaning(reader->scratch, architectures, arch);

    if (system) {
        reader->host.os_platform = system->name;
        reader->host.os_type = system->type;
    }
    if (architecture)
        reader->host.os_arch = architecture->name;
}
