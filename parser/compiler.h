/* Hints to gcc and clang. */
#ifndef CVET_PARSER_COMPILER_H
#define CVET_PARSER_COMPILER_H

#include <stddef.h>
#include <stdint.h>

/* Forced inlining makes the verifier's loops so large that instrumenting them takes many minutes.
 */
#if defined(CVET_IS_INSTRUMENTED) || !defined(__OPTIMIZE__)
#define CVET_INLINE static inline
#else
#define CVET_INLINE static inline __attribute__((always_inline))
#endif

enum {
    CVET_CACHE_LINE = 64
};

/* Whether to skip a check of something too small to fail it. Sanitizer builds do not, so that tests
 * and fuzzers reach the check. */
#ifdef CVET_IS_INSTRUMENTED
#define CVET_IS_TOO_SMALL(condition) ((void)(condition), 0)
#else
#define CVET_IS_TOO_SMALL(condition) (condition)
#endif

/* Any address will do, which is why it is no pointer. */
CVET_INLINE void cvet_prefetch(uintptr_t address)
{
    __builtin_prefetch((const void *)address); // NOLINT(performance-no-int-to-ptr)
}

CVET_INLINE void cvet_prefetch_lines(uintptr_t start, size_t count)
{
    for (size_t line = 0; line < count; line++)
        cvet_prefetch(start + line * CVET_CACHE_LINE);
}

#define CVET_NOT_INLINE __attribute__((noinline))
#define CVET_CONST __attribute__((const)) /* so that a call can be put off, or left out */
#define CVET_COLD __attribute__((cold, noinline))
#define CVET_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define CVET_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define CVET_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/* Stops the compiler from putting off the work of finding this value. */
#define CVET_COMPUTE_NOW(variable) __asm__ volatile("" : "+r"(variable))
#define CVET_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
