/* Where an aload may find a number or a return address, HotSpot rewrites the method, so that the
 * local's references go to a new local. */
#ifndef CVET_VERIFIER_SPLIT_LOCALS_H
#define CVET_VERIFIER_SPLIT_LOCALS_H

#include "verifier/coarse_frame.h"
#include "verifier/relocation.h"

/* After a pass: makes the splits that it asked for. */
bool cvet_split_locals(cvet_coarse_frame *frame, cvet_relocation *relocation);

#endif
