language: c
# No memory sanitizer: libzip, libdeflate and Jansson come uninstrumented from the distribution.
sanitizers:
  - address
  - undefined
base_os_version: ubuntu-24-04
