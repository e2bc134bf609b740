#include "explain/category.h"

#include <ctype.h>
#include <string.h>

#include "explain/symbols.h"

enum { UNTOLD, ALLOCATING, LOCKING, CALLING_KERNEL };

/* clang-format off */
const struct work work_kinds[WORK_KINDS] = {
    [UNTOLD] = { NULL, "", NULL },
    [ALLOCATING] = { "allocation and copying",
        "alloc allocate allocator allocation malloc calloc realloc free cfree dealloc deallocate "
        "memalign mallocgc newobject newarray makeslice makeslicecopy growslice grow reserve "
        "resize memcpy mempcpy memmove memset memclr bzero strcpy stpcpy strncpy strcat strdup "
        "strndup clone drop copy deepcopy arraycopy copystack duffcopy typedmemmove concat "
        "concatstrings slicebytetostring stringtoslicebyte",
        "Reuse or pre-size the buffer, or pass a reference instead of a copy." },
    [LOCKING] = { "locking",
        "lock unlock trylock rdlock wrlock spinlock mutex rwmutex rwlock futex sema semaphore "
        "semacquire semrelease",
        "Hold the lock for less work, or split what it guards." },
    [CALLING_KERNEL] = { "system calls",
        "syscall syscalls sys ioctl mmap munmap madvise mprotect brk epoll poll nanosleep usleep "
        "getpid getppid gettimeofday gettime fork execve stat fstat lstat openat",
        "Make fewer calls into the kernel: batch them, or keep what they return." },
    { "allocation and copying", "gc garbage scanobject sweep bgsweep bgscavenge",
        "Take an allocation profile to see what keeps the collector busy." },
    { "locking", "cond condvar park gopark unpark chanrecv chansend selectgo synchronized wait",
        NULL },
    { "I/O and decoding",
        "io read write pread pwrite readv writev fread fwrite fgets fputs getline fflush flush "
        "fsync fdatasync fopen recv send recvfrom sendto socket",
        "Batch or buffer the reads and writes." },
    { "I/O and decoding",
        "decode decoder parse parser unmarshal deserialize loads decompress inflate sscanf strtod "
        "strtol atoi",
        "Decode once and keep the result." },
    { "I/O and decoding",
        "encode encoder marshal serialize dumps stringify compress deflate fmt format printf "
        "fprintf sprintf snprintf vfprintf vsnprintf",
        "Format or encode only what is used, and only once." },
    { "iteration",
        "seek search bsearch find scan contains memchr memmem strlen strnlen strchr strrchr strstr",
        "Look for a scan that is repeated inside a loop, and hoist it or use an index." },
    { "iteration", "sort sorted qsort msort introsort pdqsort",
        "Sort once and keep the order, or select only the items that are needed." },
    { "hashing",
        "hash hasher hashing rehash hashmap hashtable hashbrown unordered dict lookup mapaccess "
        "mapassign mapdelete memhash strhash aeshashbody siphash",
        "Look up less often, pre-size the table, or shorten the key." },
    { "hashing", "xxhash xxh fnv murmur crc checksum digest sha md blake",
        "Hash less data, or keep the hash." },
    { NULL, "regcomp compile", "Compile once, outside the loop, and keep the result." },
    /* These say too little for advice, so they give way to whatever is beneath them. */
    { "I/O and decoding", "json xml gzip", NULL },
    { "iteration",
        "iter iterate iterator next range walk traverse foreach each cmp compare memcmp strcmp "
        "strncmp strcasecmp",
        NULL },
};
/* clang-format on */

static const struct work *work_of_word(const char *word, size_t length)
{
    for (size_t i = 0; i < WORK_KINDS; i++)
        if (words_include(work_kinds[i].words, word, length))
            return &work_kinds[i];
    return NULL;
}

/* A word starts after a sign or digit, at a capital after lower case, and at the M of "RWMutex". */
static bool starts_word(const char *name, size_t at)
{
    if (at == 0 || !isalpha((unsigned char)name[at - 1]))
        return true;
    return isupper((unsigned char)name[at]) &&
           (islower((unsigned char)name[at - 1]) || islower((unsigned char)name[at + 1]));
}

const struct work *work_of(struct arena *scratch, const struct frame *frame)
{
    const char *name = symbol_bare(scratch, frame->function);
    const char *last_slash = strrchr(name, '/');

    if (text_starts_with(frame->function, "operator new") ||
        text_starts_with(frame->function, "operator delete"))
        return &work_kinds[ALLOCATING];
    /* The folders of an import path say who wrote a function, not what it does. */
    if (last_slash)
        name = last_slash + 1;
    /* Nor does Rust's crate of collections, or the way that Python finds a module. */
    name = text_or(text_after(name, "alloc::"), name);
    if (frame->file && text_starts_with(frame->file, "<frozen importlib"))
        return &work_kinds[UNTOLD];

    const char *lower = text_lower(scratch, name);
    size_t end = strlen(name);

    for (size_t at = end; at-- > 0;) {
        if (!isalpha((unsigned char)name[at])) {
            end = at;
        } else if (starts_word(name, at)) {
            const struct work *work = work_of_word(lower + at, end - at);

            if (work)
                return work;
            end = at;
        }
    }
    return &work_kinds[frame->module && text_starts_with(frame->module, "[kernel") ? CALLING_KERNEL
                                                                                   : UNTOLD];
}

const struct work *work_of_profile(const struct profile *profile)
{
    if (text_equal(profile->kind, "allocs") || text_equal(profile->unit, "bytes"))
        return &work_kinds[ALLOCATING];
    return text_equal(profile->kind, "mutex") ? &work_kinds[LOCKING] : NULL;
}
