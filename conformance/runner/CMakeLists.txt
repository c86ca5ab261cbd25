find_package(pugixml REQUIRED)
set(pugixml pugixml::pugixml)
# Debian has this archive, but its CMake package does not name it.
find_library(PUGIXML_ARCHIVE libpugixml.a)
if(TENSORVET_STATIC AND PUGIXML_ARCHIVE)
  set(pugixml $<COMPILE_ONLY:pugixml::pugixml> ${PUGIXML_ARCHIVE})
endif()

tensorvet_library(tensorvet_conformance
  SOURCES
    attribute_values.cc case_names.cc causes.cc claims.cc completeness.cc description.cc diagnosis.cc export.cc
    failure.cc hidden_fields.cc judge.cc judge_values.cc known_failures.cc known_failures_text.cc libraries.cc matrix.cc
    model_cases.cc probes.cc recorder.cc runner.cc selection.cc shrinking.cc tolerance.cc
    process/accepts_command.cc process/adapter_process.cc process/child.cc process/endings.cc
    process/janitor.cc process/shell.cc process/supervisor.cc
    reproduce/reproducer.cc reproduce/symptoms.cc
    report/compare.cc report/html.cc report/issue.cc report/json.cc report/junit.cc report/report.cc report/text.cc
    ../adapters/core.cc ../kit/adapter.cc ../kit/protocol.cc
  LINK tensorvet_cases tensorvet_tools ${pugixml})
target_compile_definitions(tensorvet_conformance PRIVATE TENSORVET_VERSION="${PROJECT_VERSION}")
target_include_directories(tensorvet_conformance PUBLIC ../kit/include)

tensorvet_gtest(conformance_test LABEL unit
  SOURCES case_test.cc causes_test.cc judge_test.cc known_failures_test.cc probes_test.cc
  LINK tensorvet_conformance)
