/* How two copies of a class differ. */
#ifndef CVET_LINKER_CONFLICTS_COMPARE_H
#define CVET_LINKER_CONFLICTS_COMPARE_H

#include "classvet/inquiry.h"

/* Sets all but the duplicate's name, in `arena`. Either copy may have NULL data. Either arena is
 * exhausted when memory runs out. */
void cvet_find_difference(cvet_bytes winner, cvet_bytes hidden, cvet_arena *scratch,
                          cvet_arena *arena, cvet_duplicate *duplicate);

#endif
