#pragma once

#include "conformance/cases/ladders.h"
#include "conformance/cases/subjects.h"

namespace tensorvet::tflite {

void AddGraphSubjects(SubjectList& list);
void AddSpellingSubjects(SubjectList& list);
void AddDivisionSubjects(SubjectList& list);
void AddLadders(std::vector<Ladder>& ladders);

}  // namespace tensorvet::tflite
