/*
 * Memory that belongs to one lifetime and is released all at once.
 * A zeroed struct is an empty arena. Whoever passes the arena owns the result.
 * Allocation succeeds or ends the process. One thread uses an arena at a time.
 */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct arena {
    struct arena_block *blocks;
    struct arena_cleanup *cleanups;
};

/* Zeroed and aligned for any type; never NULL, even for a count of 0. */
void *arena_alloc(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));

#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, 1, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))

/*
 * Appends a zeroed item to an array that starts as NULL with a count of 0, and gives its address.
 * The capacity is implied by the count, so only arrays grown this way may be pushed to.
 * Items move when the array grows. `items` and `count` are evaluated more than once.
 */
#define ARENA_PUSH(arena, items, count)                                                            \
    ((items) = arena_make_room(arena, (void *)(items), count, sizeof(__typeof__(*(items)))),       \
     &(items)[(count)++])
void *arena_make_room(struct arena *arena, void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));

/*
 * An array that holds `most` items, and that may be pushed to after it has been filled directly.
 * That spares the arena the smaller arrays that growing would leave behind.
 */
void *arena_reserve(struct arena *arena, size_t most, size_t size) __attribute__((returns_nonnull));

/* arena_strdup maps NULL to NULL, so optional fields copy without a test. */
char *arena_strdup(struct arena *arena, const char *text);
char *arena_strndup(struct arena *arena, const char *text, size_t length);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(struct arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);

/* Ties a foreign handle to the arena. Cleanups run on release, newest first. */
void arena_defer(struct arena *arena, void (*cleanup)(void *), void *handle);

/* Leaves the arena empty and reusable. */
void arena_release(struct arena *arena);

/*
 * From now on a large block that is released goes back to the system. That lowers the peak of a
 * command with several large phases, and slows one that keeps making such blocks.
 */
void memory_return_large_blocks(void);

/* realloc that ends the process, with the status of bad input, when memory runs out. */
void *memory_resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

#endif
