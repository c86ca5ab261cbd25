#include "tools/model.h"

#include "tools/testing.h"

namespace tensorvet {
namespace {

TEST(Load, ConnectsToTheFirstOfTheLayersThatShareAnIndex) {
  for (const int shared : {1, 2, 7}) {
    const Model model =
        Ok(FromText(ArmnnText({LayerText("Floor", 0), LayerText("Floor", shared),
                               LayerText("Floor", shared), LayerText("Floor", 9, {shared})})));
    const StatedGraph& graph = model.readings[0].stated();
    EXPECT_EQ(graph.tensors[graph.InputsOf(graph.nodes[3])[0].tensor].owner, 1U) << shared;
  }
}

TEST(Load, SaysWhatAFileIsWhenItIsNoModel) {
  using namespace std::string_view_literals;
  const std::tuple<std::string_view, ErrorKind, const char*> rows[] = {
      {"", ErrorKind::kMalformed, "empty"},
      {"\x1c\0\0\0TFL3\0\0"sv, ErrorKind::kMalformed, "truncated"},
      {"\x08\x07\x12\x07pytorch", ErrorKind::kUnsupported, "ONNX"},
      {"version https://git-lfs.github.com/spec/v1\n", ErrorKind::kMalformed, "Git LFS"},
      {"\x1b[1;39m{", ErrorKind::kMalformed, "colour codes"},
      {"<!DOCTYPE html>", ErrorKind::kMalformed, "web page"},
      {"\xff\xfe{\0"sv, ErrorKind::kUnsupported, "UTF-16"},
      {"{\"a\": 1}", ErrorKind::kUnsupported, "JSON, but no model"},
      {"// a comment\nmodule {\n", ErrorKind::kUnsupported, "MLIR text"},
      {"hello, world", ErrorKind::kUnsupported, "text, but not"},
      {"{version: {_major: 2, _minor: 0}, regions: []}", ErrorKind::kUnsupported, "TOSA version"}};
  for (const auto& [text, kind, message] : rows)
    EXPECT_THAT(FromText(text), FailsWith(kind, message));
}

}  // namespace
}  // namespace tensorvet
