# old
classloader.resolve-order: child-first
classloader.parent-first-patterns: a.;b. # c
execution.target: yarn-application
