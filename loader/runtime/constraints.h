/* Loader constraints (JVMS 5.3.4): two loaders must mean one class by a name, whenever both come to
 * load it. */
#ifndef CVET_LOADER_RUNTIME_CONSTRAINTS_H
#define CVET_LOADER_RUNTIME_CONSTRAINTS_H

#include "loader/members.h"
#include "loader/runtime/call.h"

/* Whether the descriptor names a class that two loaders could disagree on. */
bool cvet_is_constraining(cvet_bytes descriptor);

/* Binds the loaders of `user` and `holder` on each class in the descriptor of `holder`'s member, or
 * throws LinkageError. `relation` is what `user` does with it, such as "overrides". */
CVET_MUST_USE bool cvet_constrain(cvet_call *call, cvet_loaded_class *user, const char *relation,
                                  const cvet_loaded_class *holder,
                                  const cvet_declared_member *member);

/* The rest need the runtime's lock. */

/* Whether the loader may take `found` for its own symbol `name`. Throws LinkageError if not. */
CVET_MUST_USE bool cvet_check_constraints(cvet_call *call, cvet_loader_state *loader,
                                          const cvet_symbol *name, const cvet_loaded_class *found);

void cvet_drop_constraints(cvet_loader_state *loader);

#endif
