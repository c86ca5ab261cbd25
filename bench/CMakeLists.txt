find_package(benchmark QUIET)
if(NOT benchmark_FOUND OR NOT TARGET tensorvet_armnn_peer)
  message(STATUS "The benchmarks need Google Benchmark and Arm NN, so they are not built")
  return()
endif()

tensorvet_program(tensorvet_bench SOURCES codec_bench.cc division_bench.cc main.cc models.cc tflite_bench.cc
                  LINK tensorvet_conformance tensorvet_armnn_peer benchmark::benchmark ${CMAKE_DL_LIBS})
# What `tensorvet check` is timed against.
tensorvet_program(armnn_load SOURCES armnn_load.cc LINK tensorvet_armnn_peer)
