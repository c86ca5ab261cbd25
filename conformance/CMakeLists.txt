# Adapters link the kit as users build it. The runner compiles its own, instrumented, copy.
add_subdirectory(kit)
tensorvet_warnings(tensorvet_kit)

add_subdirectory(cases)
add_subdirectory(runner)
tensorvet_optimize(-O1 tensorvet_cases tensorvet_conformance tensorvet_kit)
add_subdirectory(adapters/armnn)
add_subdirectory(adapters/compute_library)
