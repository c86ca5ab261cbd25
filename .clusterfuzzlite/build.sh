#!/usr/bin/env bash
# Builds the harnesses under the OSS-Fuzz contract. CMake takes $CC, $CXX and $CXXFLAGS by itself.
set -euo pipefail

# The packaged libraries are built with libstdc++, and the last -stdlib wins.
export CXXFLAGS="$CXXFLAGS -stdlib=libstdc++"
cmake -S . -B "$WORK/build" -G Ninja -DCMAKE_BUILD_TYPE=None -DTENSORVET_TESTS=OFF \
  "-DTENSORVET_FUZZ_ENGINE=$LIB_FUZZING_ENGINE" "-DCMAKE_EXE_LINKER_FLAGS=-static-libstdc++ -Wl,--disable-new-dtags,-rpath,'\$ORIGIN/lib'"
cmake --build "$WORK/build" --parallel "$(nproc)" --target fuzzers

mkdir -p "$OUT/lib"
for harness in $(ci/harnesses); do
  mkdir -p "corpus/$harness"
  program=$WORK/build/bin/fuzz_$harness
  cp "$program" "$OUT"
  # The machine that runs them has none of the packages.
  ldd "$program" | awk '/lib(fmt|hwy|pugixml|rapidcheck)/ { print $3 }' | xargs -r cp --target-directory="$OUT/lib"
  cmake -E chdir "corpus/$harness" cmake -E tar cf "$OUT/fuzz_${harness}_seed_corpus.zip" --format=zip .
  [[ ! -f fuzz/dictionaries/$harness.dict ]] || cp "fuzz/dictionaries/$harness.dict" "$OUT/fuzz_$harness.dict"
done
