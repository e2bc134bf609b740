#include "base/arena.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Blocks double between these sizes, so a scratch arena is cheap and a large one has few. */
enum { FIRST_BLOCK = 2048, LARGEST_BLOCK = 1 << 20, FIRST_CAPACITY = 4 };

/* Status 1 belongs to the verdict alone, and input too large for the machine is bad input. */
enum { EXIT_OUT_OF_MEMORY = 2 };

/* AddressSanitizer can only see an overrun if each allocation is a block of its own. */
#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
enum { SHARES_BLOCKS = false };
#else
enum { SHARES_BLOCKS = true };
#endif

struct arena_block {
    struct arena_block *next;
    size_t used;
    size_t size;
    alignas(max_align_t) unsigned char bytes[];
};

struct arena_cleanup {
    struct arena_cleanup *next;
    void (*run)(void *);
    void *handle;
};

static _Noreturn void out_of_memory(void)
{
    fputs("benchgate: error: out of memory\n", stderr);
    _Exit(EXIT_OUT_OF_MEMORY);
}

static size_t total_size(size_t count, size_t size)
{
    if (size != 0 && count > SIZE_MAX / 2 / size)
        out_of_memory();
    return count * size;
}

void *memory_resize(void *memory, size_t count, size_t size)
{
    size_t total = total_size(count, size);

    memory = realloc(memory, total ? total : 1);
    if (!memory)
        out_of_memory();
    return memory;
}

void memory_return_large_blocks(void)
{
    /* Left to itself, glibc raises this threshold whenever such a block is freed. */
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK / 2);
#endif
}

static struct arena_block *add_block(struct arena_block **place, size_t size)
{
    struct arena_block *block = calloc(1, sizeof *block + size);

    if (!block)
        out_of_memory();
    block->size = size;
    block->next = *place;
    *place = block;
    return block;
}

static struct arena_block *block_with_room(struct arena *arena, size_t size)
{
    struct arena_block *current = arena->blocks;
    size_t usual = current ? current->size * 2 : FIRST_BLOCK;

    if (!SHARES_BLOCKS)
        return add_block(&arena->blocks, size);
    if (current && current->size - current->used >= size)
        return current;
    if (usual > LARGEST_BLOCK)
        usual = LARGEST_BLOCK;
    if (size <= usual / 4)
        return add_block(&arena->blocks, usual);
    /* A large request goes behind the current block, whose free space stays in use. */
    return add_block(current && size > LARGEST_BLOCK / 4 ? &current->next : &arena->blocks,
                     size > usual ? size : usual);
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    size_t total = total_size(count, size);

    if (SHARES_BLOCKS)
        total = (total + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);

    struct arena_block *block = block_with_room(arena, total);

    block->used += total;
    return block->bytes + block->used - total;
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_alloc(arena, count, size);

    return count ? memcpy(copy, items, count * size) : copy;
}

void *arena_reserve(struct arena *arena, size_t most, size_t size)
{
    size_t capacity = FIRST_CAPACITY;

    while (capacity < most)
        capacity = total_size(capacity, 2);
    return arena_alloc(arena, capacity, size);
}

void *arena_make_room(struct arena *arena, void *items, size_t count, size_t size)
{
    bool is_full = count >= FIRST_CAPACITY && (count & (count - 1)) == 0;

    if (!items)
        return arena_alloc(arena, FIRST_CAPACITY, size);
    if (is_full)
        return memcpy(arena_alloc(arena, count * 2, size), items, count * size);
    /* The caller may have lowered the count, which leaves an old item in this place. */
    memset((char *)items + count * size, 0, size);
    return items;
}

char *arena_strdup(struct arena *arena, const char *text)
{
    return text ? arena_strndup(arena, text, strlen(text)) : NULL;
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1, 1);

    return length ? memcpy(copy, text, length) : copy;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list args)
{
    va_list again;

    va_copy(again, args);
    int length = vsnprintf(NULL, 0, format, args);

    if (length < 0)
        out_of_memory();

    char *text = arena_alloc(arena, (size_t)length + 1, 1);

    vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    char *text = arena_vprintf(arena, format, args);

    va_end(args);
    return text;
}

void arena_defer(struct arena *arena, void (*cleanup)(void *), void *handle)
{
    struct arena_cleanup *entry = ARENA_NEW(arena, struct arena_cleanup);

    *entry = (struct arena_cleanup){ arena->cleanups, cleanup, handle };
    arena->cleanups = entry;
}

void arena_release(struct arena *arena)
{
    for (struct arena_cleanup *entry = arena->cleanups; entry; entry = entry->next)
        entry->run(entry->handle);
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;

        arena->blocks = block->next;
        free(block);
    }
    arena->cleanups = NULL;
}
