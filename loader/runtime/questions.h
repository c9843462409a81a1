/* Letting one thread at a time ask a loader's callback for a class. */
#ifndef CVET_LOADER_RUNTIME_QUESTIONS_H
#define CVET_LOADER_RUNTIME_QUESTIONS_H

#include "loader/runtime/call.h"

/* Lives on the stack of the thread that has it. */
typedef struct cvet_question {
    struct cvet_question *next;
    const cvet_symbol *name;
    pthread_t thread;
    bool is_waiting; /* for another thread to finish asking */
} cvet_question;

/* Waits for this thread's turn. Fails with ClassCircularityError if that would never come, because
 * the answer depends on the question. End only a question that has begun. */
CVET_MUST_USE bool cvet_begin_question(cvet_call *call, const cvet_symbol *name,
                                       cvet_question *question);
void cvet_end_question(cvet_call *call, cvet_question *question);

#endif
