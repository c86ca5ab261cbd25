tensorvet_program(float16_sweep SOURCES float16_sweep.cc LINK tensorvet_cases)
set_target_properties(float16_sweep PROPERTIES EXCLUDE_FROM_ALL ON)

if(TENSORVET_TESTS)
  find_library(MPFR_LIBRARY mpfr REQUIRED)
  tensorvet_gtest(properties_test LABEL property
    SOURCES codec_test.cc crossing_test.cc division_test.cc fields_test.cc messages_test.cc
            operator_examples_test.cc operators_test.cc strip_test.cc
    LINK tensorvet_conformance ${MPFR_LIBRARY})
  # Debian's RapidCheck uses std::aligned_storage, which C++23 deprecates.
  target_compile_options(properties_test PRIVATE -Wno-deprecated-declarations)
endif()
