tensorvet_library(tensorvet_tools
  SOURCES
    convert.cc diff.cc files.cc foreign.cc inspect.cc match.cc model.cc npy.cc repair.cc
    rule_text.cc schema.cc text.cc values.cc verdict.cc
    json/compile.cc json/document.cc json/float_text.cc json/print.cc
  LINK tensorvet_core tensorvet_schemas nlohmann_json::nlohmann_json)

tensorvet_gtest(tools_test LABEL unit SOURCES diff_test.cc json/transcode_test.cc model_test.cc opaque_test.cc LINK tensorvet_tools)
