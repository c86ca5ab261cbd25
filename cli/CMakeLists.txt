find_package(CLI11 REQUIRED)

tensorvet_program(tensorvet
  SOURCES
    check.cc conform.cc convert.cc diff.cc eval.cc export.cc inspect.cc main.cc matrix.cc repair.cc
    report.cc rules.cc serve.cc suite_options.cc
  LINK tensorvet_conformance CLI11::CLI11)
set_source_files_properties(main.cc PROPERTIES COMPILE_DEFINITIONS TENSORVET_VERSION="${PROJECT_VERSION}")
add_executable(tensorvet::tensorvet ALIAS tensorvet)
