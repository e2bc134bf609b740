#include "explain/theme.h"

#include <ctype.h>
#include <string.h>

#include "explain/symbols.h"

static const struct {
    const char *name;
    const char *words;
    const char *advice;
} themes[THEME_COUNT] = {
    [THEME_NONE] = {
        "computation",
        "",
        "Check how often this line runs, and whether its result can be kept or done without.",
    },
    [THEME_ALLOCATION] = {
        "allocation and copying",
        "alloc allocate allocator allocation malloc calloc realloc free cfree dealloc deallocate "
        "memalign mallocgc newobject newarray makeslice makeslicecopy growslice grow reserve "
        "resize memcpy mempcpy memmove memset memclr bzero strcpy stpcpy strncpy strcat strdup "
        "strndup clone drop copy deepcopy arraycopy copystack duffcopy typedmemmove concat concatstrings "
        "slicebytetostring stringtoslicebyte gc garbage scanobject sweep bgsweep bgscavenge",
        "Reuse or pre-size the buffer, or pass a reference instead of a copy.",
    },
    [THEME_LOCKING] = {
        "locking",
        "lock unlock trylock rdlock wrlock spinlock mutex rwmutex rwlock futex sema semaphore "
        "semacquire semrelease cond condvar park gopark unpark chanrecv chansend selectgo "
        "synchronized wait",
        "Hold the lock for less work, or split what it guards.",
    },
    [THEME_IO] = {
        "I/O and decoding",
        "io read write pread pwrite readv writev fread fwrite fgets fputs getline fflush flush "
        "fsync fdatasync fopen recv send recvfrom sendto socket decode decoder encode encoder parse "
        "parser marshal unmarshal serialize deserialize json xml compress decompress inflate "
        "deflate gzip printf fprintf sprintf snprintf vfprintf vsnprintf sscanf strtod strtol atoi",
        "Batch or buffer the calls, or decode once and keep the result.",
    },
    [THEME_ITERATION] = {
        "iteration",
        "iter iterate iterator next seek search bsearch find scan range walk traverse foreach each "
        "contains sort sorted qsort msort introsort pdqsort cmp compare memcmp memchr memmem "
        "strlen strnlen strcmp strncmp strcasecmp strchr strrchr strstr",
        "Look for a scan or sort that is repeated inside a loop, and hoist it or use an index.",
    },
    [THEME_HASHING] = {
        "hashing",
        "hash hasher hashing rehash hashmap hashtable hashbrown unordered dict lookup mapaccess "
        "mapassign mapdelete memhash strhash aeshashbody siphash xxhash xxh fnv murmur crc "
        "checksum digest sha md blake",
        "Hash less often or over less data: keep the hash, pre-size the table, or shorten the key.",
    },
    [THEME_SYSTEM_CALLS] = {
        "system calls",
        "syscall syscalls sys ioctl mmap munmap madvise mprotect brk epoll poll nanosleep usleep "
        "getpid getppid gettimeofday gettime fork execve stat fstat lstat openat",
        "Make fewer calls into the kernel: batch them, or keep what they return.",
    },
};

static enum theme theme_of_word(const char *word, size_t length)
{
    for (enum theme theme = THEME_ALLOCATION; theme < THEME_COUNT; theme++)
        if (words_include(themes[theme].words, word, length))
            return theme;
    return THEME_NONE;
}

/* A word starts after a sign or digit, at a capital after lower case, and at the M of "RWMutex". */
static bool starts_word(const char *name, size_t at)
{
    if (at == 0 || !isalpha((unsigned char)name[at - 1]))
        return true;
    return isupper((unsigned char)name[at]) &&
           (islower((unsigned char)name[at - 1]) || islower((unsigned char)name[at + 1]));
}

enum theme theme_of(struct arena *scratch, const struct frame *frame)
{
    const char *name = symbol_bare(scratch, frame->function);
    const char *last_slash = strrchr(name, '/');

    if (text_starts_with(frame->function, "operator new") ||
        text_starts_with(frame->function, "operator delete"))
        return THEME_ALLOCATION;
    /* The folders of an import path say who wrote a function, not what it does. */
    if (last_slash)
        name = last_slash + 1;

    const char *lower = text_lower(scratch, name);
    size_t end = strlen(name);

    for (size_t at = end; at-- > 0;) {
        if (!isalpha((unsigned char)name[at])) {
            end = at;
        } else if (starts_word(name, at)) {
            enum theme theme = theme_of_word(lower + at, end - at);

            if (theme != THEME_NONE)
                return theme;
            end = at;
        }
    }
    return frame->module && text_starts_with(frame->module, "[kernel") ? THEME_SYSTEM_CALLS
                                                                       : THEME_NONE;
}

const char *theme_name(enum theme theme)
{
    return themes[theme].name;
}

const char *theme_advice(enum theme theme)
{
    return themes[theme].advice;
}
