find_package(CLI11 REQUIRED)

tensorvet_program(tensorvet
  SOURCES
    check.cc conform.cc convert.cc diff.cc eval.cc export.cc inspect.cc main.cc matrix.cc reduce.cc repair.cc
    report.cc rules.cc serve.cc strip.cc suite_options.cc
  LINK tensorvet_conformance CLI11::CLI11)
target_compile_definitions(tensorvet PRIVATE TENSORVET_VERSION="${PROJECT_VERSION}")
if(TENSORVET_STATIC)
  target_sources(tensorvet PRIVATE static_fmt.cc)
endif()
tensorvet_optimize(-O1 tensorvet)
add_executable(tensorvet::tensorvet ALIAS tensorvet)

# The program finds our adapters beside itself, in the build folder as in an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tensorvet)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/conformance ${PROJECT_BINARY_DIR}/share/tensorvet/conformance SYMBOLIC)
