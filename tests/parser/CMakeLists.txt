classvet_tests(cvet_parser)
