# Only the code under test guides the fuzzer, not the generators and the oracle.
if(TENSORVET_FUZZ_ENGINE STREQUAL "-fsanitize=fuzzer")
  foreach(target tensorvet_core tensorvet_tools tensorvet_conformance)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()
separate_arguments(engine UNIX_COMMAND "${TENSORVET_FUZZ_ENGINE}")

tensorvet_library(tensorvet_fuzz_support SOURCES harness.cc mutator.cc round_trip.cc LINK tensorvet_conformance)
if(NOT engine)
  tensorvet_library(tensorvet_fuzz_replay SOURCES replay_main.cc LINK tensorvet_tools)
  set(engine tensorvet_fuzz_replay)
endif()

add_custom_target(fuzzers)
foreach(name armnn tosa structured json npy protocol known_failures rewrite evaluator)
  tensorvet_program(fuzz_${name} SOURCES ${name}_fuzzer.cc LINK tensorvet_fuzz_support ${engine})
  add_dependencies(fuzzers fuzz_${name})
  if(TENSORVET_FUZZ_ENGINE AND name MATCHES "structured|rewrite|evaluator")
    target_sources(fuzz_${name} PRIVATE mutator_hooks.cc)
  endif()
  if(TENSORVET_TESTS)
    # -runs=0 runs each input once, and fuzzes no further.
    add_test(NAME corpus.${name} COMMAND fuzz_${name} -runs=0 ${PROJECT_SOURCE_DIR}/corpus/${name})
    set_tests_properties(corpus.${name} PROPERTIES LABELS corpus)
  endif()
endforeach()

tensorvet_gtest(mutator_test LABEL unit SOURCES mutator_test.cc LINK tensorvet_fuzz_support)
