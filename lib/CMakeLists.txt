find_package(fmt 9 REQUIRED)
find_package(hwy REQUIRED)

tensorvet_format_files(format_sources format_tests)

tensorvet_library(tensorvet_core
  SOURCES
    ambiguity.cc arithmetic.cc attribute_writer.cc attributes.cc
    check.cc check_arithmetic.cc check_structure.cc check_tensors.cc
    data_type.cc dims_state.cc element.cc extras.cc fields.cc format.cc format_module.cc graph.cc
    graph_builder.cc graph_edits.cc losses.cc read.cc requirements.cc rules.cc shape.cc
    stated_graph.cc tensor_info.cc translate.cc wording.cc write.cc
    eval/broadcast.cc eval/clamp.cc eval/dequantize.cc eval/evaluator.cc eval/kernels.cc eval/plan.cc
    wire/reader.cc wire/schema.cc wire/writer.cc ${format_sources}
  LINK fmt::fmt)
target_link_libraries(tensorvet_core PRIVATE hwy::hwy $<BUILD_INTERFACE:tensorvet_schemas>)
target_include_directories(tensorvet_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(tensorvet_core PROPERTIES EXPORT_NAME core POSITION_INDEPENDENT_CODE ON)
add_library(tensorvet::core ALIAS tensorvet_core)

# The operators' signatures and shape rules, which the core does not need.
list(TRANSFORM tensorvet_formats APPEND "/operators/*.cc" OUTPUT_VARIABLE row_patterns)
file(GLOB format_rows CONFIGURE_DEPENDS ${row_patterns})
tensorvet_library(tensorvet_operators
  SOURCES
    operators/check.cc operators/profile.cc operators/shape_rules.cc operators/signature.cc
    operators/site.cc operators/size.cc operators/types.cc ${format_rows}
  LINK tensorvet_core)
set_target_properties(tensorvet_operators PROPERTIES EXPORT_NAME operators POSITION_INDEPENDENT_CODE ON)
add_library(tensorvet::operators ALIAS tensorvet_operators)

tensorvet_gtest(lib_test LABEL unit
  SOURCES
    ambiguity_test.cc check_test.cc dims_state_test.cc newer_fields_test.cc shape_test.cc tables_test.cc
    tensor_info_test.cc translate_test.cc write_test.cc eval/evaluator_test.cc operators/size_test.cc
    wire/reader_test.cc wire/writer_test.cc ${format_tests}
  LINK tensorvet_operators tensorvet_schemas)

# In a larger unit GCC stops inlining the reader's checks, which costs an eighth of the speed of reading.
set_source_files_properties(armnn/decode.cc armnn/decode_tensor.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
