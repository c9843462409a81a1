/* The man page and the shell completions, from the tables behind --help. */
#ifndef CVET_PACKAGING_DESCRIBE_H
#define CVET_PACKAGING_DESCRIBE_H

#include "cli/command.h"

void cvet_write_man_page(cvet_output *out, cvet_arena *arena);
void cvet_write_bash_completion(cvet_output *out, cvet_arena *arena);
void cvet_write_zsh_completion(cvet_output *out, cvet_arena *arena);
void cvet_write_fish_completion(cvet_output *out, cvet_arena *arena);

/* The command's options in the order of its help, then --help, then NULL. */
const cvet_option_info *cvet_option_at(const cvet_command *command, size_t index);

#endif
