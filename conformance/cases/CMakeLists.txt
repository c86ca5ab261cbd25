find_package(rapidcheck REQUIRED)
find_package(Threads REQUIRED)

# Debian's RapidCheck uses std::aligned_storage, which C++23 deprecates.
set_source_files_properties(generators.cc sampling.cc PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)

tensorvet_format_files(format_sources format_tests)

tensorvet_library(tensorvet_cases
  SOURCES
    case.cc division_subjects.cc enumerated.cc excuses.cc faults.cc format_cases.cc generators.cc
    graphs.cc meaning.cc merge.cc reductions.cc sampling.cc structure_subjects.cc subjects.cc
    tensor_subjects.cc traits.cc validity.cc values.cc frozen_support.cc ladders.cc layouts.cc name_subjects.cc sibling_subjects.cc
    operators/cases.cc operators/draft.cc operators/graphs.cc oracle/kernels.cc oracle/numbers.cc oracle/oracle.cc ${format_sources}
  LINK tensorvet_operators rapidcheck Threads::Threads)
target_link_libraries(tensorvet_cases PRIVATE tensorvet_schemas tensorvet_frozen_schemas)
