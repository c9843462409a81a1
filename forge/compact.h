#ifndef CVET_FORGE_COMPACT_H
#define CVET_FORGE_COMPACT_H

#include "forge/model.h"

/* Drops the constants that nothing uses, and renumbers the rest. It does not look into annotations,
 * Record or Module, nor into code that cannot be decoded: their indexes go stale. */
void cvet_compact_pool(cvet_model *model);

#endif
