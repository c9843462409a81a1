/* A client for tests/oracle/Oracle.java: what a real JDK 25 says about classes held in memory. */
#ifndef CVET_TESTS_SUPPORT_ORACLE_H
#define CVET_TESTS_SUPPORT_ORACLE_H

#include "classvet/base.h"

/* CTest's SKIP_RETURN_CODE for the tests that need a JDK 25. */
#define CVET_EXIT_SKIPPED 77

/* The directory in CLASSVET_JDK25. Without one, says that the test is skipped, and exits. */
const char *cvet_jdk25_or_skip(void);

/* Zero is the default for every field but `jdk`. The strings must outlive the oracle. */
typedef struct {
    const char *jdk;
    const char *class_path; /* as for java -cp; searched after the companions */
    unsigned threads;       /* default 1 */
    unsigned patience;      /* seconds without an answer that count as a hang; default 30 */
    bool enable_preview;
} cvet_oracle_options;

typedef struct {
    cvet_bytes bytes;
    const char *filed_name; /* such as "demo/Foo"; NULL for the name that the bytes declare */
} cvet_oracle_companion;

/* Each case gets a fresh class loader, which defines the subject, and on demand the companions and
 * the class path. The JDK's packages come from the JDK. */
typedef struct {
    cvet_bytes subject;
    const cvet_oracle_companion *companions; /* of two with one name, the first is found */
    size_t companion_count;
    bool is_module; /* read the subject as a module descriptor instead */
    /* If set, the subject is a jar, and the JDK's URLClassLoader loads this class from it. */
    const char *class_in_jar;
} cvet_oracle_case;

#define CVET_ORACLE_VALID "valid"
#define CVET_ORACLE_CRASH "crash" /* the JVM died on this case, also when it ran alone */
#define CVET_ORACLE_HANG "hang"

typedef struct {
    char verdict[48];  /* one of the three above, or an error's simple name: "VerifyError" */
    char message[208]; /* the start of the error's message */
} cvet_oracle_answer;

/* One thread at a time may use an oracle. */
typedef struct cvet_oracle cvet_oracle;

/* Takes a second or two. NULL, with the reason on standard error, if no JDK 25 starts. */
cvet_oracle *cvet_oracle_start(const cvet_oracle_options *options);

/* Fills answers[i] for each cases[i]. The cases are pipelined, so pass hundreds at a time. A JVM
 * that crashes or hangs is replaced. False only if that fails. */
CVET_MUST_USE bool cvet_oracle_judge(cvet_oracle *oracle, const cvet_oracle_case *cases,
                                     size_t count, cvet_oracle_answer *answers);

/* Accepts NULL. */
void cvet_oracle_stop(cvet_oracle *oracle);

#endif
