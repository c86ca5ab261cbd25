// The cases of TFLite's operators that do not follow from their signatures.
#pragma once

#include "conformance/cases/faults.h"
#include "conformance/cases/operators/cases.h"

namespace tensorvet::tflite {

bool CanGenerate(const OperatorChoice& choice, const Generation& generation);
std::optional<Node> ChooseParameters(OperatorDraft& draft);

void AddOwnOperatorSubjects(SubjectList& list);
void AddOwnOperatorFaults(std::vector<Fault>& faults);

}  // namespace tensorvet::tflite
