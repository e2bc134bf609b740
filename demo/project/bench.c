/* Prints a row for each benchmark that its argument names, or for all. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "words.h"

enum { TEXT_SIZE = 1 << 14, CALLS = 20, TRIES = 100 };

static char text[TEXT_SIZE];

/* The processor time of the best try, which other programs disturb least. */
static double nanoseconds_for(size_t (*work)(const char *text))
{
    double best = 0;

    for (int attempt = 0; attempt < TRIES; attempt++) {
        struct timespec start;
        struct timespec end;

        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
        for (int call = 0; call < CALLS; call++)
            work(text);
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);

        double taken =
            (double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec);

        best = attempt == 0 || taken < best ? taken : best;
    }
    return best / CALLS;
}

int main(int count, char **arguments)
{
    for (size_t i = 0; i + 1 < TEXT_SIZE; i++)
        text[i] = "to be or not "[i % 13];
    puts("scenario,metric,unit,value");
    if (count < 2 || strstr(arguments[1], "count"))
        printf("count,duration_ns,ns,%.0f\n", nanoseconds_for(words_count));
    if (count < 2 || strstr(arguments[1], "hash"))
        printf("hash,duration_ns,ns,%.0f\n", nanoseconds_for(words_hash));
    return 0;
}
