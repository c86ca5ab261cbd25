// What an implementation says that it is.
#pragma once

#include <string>
#include <vector>

#include "conformance/cases/claim.h"
#include "tensorvet/protocol.h"

namespace tensorvet {

// A kit::Description, checked.
struct Claims {
  std::string name;
  std::vector<FormatClaim> formats;
  std::vector<Operation> operations;
  NameSet tags;
  std::string command;      // That gives the file {} to the library alone. May be empty.
  NameSet unknown_members;  // They may be misspelt, or meant for a later release.

  [[nodiscard]] static Result<Claims> From(const kit::Description& description);
  const FormatClaim* Find(Format format) const;
  bool Has(Operation operation) const;

  // For a report: what it claims, and what it leaves out. Safe to print.
  std::vector<std::string> Lines() const;
};

}  // namespace tensorvet
