# What `cmake --install` and CPack put in place, and what FetchContent users get in its stead.

if(TENSORVET_TOOLS)
  include(${CMAKE_CURRENT_LIST_DIR}/tensorvet-testing.cmake)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tensorvet)
set(data_dir ${CMAKE_INSTALL_DATADIR}/tensorvet)

install(TARGETS tensorvet_core tensorvet_operators EXPORT core)
install(EXPORT core NAMESPACE tensorvet:: DESTINATION ${package_dir})
install(DIRECTORY lib/include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

if(TENSORVET_TOOLS)
  install(TARGETS tensorvet EXPORT suite)
  install(EXPORT suite NAMESPACE tensorvet:: DESTINATION ${package_dir})
  install(FILES cmake/tensorvet-testing.cmake DESTINATION ${package_dir})
  # The kit and the adapters go as source, to be built against the user's own libraries.
  install(DIRECTORY conformance/kit conformance/known-failures DESTINATION ${data_dir}/conformance
          PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY conformance/adapters DESTINATION ${data_dir}/conformance
          PATTERN __pycache__ EXCLUDE PATTERN core.* EXCLUDE PATTERN compute_library EXCLUDE)
  install(FILES cli/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME tensorvet)
  install(FILES cmake/aarch64.cmake DESTINATION ${data_dir})
  install(DIRECTORY examples DESTINATION ${data_dir})
  if(TARGET tensorvet-adapter-armnn)
    install(TARGETS tensorvet-adapter-armnn)
  endif()
  if(TARGET tensorvet-adapter-armnn-tflite)
    install(TARGETS tensorvet-adapter-armnn-tflite)
  endif()
endif()
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

configure_package_config_file(cmake/tensorvet-config.cmake.in tensorvet-config.cmake
                              INSTALL_DESTINATION ${package_dir} PATH_VARS data_dir)
# The program runs on the host, so it also serves a project that cross-compiles for another width.
write_basic_package_version_file(tensorvet-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/tensorvet-config.cmake ${PROJECT_BINARY_DIR}/tensorvet-config-version.cmake
        DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The tensorvet project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What the kit and the core's headers need.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "nlohmann-json3-dev, libfmt-dev, libhwy-dev")
# Arm NN loads its backend at run time, where dpkg-shlibdeps cannot see it.
if(TARGET tensorvet-adapter-armnn)
  file(REAL_PATH ${ARMNN_LIBRARY} armnn_file)
  string(REGEX MATCH "\\.so\\.([0-9]+)" armnn_suffix ${armnn_file})
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libarmnn-cpuref-backend${CMAKE_MATCH_1})
endif()
include(CPack)
