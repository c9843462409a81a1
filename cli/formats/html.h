/* One self-contained page: the loader tree, its conflicts, and the findings of link. */
#ifndef CVET_CLI_FORMATS_HTML_H
#define CVET_CLI_FORMATS_HTML_H

#include "classvet/inquiry.h"
#include "classvet/link.h"
#include "cli/command.h"

/* `conflicts` has a report for each order, and at least one. `links` may be NULL. */
void cvet_put_page(cvet_invocation *invocation, const cvet_conflict_report *conflicts, size_t count,
                   const cvet_link_report *links);

/* The same, finding the conflicts itself. */
void cvet_put_link_page(cvet_invocation *invocation, const cvet_scan_options *options,
                        const cvet_link_report *links);

#endif
