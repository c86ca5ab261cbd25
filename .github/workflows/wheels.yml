name: wheels
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  wheel:
    strategy:
      matrix:
        machine: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.machine }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      # The manylinux images have neither GCC 16 nor our libraries, so these are mounted into them.
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-root-path: /opt/mamba
          environment-name: tools
          create-args: >-
            --channel conda-forge gcc=16 gxx=16 cli11 flatbuffers fmt=9 libhwy nlohmann_json pugixml rapidcheck
      - run: pipx run cibuildwheel --output-dir wheels
        env:
          CIBW_BUILD: cp311-manylinux_*
          CIBW_CONTAINER_ENGINE: "docker; create_args: --volume /opt/mamba:/opt/mamba"
          CIBW_ENVIRONMENT: >-
            CC=/opt/mamba/envs/tools/bin/gcc CXX=/opt/mamba/envs/tools/bin/g++
            CMAKE_PREFIX_PATH=/opt/mamba/envs/tools
          CIBW_TEST_COMMAND: tensorvet conform --jobs 4
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.machine }}
          path: wheels/*.whl
