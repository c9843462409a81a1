/* For targets whose input starts with a class file. A target that includes this header is fuzzed
 * with the structure-aware mutator and the class-file dictionary. */
#ifndef CVET_FUZZ_CLASS_INPUT_H
#define CVET_FUZZ_CLASS_INPUT_H

#include "classvet/scan.h"
#include "fuzz/harness.h"

/* Small, so that no input is slow. */
#define CVET_FUZZ_LIMITS                                                                           \
    {                                                                                              \
        .class_bytes = 1 << 18, .work = 1 << 15, .frame_bytes = 1 << 18, .hierarchy_depth = 8,     \
        .annotation_depth = 8, .archive_entries = 50, .inflated_bytes = 1 << 20,                   \
    }

/* Runs one stage of the verifier on a class, in each way that it can be run, and compares. */
void cvet_fuzz_stage(cvet_bytes input, cvet_stage stage);

enum {
    CVET_MOST_FUZZED_CLASSES = 8
};

/* Options that scan `input`, which is class files end to end, or else one input of any kind. */
cvet_scan_options cvet_fuzzed_application(cvet_bytes input,
                                          cvet_input inputs[static CVET_MOST_FUZZED_CLASSES]);

#endif
