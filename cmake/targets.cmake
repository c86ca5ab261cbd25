# How this project's libraries, programs and tests are built.

separate_arguments(tensorvet_instrument UNIX_COMMAND "${TENSORVET_INSTRUMENT}")

# The names in the one list of formats.
set(format_list ${PROJECT_SOURCE_DIR}/lib/include/tensorvet/formats.def)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${format_list})
file(STRINGS ${format_list} tensorvet_formats REGEX "^TV_FORMAT")
list(TRANSFORM tensorvet_formats REPLACE ".*, (.*)\\)" "\\1")

# Sets `sources` and `tests` to the C++ files in each format's folder, below the current one.
function(tensorvet_format_files sources tests)
  list(TRANSFORM tensorvet_formats APPEND "/*.cc" OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS ${patterns})
  set(test_files ${files})
  list(FILTER files EXCLUDE REGEX "_test\\.cc$")
  list(FILTER test_files INCLUDE REGEX "_test\\.cc$")
  set(${sources} ${files} PARENT_SCOPE)
  set(${tests} ${test_files} PARENT_SCOPE)
endfunction()

function(tensorvet_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
                         $<$<BOOL:${TENSORVET_WERROR}>:-Werror>)
endfunction()

function(tensorvet_configure target)
  tensorvet_warnings(${target})
  target_compile_features(${target} PUBLIC cxx_std_23)
  # A fused multiply-add would round once where the semantics round twice.
  target_compile_options(${target} PRIVATE -ffp-contract=off ${tensorvet_instrument})
  target_link_options(${target} PRIVATE ${tensorvet_instrument})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  # The standard headers take longer to compile than most of our files, so the files of each folder
  # are compiled as one. Two files of a folder therefore cannot define the same private name.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${TENSORVET_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE relative)
    cmake_path(GET relative PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# tensorvet_optimize(LEVEL TARGET...): only the core gains from -O3, which takes twice as long to compile as -O1.
function(tensorvet_optimize level)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${level}>)
  endforeach()
endfunction()

# tensorvet_library(NAME SOURCES ... [LINK ...])
function(tensorvet_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_LINK})
  tensorvet_configure(${name})
endfunction()

# tensorvet_program(NAME SOURCES ... [LINK ...])
function(tensorvet_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  # Only a build with assertions calls into Highway's library, which is slow to load.
  target_link_options(${name} PRIVATE LINKER:--as-needed)
  tensorvet_configure(${name})
endfunction()

# tensorvet_gtest(NAME LABEL label SOURCES ... [LINK ...]): each of its tests is a ctest test.
function(tensorvet_gtest name)
  if(NOT TENSORVET_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LINK")
  tensorvet_program(${name} SOURCES ${arg_SOURCES} LINK ${arg_LINK} GTest::gmock GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE TENSORVET_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  include(GoogleTest)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${arg_LABEL} ENVIRONMENT "RC_PARAMS=seed=1 max_success=300")
endfunction()
