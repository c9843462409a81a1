classloader:
  resolve-order: parent-first
  parent-first-patterns:
    additional: [a., "b."]
plugin.classloader.parent-first-patterns.default: &x a.;"b;c";;d
yarn:
  classpath:
    include-user-jar: FIRST
other: *x
