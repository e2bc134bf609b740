#include "base/platform.h"

#include <string.h>

#include "base/text.h"

/*
 * `words` are sought in the text's slug between hyphens, so "-x-" is the word x and "-x" any word
 * that starts with it. They are separated by "|", and the first row that matches wins.
 */
struct spelling {
    const char *words;
    const char *name;
    const char *uname;
};

static const struct spelling systems[] = {
    { "-darwin|-macos|-mac-os-|-osx-|-os-x-", "darwin", "Darwin" },
    { "linux|ubuntu|-debian|-fedora|-centos|-alpine|-red-hat-|-rhel|suse-|-amzn|-mariner|-manjaro|"
      "-nixos|-pop-os-",
      "linux", "Linux" },
    { "-windows|-win32-|-win64-", "win32", "Windows_NT" },
    { "-freebsd", "freebsd", "FreeBSD" },
    { 0 },
};

/* BenchmarkDotNet's "64bit" says less than a name, so it comes last. */
static const struct spelling architectures[] = {
    { "-arm64|-aarch64-|-armv8|-arm-8-", "arm64", NULL },
    { "-x64-|-x86-64-|-amd64-", "x64", NULL },
    { "-x86-|-386-|-i386-|-i486-|-i586-|-i686-|-ia32-", "ia32", NULL },
    { "-ppc64", "ppc64", NULL },
    { "-s390x-", "s390x", NULL },
    { "-riscv64", "riscv64", NULL },
    { "-arm-|-armv", "arm", NULL },
    { "-64bit-|-64-bit-", "x64", NULL },
    { "-32bit-|-32-bit-", "ia32", NULL },
    { 0 },
};

/* With no match, the empty row that ends the table. */
static const struct spelling *find(struct arena *scratch, const struct spelling *table,
                                   const char *text)
{
    const char *slug = arena_printf(scratch, "-%s-", text_slug(scratch, text_or(text, "")));

    for (; table->words; table++) {
        struct strings words = text_split(scratch, table->words, '|');

        for (size_t i = 0; i < words.count; i++)
            if (strstr(slug, words.items[i]))
                return table;
    }
    return table;
}

const char *platform_named_in(struct arena *scratch, const char *text)
{
    return find(scratch, systems, text)->name;
}

const char *system_named_in(struct arena *scratch, const char *text)
{
    return find(scratch, systems, text)->uname;
}

const char *architecture_named_in(struct arena *scratch, const char *text)
{
    return find(scratch, architectures, text)->name;
}
