tensorvet_library(tensorvet_tools
  SOURCES
    convert.cc files.cc find_models.cc foreign.cc inspect.cc inspect_json.cc model.cc npy.cc
    output_files.cc repair.cc rewrite.cc rule_text.cc shown_names.cc text.cc value_input.cc values.cc verdict.cc
    diff/compare.cc diff/diff.cc diff/extras.cc diff/interface.cc diff/match_by_likeness.cc diff/match_exactly.cc diff/side.cc
    json/compile.cc json/document.cc json/float_text.cc json/output.cc json/print.cc
    reduce/cut.cc reduce/reduce.cc reduce/simplify.cc strip/names.cc strip/strip.cc strip/weights.cc
  LINK tensorvet_operators tensorvet_schemas nlohmann_json::nlohmann_json)
tensorvet_optimize(-O2 tensorvet_tools)

tensorvet_gtest(tools_test LABEL unit SOURCES diff/diff_test.cc json/transcode_test.cc model_test.cc opaque_test.cc LINK tensorvet_tools)

# GCC 16 takes nlohmann/json's shared_ptr for a Shape's, and then warns of an overrun.
set_source_files_properties(json/output.cc PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds>)
