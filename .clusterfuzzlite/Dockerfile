FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends \
    cmake ninja-build pkg-config zip libzip-dev libdeflate-dev libjansson-dev libxxhash-dev \
    libyaml-dev libssl-dev libcmocka-dev
COPY . $SRC/classvet
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/classvet
