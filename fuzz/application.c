#include "fuzz/class_input.h"

cvet_scan_options cvet_fuzzed_application(cvet_bytes input,
                                          cvet_input inputs[static CVET_MOST_FUZZED_CLASSES])
{
    static const char *const labels[CVET_MOST_FUZZED_CLASSES] = {
        "A.class", "b \"%#\x1b\xff.class", "C.class", "D.class", "E.class", "F.class",
        "G.class", "module-info.class",
    };
    const cvet_bytes magic = CVET_LITERAL("\xca\xfe\xba\xbe");
    cvet_bytes rest = input.size ? input : CVET_LITERAL("");
    size_t count = 0;
    while (count < CVET_MOST_FUZZED_CLASSES - 1 && cvet_starts_with(rest, magic)) {
        const uint8_t *next = memmem(rest.data + 1, rest.size - 1, magic.data, magic.size);
        if (!next)
            break;
        size_t size = (size_t)(next - rest.data);
        inputs[count] = (cvet_input){labels[count], cvet_slice(rest, 0, size)};
        rest = cvet_slice(rest, size, rest.size);
        count++;
    }
    inputs[count] = (cvet_input){labels[count], rest};
    return (cvet_scan_options){.inputs = inputs,
                               .input_count = count + 1,
                               .ignore_manifest_class_path = true,
                               .jobs = 1,
                               .limits = CVET_FUZZ_LIMITS};
}
