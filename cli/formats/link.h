/* The report of link, in each format. */
#ifndef CVET_CLI_FORMATS_LINK_H
#define CVET_CLI_FORMATS_LINK_H

#include "classvet/link.h"
#include "cli/formats/json.h"

void cvet_put_link_text(cvet_invocation *invocation, const cvet_link_report *report);
void cvet_put_link_json(cvet_output *out, const cvet_link_report *report, cvet_exit exit_status);

/* For a SARIF reporter that has begun. */
void cvet_put_link_result(cvet_reporter *reporter, const cvet_link_finding *finding);

json_t *cvet_json_link_finding(const cvet_link_finding *finding, bool compares_orders);

#endif
