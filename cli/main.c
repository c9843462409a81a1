#include "cli/command.h"

#include <signal.h>

static void let_the_write_fail(int signal_number)
{
    (void)signal_number;
}

int main(int argc, char **argv)
{
    /* A handler, because child processes would inherit SIG_IGN. */
    (void)signal(SIGPIPE, let_the_write_fail);
    (void)signal(SIGXFSZ, let_the_write_fail);

    cvet_strings arguments = {(const char *const *)argv + 1, argc > 0 ? (size_t)argc - 1 : 0};
    return (int)cvet_run_command_line(arguments, stdin, stdout, stderr);
}
