/* No sanitizer sees a leaked file descriptor, so fixtures count them before and after each test. */
#ifndef CVET_TESTS_SUPPORT_DESCRIPTORS_H
#define CVET_TESTS_SUPPORT_DESCRIPTORS_H

#include <fcntl.h>

/* New descriptors take the lowest free numbers, so a leak shows among the first few. */
static inline int cvet_count_descriptors(void)
{
    int count = 0;
    for (int descriptor = 0; descriptor < 256; descriptor++)
        count += fcntl(descriptor, F_GETFD) != -1;
    return count;
}

#endif
