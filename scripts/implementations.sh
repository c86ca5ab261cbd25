# shellcheck shell=bash
# How to install and judge each real implementation. scripts/conform and scripts/scoreboard read this.
# They set $out, the folder for reports, and $arguments, which go to `tensorvet conform`.

bin=build/release/bin
peers=$PWD/build/peers
adapters=conformance/adapters
export PYTHONPATH=$PWD/conformance/kit/python PYTHONDONTWRITEBYTECODE=1
reports=()
status=0

# judge NAME LIST OPTION...: LIST names a file in conformance/known-failures. With UPDATE=1 in the
# environment, that file is brought up to date.
# shellcheck disable=SC2154
judge() {
  local name=$1 known=conformance/known-failures/$2.txt result=0
  local options=(--if-present --known-failures "$known")
  [[ -z ${UPDATE:-} ]] || options=(--write-known-failures "$known")
  echo "Running the suite on $name"
  $bin/tensorvet conform --jobs "$(nproc)" --json "$out/$name.json" --junit "$out/$name.xml" \
    --save "$out/$name-findings" "${options[@]}" "${arguments[@]}" "${@:3}" >"$out/$name.txt" || result=$?
  ((result == 0)) || sed -n '/^FAILED\|^STALE/,$p' "$out/$name.txt"
  ((result <= status)) || status=$result
  [[ ! -f $out/$name.json ]] || reports+=("$out/$name.json")
}

# Writes the page, and exits with the worst status. Any arguments go to `tensorvet report`.
conclude() {
  ((${#reports[@]} > 0)) || exit 2
  echo
  $bin/tensorvet report "${reports[@]}" --html "$out/index.html" "$@" || ((status > 0)) || status=$?
  echo "Each finding, with its smallest file: $out/index.html"
  exit "$status"
}

# Each Python peer gets an environment of its own, since their requirements clash.
install_python_peer() {
  local requirements=$adapters/$1/requirements.txt
  cmp --silent "$requirements" "$peers/$1/requirements.txt" && return
  python3 -m venv --clear "$peers/$1" &&
    "$peers/$1/bin/pip" install --quiet --disable-pip-version-check --no-deps -r "$requirements" &&
    cp "$requirements" "$peers/$1"
}

# judge_library FOLDER NAME [LIST]: FOLDER is that of its adapter, and NAME is its name for --library.
judge_library() {
  install_python_peer "$1"
  PATH=$peers/$1/bin:$PATH judge "$2" "${3:-$2}" --library "$2"
}

# Debian 13's libraries, unpacked into $peers/ARCHITECTURE.
install_debian_13() {
  local packages=(libarmnn-dev libarmnntfliteparser-dev '^libarmnn-cpuref-backend[0-9]+$' libstdc++-14-dev
    nlohmann-json3-dev)
  scripts/sysroot trixie amd64 "$peers/amd64" "${packages[@]}" libarm-compute-dev qemu-user
  [[ $1 == amd64 ]] || scripts/sysroot trixie arm64 "$peers/arm64" "${packages[@]}" '^libarmnn-cpuacc-backend[0-9]+$'
}
amd64_libraries=$peers/amd64/usr/lib/x86_64-linux-gnu
through_amd64_loader=("$amd64_libraries/ld-linux-x86-64.so.2" --library-path "$amd64_libraries")

# build_armnn_adapter FOLDER CMAKE-OPTION...
build_armnn_adapter() {
  scripts/install-dependencies clang
  cmake -S $adapters/armnn -B "$1" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
    "${@:2}" >/dev/null
  cmake --build "$1" >"$1/log" || { cat "$1/log" && exit 2; }
}

judge_core() { judge core none -- $bin/tensorvet serve; }

judge_armnn() {
  [[ -x $bin/tensorvet-adapter-armnn ]] || { echo "Skipped Arm NN: it is not installed" && return; }
  judge armnn "armnn-$($bin/tensorvet-adapter-armnn --release)" -- $bin/tensorvet-adapter-armnn
}

has_tosa_tools() { build/venv/bin/python -c 'import tosa_tools' 2>/dev/null; }

judge_tosa_tools() {
  has_tosa_tools || { echo "Skipped tosa-tools: it is not installed" && return; }
  judge tosa-tools tosa-tools -- build/venv/bin/python $adapters/tosa_tools/adapter.py
}

# Here and for model-converter, the program itself: its launcher takes longer to start than it to run.
judge_tosa_translate() {
  local program
  program=$(find build/venv -path '*/tosa_tools/bin/tosa-translate')
  judge tosa-translate tosa-translate --claims $adapters/tosa_translate/claims.json \
    --accepts "$program --deserialize {} -o /dev/null"
}

judge_vela() { judge_library vela vela; }

judge_model_converter() {
  install_python_peer model_converter
  local program
  program=$(find build/peers/model_converter -path '*/binaries/bin/model-converter')
  judge model-converter model-converter --claims $adapters/model_converter/claims.json \
    --accepts "$program --input {} --output /dev/null"
}

judge_litert() {
  install_python_peer litert || { echo "Skipped LiteRT: it cannot be installed" && return; }
  local name
  for name in litert-reference litert litert-compiled; do
    judge_library litert "$name" litert
  done
}

judge_tflite_micro() { judge_library tflite_micro tflite-micro; }
judge_opencv() { judge_library opencv opencv; }
judge_openvino() { judge_library openvino openvino; }

judge_vela_tflite() {
  judge_library vela vela-tflite
  judge_library vela vela-legacy
}

judge_armnn_tflite() {
  local release
  release=$($bin/tensorvet-adapter-armnn-tflite --release)
  judge armnn-tflite "armnn-tflite-$release" -- $bin/tensorvet-adapter-armnn-tflite
}

build_armnn_23() {
  install_debian_13 amd64
  build_armnn_adapter "$peers/armnn-amd64" -DCMAKE_CXX_COMPILER=clang++-22 "-DCMAKE_SYSROOT=$peers/amd64" \
    -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld
}

# judge_on_armnn_23 NAME: runs the program tensorvet-adapter-NAME.
judge_on_armnn_23() {
  build_armnn_23
  judge "$1-23.08" "$1-23.08" -- "${through_amd64_loader[@]}" "$peers/armnn-amd64/tensorvet-adapter-$1" \
    --backends-in "$amd64_libraries/armnn33"
}

judge_armnn_23() { judge_on_armnn_23 armnn; }
judge_armnn_tflite_23() { judge_on_armnn_23 armnn-tflite; }

judge_armnn_aarch64() {
  install_debian_13 arm64
  SYSROOT=$peers/arm64 build_armnn_adapter "$peers/armnn-arm64" --toolchain "$PWD/cmake/aarch64.cmake"
  local backend
  for backend in CpuRef CpuAcc; do
    judge "armnn-aarch64-$backend" armnn-23.08 --timeout 60 -- "$peers/amd64/usr/bin/qemu-aarch64" -L "$peers/arm64" \
      "$peers/armnn-arm64/tensorvet-adapter-armnn" --backend $backend
  done
}

judge_compute_library() {
  install_debian_13 amd64
  cmake build/release "-DTENSORVET_ACL_ROOT=$peers/amd64" >/dev/null
  cmake --build build/release --target tensorvet-adapter-acl
  judge compute-library none --count 5000 -- "${through_amd64_loader[@]}" $bin/tensorvet-adapter-acl
}
