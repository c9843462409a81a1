#include "tests/cli/capture.h"

#include <stdlib.h>

static cvet_output output;
static char *text;
static size_t text_size;

cvet_output *cvet_capture(void)
{
    if (output.file)
        assert_int_equal(fclose(output.file), 0);
    free(text);
    text = NULL;
    cvet_output_open(&output, open_memstream(&text, &text_size));
    return &output;
}

const char *cvet_captured(void)
{
    cvet_flush(&output);
    assert_int_equal(fflush(output.file), 0);
    assert_int_equal(output.error, 0);
    return text;
}

cvet_exit cvet_run_captured(cvet_bytes input, const char *const *arguments)
{
    cvet_strings list = {arguments, 0};
    while (arguments[list.count])
        list.count++;
    FILE *in = fmemopen((void *)input.data, input.size, "r");
    FILE *out = cvet_capture()->file;
    cvet_exit result = cvet_run_command_line(list, in, out, out);
    assert_int_equal(fclose(in), 0);
    return result;
}
