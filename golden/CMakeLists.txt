tensorvet_library(tensorvet_golden SOURCES damage.cc golden.cc numbers.cc schema_lock.cc
                  LINK tensorvet_tools tensorvet_schemas tensorvet_schema_parser)
tensorvet_program(regenerate_golden SOURCES regenerate.cc LINK tensorvet_golden)
set_target_properties(tensorvet_golden regenerate_golden PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${TENSORVET_TESTS}>>)

tensorvet_gtest(golden_test LABEL golden SOURCES golden_test.cc LINK tensorvet_golden)
if(TENSORVET_TESTS)
  add_test(NAME golden.frozen_files_are_unchanged COMMAND sha256sum --check --quiet --strict golden/frozen.sha256
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(golden.frozen_files_are_unchanged PROPERTIES LABELS golden)
endif()
