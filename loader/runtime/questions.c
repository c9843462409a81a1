#include "loader/runtime/questions.h"

static const cvet_question *find_asker(const cvet_runtime *runtime, const cvet_symbol *name)
{
    const cvet_question *question = runtime->questions;
    while (question && (question->is_waiting || question->name != name))
        question = question->next;
    return question;
}

static const cvet_question *find_wait(const cvet_runtime *runtime, pthread_t thread)
{
    const cvet_question *question = runtime->questions;
    while (question && !(question->is_waiting && pthread_equal(question->thread, thread)))
        question = question->next;
    return question;
}

/* Only the thread that would close a circle finds one, so the walk ends. */
static bool waits_for_itself(const cvet_runtime *runtime, const cvet_question *own)
{
    const cvet_question *wait = own;
    do {
        const cvet_question *asker = find_asker(runtime, wait->name);
        wait = asker ? find_wait(runtime, asker->thread) : NULL;
    } while (wait && wait != own);
    return wait;
}

static void withdraw(cvet_runtime *runtime, const cvet_question *question)
{
    cvet_question **link = &runtime->questions;
    while (*link != question)
        link = &(*link)->next;
    *link = question->next;
}

bool cvet_begin_question(cvet_call *call, const cvet_symbol *name, cvet_question *question)
{
    cvet_runtime *runtime = call->runtime;
    pthread_mutex_lock(&runtime->lock);
    *question = (cvet_question){runtime->questions, name, pthread_self(), true};
    runtime->questions = question;
    bool is_circular = false;
    while (find_asker(runtime, name) && !(is_circular = waits_for_itself(runtime, question)))
        pthread_cond_wait(&runtime->changed, &runtime->lock);
    question->is_waiting = false;
    if (is_circular)
        withdraw(runtime, question);
    pthread_mutex_unlock(&runtime->lock);
    return !is_circular
           || cvet_throw(call, CVET_JVM_ClassCircularityError, NULL,
                         "%s is needed by the callback that is to find it",
                         cvet_spell_class(call->arena, cvet_symbol_text(name), CVET_QUALIFIED));
}

void cvet_end_question(cvet_call *call, cvet_question *question)
{
    cvet_runtime *runtime = call->runtime;
    pthread_mutex_lock(&runtime->lock);
    withdraw(runtime, question);
    pthread_cond_broadcast(&runtime->changed);
    pthread_mutex_unlock(&runtime->lock);
}
