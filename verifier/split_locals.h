/* Where an aload may find a number or a return address, HotSpot rewrites the method, so that the
 * local's references go to a new local. */
#ifndef CVET_VERIFIER_SPLIT_LOCALS_H
#define CVET_VERIFIER_SPLIT_LOCALS_H

#include "verifier/coarse_frame.h"

/* After a pass: makes the splits that it asked for. */
bool cvet_split_locals(cvet_coarse_frame *frame);

/* After the last: the rewritten code must not be too long. */
bool cvet_check_rewritten_size(cvet_coarse_frame *frame);

#endif
