#include "classvet/verifier.h"
