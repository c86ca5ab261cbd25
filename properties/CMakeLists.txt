find_package(rapidcheck REQUIRED)
find_package(Threads REQUIRED)

tensorvet_library(tensorvet_generators
  SOURCES
    armnn_faults.cc armnn_file.cc armnn_schemas.cc faults.cc generators.cc graphs.cc meaning.cc
    merge.cc oracle.cc oracle_numbers.cc reductions.cc sample.cc sampling.cc tosa_faults.cc
    tosa_file.cc tosa_schemas.cc values.cc
  LINK tensorvet_core rapidcheck Threads::Threads)
target_link_libraries(tensorvet_generators PRIVATE tensorvet_frozen_schemas)

tensorvet_program(float16_sweep SOURCES float16_sweep.cc LINK tensorvet_generators)
set_target_properties(float16_sweep PROPERTIES EXCLUDE_FROM_ALL ON)

if(TENSORVET_TESTS)
  find_library(MPFR_LIBRARY mpfr REQUIRED)
  tensorvet_gtest(properties_test LABEL property
    SOURCES codec_test.cc crossing_test.cc division_test.cc messages_test.cc
    LINK tensorvet_generators ${MPFR_LIBRARY})
endif()
