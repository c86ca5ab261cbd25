// Makes cases of a user's own models.
#pragma once

#include <span>
#include <string>

#include "conformance/cases/case.h"

namespace tensorvet {

// The case that gives the file of `sample` to `operation`. Its name ends in `detail`.
Case CaseOfModel(const Sample& sample, Operation operation, std::string_view detail);

// `paths` are files, or folders to search. Each model is read, prepared and round-tripped as it is,
// and read in each other spelling that says the same. Fails if one is not valid, or there is none.
//
// The cases are named FORMAT/OPERATION/model/NAME, and then /SPELLING.
[[nodiscard]] Result<std::vector<Case>> ModelCases(std::span<const std::string> paths);

}  // namespace tensorvet
