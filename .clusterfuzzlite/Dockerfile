FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
COPY . $SRC/tensorvet
WORKDIR $SRC/tensorvet
RUN scripts/install-dependencies build
COPY .clusterfuzzlite/build.sh $SRC/
