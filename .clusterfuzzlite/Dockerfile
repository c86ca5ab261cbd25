FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
# The image's clang needs the standard library of GCC 16.
COPY --from=gcc:16 /usr/local /opt/gcc
ENV CXXFLAGS="$CXXFLAGS --gcc-toolchain=/opt/gcc"
COPY . $SRC/tensorvet
WORKDIR $SRC/tensorvet
RUN scripts/install-dependencies build && pip3 install cmake==4.4.4
COPY .clusterfuzzlite/build.sh $SRC/
