# Tests of the programs, as their users run them.

set(known ${PROJECT_SOURCE_DIR}/conformance/known-failures)
include(${PROJECT_SOURCE_DIR}/cmake/tensorvet-testing.cmake)

function(tensorvet_skipped_test name label reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_REGULAR_EXPRESSION "skipped")
endfunction()

# Sets `result` to whether the tests' Python can import `modules`.
function(tensorvet_python_has result modules)
  execute_process(COMMAND ${TENSORVET_PYTHON} -c "import ${modules}" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  string(COMPARE EQUAL "${status}" 0 found)
  set(${result} ${found} PARENT_SCOPE)
endfunction()

tensorvet_add_tests(NAME conformance.core ADAPTER tensorvet serve TIMEOUT 120)
tensorvet_program(past_bugs
  SOURCES past_bugs/armnn_bugs.cc past_bugs/faulty_adapter.cc past_bugs/main.cc past_bugs/tflite_bugs.cc
          past_bugs/tosa_bugs.cc
  LINK tensorvet_conformance)
foreach(format IN LISTS tensorvet_formats)
  add_test(NAME conformance.past_bugs.${format} COMMAND past_bugs ${format})
  # These are the longest tests, so they start first.
  set_tests_properties(conformance.past_bugs.${format} PROPERTIES LABELS conformance COST 200)
endforeach()

set(armnn_release "")
if(TARGET tensorvet-adapter-armnn)
  file(STRINGS ${ARMNN_INCLUDE_DIR}/armnn/Version.hpp armnn_version REGEX "define ARMNN_MAJOR_VERSION")
  if(armnn_version MATCHES " 22$")
    set(armnn_release 20.08)
  elseif(armnn_version MATCHES " 33$")
    set(armnn_release 23.08)
  endif()
endif()
if(armnn_release)
  tensorvet_add_tests(NAME conformance.armnn ADAPTER tensorvet-adapter-armnn TIMEOUT 120
                      KNOWN_FAILURES ${known}/armnn-${armnn_release}.txt)
else()
  tensorvet_skipped_test(conformance.armnn conformance "neither Arm NN 20.08 nor 23.08 is installed")
endif()

tensorvet_python_has(has_tosa_tools tosa_tools)
if(has_tosa_tools)
  # The largest cases take minutes here. scripts/conform and the nightly scoreboard run them.
  tensorvet_add_tests(NAME conformance.tosa_tools TIMEOUT 120 KNOWN_FAILURES ${known}/tosa-tools.txt
                      EXCLUDE "*/6553?-*" "*/262211-*"
                      ADAPTER env PYTHONPATH=${PROJECT_SOURCE_DIR}/conformance/kit/python ${TENSORVET_PYTHON}
                              ${PROJECT_SOURCE_DIR}/conformance/adapters/tosa_tools/adapter.py)
else()
  tensorvet_skipped_test(conformance.tosa_tools conformance "tosa-tools is not installed")
endif()

tensorvet_python_has(has_pytest "pytest, numpy")
foreach(name_and_label verdicts:unit models:unit outputs:unit cost:unit stored:golden empty_passes:conformance
                       files:unit eval:unit tflite:unit strip:unit reduce:unit python:unit
                       docs:unit samples:golden runner:conformance peers:conformance
                       claims:conformance own_models:conformance install:conformance)
  string(REPLACE ":" ";" name_and_label ${name_and_label})
  list(POP_FRONT name_and_label name label)
  if(NOT has_pytest)
    tensorvet_skipped_test(commands.${name} ${label} "pytest or NumPy is not installed")
    continue()
  endif()
  add_test(NAME commands.${name}
           COMMAND ${TENSORVET_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py
                   --build=${PROJECT_BINARY_DIR} --samples=${TENSORVET_SAMPLES} --basetemp=${CMAKE_CURRENT_BINARY_DIR}/${name})
  set_tests_properties(commands.${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77)
endforeach()
