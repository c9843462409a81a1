/* bench_measure OUTPUT COMMAND...: runs the command with its standard output in OUTPUT, and prints
 * its wall seconds, CPU seconds, peak MiB and exit status. time(1) is too coarse for one class. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv)
{
    posix_spawn_file_actions_t actions;
    if (argc < 3 || posix_spawn_file_actions_init(&actions) != 0
        || posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, argv[1],
                                            O_WRONLY | O_CREAT | O_TRUNC, 0666)
               != 0) {
        (void)fputs("usage: bench_measure OUTPUT COMMAND...\n", stderr);
        return 2;
    }
    double start = now();
    pid_t child;
    int error = posix_spawnp(&child, argv[2], &actions, NULL, argv + 2, environ);
    posix_spawn_file_actions_destroy(&actions);
    int status;
    struct rusage usage;
    if (error != 0 || wait4(child, &status, 0, &usage) < 0) {
        (void)fprintf(stderr, "cannot run %s: %s\n", argv[2], strerror(error));
        return 2;
    }
    printf("%.6f %.6f %.1f %d\n", now() - start, seconds(usage.ru_utime) + seconds(usage.ru_stime),
           (double)usage.ru_maxrss / 1024,
           WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    return 0;
}
