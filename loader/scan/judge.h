/* The record of one class entry. */
#ifndef CVET_LOADER_SCAN_JUDGE_H
#define CVET_LOADER_SCAN_JUDGE_H

#include "loader/scan/deployment.h"

typedef struct {
    const cvet_deployment *deployment;
    cvet_worker *worker;
    cvet_arena *arena; /* takes the record's strings and findings */
} cvet_judge;

/* Defines and links the entry's class as itself. False when memory runs out. */
CVET_MUST_USE bool cvet_judge_entry(const cvet_judge *judge, cvet_class_entry *entry,
                                    cvet_record *record);

/* Starts fetching what judging the entries will need. */
void cvet_prefetch_entries(const cvet_class_entry *entries, size_t count);

#endif
