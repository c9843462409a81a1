#include "loader/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

typedef struct {
    void (*task)(void *context, unsigned worker, size_t index);
    void *context;
    size_t count;
    atomic_size_t next_index;
    atomic_uint next_worker;
} task_queue;

unsigned cvet_available_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

static void drain(task_queue *queue, unsigned worker)
{
    for (size_t index; (index = atomic_fetch_add(&queue->next_index, 1)) < queue->count;)
        queue->task(queue->context, worker, index);
}

static void *run_thread(void *argument)
{
    task_queue *queue = argument;
    drain(queue, atomic_fetch_add(&queue->next_worker, 1));
    return NULL;
}

void cvet_run_in_parallel(unsigned jobs, size_t count,
                          void (*task)(void *context, unsigned worker, size_t index), void *context)
{
    task_queue queue = {.task = task, .context = context, .count = count, .next_worker = 1};
    pthread_t threads[CVET_MOST_JOBS];
    unsigned started = 0;
    while (started + 1 < jobs && started + 1 < count && started + 1 < CVET_MOST_JOBS
           && pthread_create(&threads[started], NULL, run_thread, &queue) == 0)
        started++;
    drain(&queue, 0);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
