# What the Python wheel holds, beside python/tensorvet. pip puts the program in the environment's bin/,
# and the rest beside that as `cmake --install` would.

# The libraries that a bare system lacks travel with the program. An RPATH, unlike a RUNPATH, also serves
# what those need in turn.
set_target_properties(tensorvet PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/tensorvet")
target_link_options(tensorvet PRIVATE LINKER:--disable-new-dtags)
install(TARGETS tensorvet RUNTIME_DEPENDENCY_SET libraries DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION ${SKBUILD_DATA_DIR}/lib/tensorvet COMPONENT wheel
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc..)\\.so")

install(DIRECTORY conformance/kit/python/ DESTINATION ${SKBUILD_PLATLIB_DIR} COMPONENT wheel FILES_MATCHING PATTERN *.py
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY conformance/adapters conformance/known-failures
        DESTINATION ${SKBUILD_DATA_DIR}/share/tensorvet/conformance COMPONENT wheel
        FILES_MATCHING PATTERN *.py PATTERN *.json PATTERN *.txt
        PATTERN __pycache__ EXCLUDE PATTERN armnn EXCLUDE PATTERN compute_library EXCLUDE)
install(FILES cli/completion.bash DESTINATION ${SKBUILD_DATA_DIR}/share/bash-completion/completions RENAME tensorvet
        COMPONENT wheel)
install(FILES cmake/wheel-notices.txt DESTINATION ${SKBUILD_METADATA_DIR}/licenses COMPONENT wheel)
