/* Building a deployment's loaders. The rest of loader_tree.c is declared in deployment.h. */
#ifndef CVET_LOADER_SCAN_LOADER_TREE_H
#define CVET_LOADER_SCAN_LOADER_TREE_H

#include "loader/scan/deployment.h"

/* For the deployment's layout: its tree, and a loader for each scope and release of its entries.
 * False when memory runs out. */
CVET_MUST_USE bool cvet_build_loaders(cvet_deployment *d);
void cvet_destroy_loaders(cvet_deployment *d);

#endif
