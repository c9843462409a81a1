/* Hints to gcc and clang. */
#ifndef CVET_PARSER_COMPILER_H
#define CVET_PARSER_COMPILER_H

/* Forced inlining makes the verifier's loops so large that instrumenting them takes many minutes.
 */
#if defined(CVET_IS_INSTRUMENTED) || !defined(__OPTIMIZE__)
#define CVET_INLINE static inline
#else
#define CVET_INLINE static inline __attribute__((always_inline))
#endif

#define CVET_NOT_INLINE __attribute__((noinline))
#define CVET_COLD __attribute__((cold, noinline))
#define CVET_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define CVET_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define CVET_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define CVET_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
