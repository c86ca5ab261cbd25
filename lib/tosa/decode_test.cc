// Telling TOSA's generations apart, and the widths and numbers that differ between them.
#include <cmath>

#include "lib/testing.h"
#include "lib/tosa/numbers.h"
#include "lib/tosa/schema.h"
#include "lib/tosa/stored_data.h"
#include "tensorvet/limits.h"
#include "tensorvet/read.h"
#include "tensorvet/wire/reader.h"
#include "tensorvet/wire/writer.h"
#include "tensorvet/write.h"
#include "tosa_generated.h"

namespace tensorvet::tosa {
namespace {

namespace fbs = fb::tosa;
using testing::ElementsAre;
using wire::Ref;

// One operator, whose operands and result all have one type and two elements.
struct File {
  std::optional<Version> version = Version{1, 0, 0, true};
  uint32_t op = 15;
  uint8_t tag = 15;
  size_t inputs = 2;
  uint32_t type = 8;
  Buffer data{};
  Buffer outside{};
  uint64_t offset = 0;
  bool variable = false;
  bool location = false;
  bool software_version = false;
  bool identifier = true;
  size_t copies = 1;  // Of the operator.
  size_t result_copies = 1;

  SharedBytes Bytes() const {
    wire::Writer out({}, 1024);
    const auto sizes = out.builder().CreateVector(std::vector{2});
    const auto in = out.builder().CreateString("in");
    const auto result = out.builder().CreateString("result");
    std::vector tensors(
        result_copies,
        fbs::CreateTosaTensor(out.builder(), result, sizes, type, out.builder().CreateVector(data),
                              variable, false, 0, offset, outside.size()));
    tensors.push_back(fbs::CreateTosaTensor(out.builder(), in, sizes, type));
    const auto attribute = tag != 0 ? fbs::CreateOpaque(out.builder()) : 0;
    const auto operands = out.builder().CreateVector(std::vector(inputs, in));
    const auto results = out.builder().CreateVector(std::vector{result});
    const auto place = location ? fbs::CreateOpLocation(out.builder(), in) : 0;
    const auto operators = out.builder().CreateVector(std::vector(
        copies,
        fbs::CreateTosaOperator(out.builder(), op, tag, attribute, operands, results, place)));
    const auto all_tensors = out.builder().CreateVector(tensors);
    const auto block =
        fbs::CreateTosaBasicBlock(out.builder(), in, operators, all_tensors,
                                  out.builder().CreateVector(std::vector{in}), results);
    const auto regions = out.builder().CreateVector(std::vector{
        fbs::CreateTosaRegion(out.builder(), in, out.builder().CreateVector(std::vector{block}))});
    const auto stamp = version ? fbs::CreateVersion(out.builder(), version->major, version->minor,
                                                    version->patch, version->draft)
                               : fbs::CreateVersion(out.builder());
    const auto software =
        software_version ? fbs::CreateSoftwareVersion(out.builder(), 2026, 5, 0) : 0;
    Buffer bytes =
        Copy(out.Seal(fbs::CreateTosaGraph(out.builder(), stamp, regions, software).Union(),
                      identifier ? "TOSA" : nullptr)
                 .view);
    if (!outside.empty()) bytes.resize(1000);
    bytes.insert(bytes.end(), outside.begin(), outside.end());
    return Share(bytes);
  }

  std::vector<std::string_view> Readings(const char* family = nullptr) const {
    std::vector<std::string_view> names;
    for (const Reading& reading :
         Ok(ReadAll(Bytes(), family ? Ok(FindGeneration(family)) : nullptr))) {
      names.push_back(reading.valid() ? reading.generation().name : "invalid");
    }
    return names;
  }
};

TEST(TosaGenerations, AFileThatIsFp32OrFp16IsAmbiguousAndShowsBoth) {
  EXPECT_THAT(File().Readings(), ElementsAre("G5", "1.0"));
  EXPECT_THAT(Read(File().Bytes()), FailsWith(ErrorKind::kUnsupported,
                                              "as G5 (family G5), tensor \"result\" is f32\n  as "
                                              "1.0 (family G6), tensor \"result\" is f16"));
}

TEST(TosaGenerations, ANamedGenerationSettlesItUnlessTheStampForbids) {
  EXPECT_THAT(File().Readings("G5"), ElementsAre("G5"));
  EXPECT_THAT(File().Readings("G5-early"), ElementsAre("G5-early"));
  EXPECT_THAT(File().Readings("G6"), ElementsAre("1.0"));
  EXPECT_THAT(File().Readings("20.08"), ElementsAre("G5", "1.0"));
  EXPECT_THAT(
      Read(File().Bytes(), Ok(FindGeneration("0.80"))),
      FailsWith(ErrorKind::kUsage,
                "the file cannot be G3: its version and fields fit G4 or G5-early or G5 or 1.0"));
}

TEST(TosaGenerations, EachKindOfEvidenceDecides) {
  EXPECT_THAT(File{.type = 7}.Readings(), ElementsAre("1.0")) << "ADD takes no INT48";
  EXPECT_THAT(File{.type = 3}.Readings(), ElementsAre("1.0")) << "ADD takes no INT4";
  EXPECT_THAT(File{.type = 9}.Readings(), ElementsAre("1.0")) << "ADD takes no UINT16";
  EXPECT_THAT(File{.type = 14}.Readings(), ElementsAre("G5")) << "1.0 has no type 14";
  EXPECT_THAT((File{.op = 14, .tag = 0}.Readings()), ElementsAre("G4")) << "TANH has one input";
  EXPECT_THAT((File{.op = 58, .tag = 13, .inputs = 1}.Readings()), ElementsAre("G4"))
      << "TRANSPOSE's old tag";
  EXPECT_THAT((File{.op = 67, .tag = 67, .inputs = 0, .data = Buffer(4)}.Readings()),
              ElementsAre("1.0"))
      << "two FP32 take 8 bytes";
  EXPECT_THAT((File{.op = 67, .tag = 67, .inputs = 0, .type = 7, .data = Buffer(16)}.Readings()),
              ElementsAre("G5"))
      << "16 bytes are two INT48, padded";
  EXPECT_THAT(File{.location = true}.Readings(), ElementsAre("1.0"));
  EXPECT_THAT(File{.offset = 1}.Readings(), ElementsAre("1.0"));
  EXPECT_THAT(File{.software_version = true}.Readings(), ElementsAre("1.0"));
  EXPECT_THAT((File{.version = Version{1, 0, 0, false}}.Readings()), ElementsAre("1.0"));
  EXPECT_THAT(Read(File{.version = Version{1, 2, 0, true}}.Bytes()),
              FailsWith(ErrorKind::kUnsupported, "version 1.2.0"));
}

TEST(TosaGenerations, ReadingsThatDifferOnlyInAnOperatorOrAWidthAreAmbiguous) {
  EXPECT_THAT(Read(File{.op = 16, .tag = 0, .type = 1}.Bytes()),
              FailsWith(ErrorKind::kUnsupported,
                        "the file is ambiguous; say which generation wrote it with --generation:\n "
                        " as G4 (family G4), it holds BITWISE_AND \"result\"\n  as 1.0 (family "
                        "G6), it holds ARITHMETIC_RIGHT_SHIFT \"result\""));
  const File bf16{.version = Version{0, 100, 0, true},
                  .op = 64,
                  .tag = 0,
                  .inputs = 0,
                  .type = 11,
                  .data = {0, 0, 128, 63, 0, 0, 0, 64}};
  EXPECT_THAT(
      Read(bf16.Bytes()),
      FailsWith(ErrorKind::kUnsupported,
                "the file is ambiguous; say which generation wrote it with --generation:\n  as "
                "G4-early (family G4), tensor \"result\" has its data at another width\n  as G4 "
                "(family G4), tensor \"result\" has its data at another width"));
}

TEST(TosaGenerations, EachOldStampHasItsGeneration) {
  for (const auto& [minor, name] : {std::pair{23, "0.50"},
                                    {50, "0.50"},
                                    {60, "0.60"},
                                    {70, "0.70"},
                                    {80, "0.80"},
                                    {90, "0.90"},
                                    {100, "0.100"}}) {
    EXPECT_EQ(GenerationsStamped({0, minor, 0, false}).front()->name, name);
  }
  std::vector<int32_t> stamped;
  for (int32_t minor = 50; minor < 120; ++minor) {
    if (!GenerationsStamped({0, minor, 0, false}).empty()) stamped.push_back(minor);
  }
  EXPECT_THAT(stamped, ElementsAre(50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 70, 80, 90, 100));
  for (const Version& version :
       {Version{0, 22, 0, false}, {1, -1, 0, true}, {-1, 80, 0, false}, {2, 0, 0, false}})
    EXPECT_TRUE(GenerationsStamped(version).empty());
}

TEST(TosaGenerations, LayoutsOlderThanAnyReleaseAreRefusedByName) {
  for (const bool identifier : {true, false}) {
    EXPECT_THAT(
        Read(File{.version = {}, .variable = true, .identifier = identifier}.Bytes()),
        FailsWith(ErrorKind::kUnsupported,
                  "the file has no version, and tensors that fit no released TOSA schema: it is "
                  "older than 0.23 (generation G0) or comes from an unreleased draft"));
    EXPECT_THAT(
        Read(File{.version = {}, .data = {'c', '.', 'n', 'p', 'y'}, .identifier = identifier}
                 .Bytes()),
        FailsWith(ErrorKind::kUnsupported,
                  "the file has no version, and tensors that fit no released TOSA schema: it is "
                  "older than 0.23 (generation G0) or comes from an unreleased draft"));
  }
}

TEST(TosaOperators, AMultiplyWithAWrongCountOfInputsIsReportedOnce) {
  for (const size_t inputs : {0U, 1U, 2U, 4U}) {
    const Reading reading = Ok(Read(
        File{.version = Version{1, 0, 0, false}, .op = 28, .tag = 28, .inputs = inputs}.Bytes()));
    ASSERT_EQ(reading.violations().size(), 1U) << inputs;
    EXPECT_EQ(reading.violations()[0].rule, Rule::kGraphSlots);
  }
}

TEST(TosaOperators, AnOpaqueElementwiseOneHasItsOperandsCountedAndTyped) {
  const auto details = [](size_t inputs, DataType type) {
    const Generation& generation = *Ok(FindGeneration("0.80"));
    const File add{.version = Version{0, 80, 0, false},
                   .op = NumberOfOperator(*OperatorOfName("ADD", generation), generation),
                   .tag = 0,
                   .inputs = inputs,
                   .type = NumberOfType(type, generation)};
    const Reading reading = Ok(Read(add.Bytes()));
    std::string text;
    for (const Violation& violation : reading.violations()) text += violation.detail;
    return text;
  };
  using enum DataType;
  EXPECT_EQ(details(1, kI32), "it has 1 input and 1 output, but takes 2 and 1");
  EXPECT_EQ(details(3, kI4), "it has 3 inputs and 1 output, but takes 2 and 1");
  for (const DataType type : {kI4, kI48, kU8, kU16})
    EXPECT_EQ(details(2, type), fmt::format("its operand is {}", NameOf(type)));
  for (const DataType type : {kBool, kI8, kI16, kI32, kF16, kBf16, kF32})
    EXPECT_EQ(details(2, type), "");
}

TEST(TosaOperators, TheSlotOfTheLocationIsNoLocationBefore10) {
  const Reading old = Ok(Read(
      File{.version = Version{0, 80, 0, false}, .op = 14, .tag = 0, .location = true}.Bytes()));
  EXPECT_EQ(old.stated().nodes[1].name, "");
  EXPECT_THAT(old.stated().unmodelled,
              ElementsAre("the file has fields that only its own generation knows"));
  EXPECT_EQ(Ok(Read(File{.location = true}.Bytes())).stated().nodes[1].name, "in");
}

TEST(TosaData, OutsideTheBufferIsReadInPlaceUnlessItIsAlsoInside) {
  File file{.op = 67, .tag = 67, .inputs = 0, .outside = {1, 2, 3, 4}, .offset = 1000};
  EXPECT_EQ(Copy(*Ok(Read(file.Bytes())).stated().tensors[0].data), file.outside);
  file.data = {5, 6, 7, 8};
  EXPECT_THAT(
      Read(file.Bytes()),
      FailsWith(ErrorKind::kUnsupported,
                "tensor \"result\" is ambiguous: it has data both inside and after the buffer"));
  for (const uint64_t offset : {1001UL, 1005UL, UINT64_MAX}) {
    file.offset = offset;
    EXPECT_THAT(Read(file.Bytes()),
                FailsWith(ErrorKind::kMalformed,
                          "but the file ends at byte 1004: it is truncated or damaged"));
  }
}

TEST(TosaData, WideDataThatCannotBeNarrowedIsReportedOnce) {
  const std::pair<Buffer, const char*> rows[] = {
      {Buffer(6), "data has 6 bytes, but needs 8 for 2 elements of 4 bytes"},
      {Buffer(8, 1), "data holds an FP32 value that bf16 cannot hold"}};
  for (const auto& [data, detail] : rows) {
    const File file{.version = Version{0, 80, 0, false},
                    .op = 64,
                    .tag = 0,
                    .inputs = 0,
                    .type = 11,
                    .data = data};
    const Reading reading = Ok(Read(file.Bytes()));
    EXPECT_THAT(reading.violations(), ElementsAre(testing::Field(&Violation::detail, detail)));
  }
}

TEST(TosaData, WideFp8ValuesAreNarrowedExactlyOrNotAtAll) {
  const auto narrow = [](DataType type, float value) {
    return FromOldWidth(type, AsBytes(std::array{value}));
  };
  const std::tuple<float, int, int> rows[] = {{0, 0, 0},
                                              {-0.0F, 0x80, 0x80},
                                              {1, 0x38, 0x3c},
                                              {-1.75F, 0xbe, 0xbf},
                                              {1.125F, 0x39, -1},
                                              {448, 0x7e, 0x5f},
                                              {512, -1, 0x60},
                                              {57344, -1, 0x7b},
                                              {65536, -1, -1},
                                              {0x1p-9F, 1, 0x18},
                                              {0x1p-16F, -1, 1},
                                              {0x1p-17F, -1, -1},
                                              {-INFINITY, -1, 0xfc},
                                              {NAN, 0x7f, 0x7f}};
  for (const auto& [value, e4m3, e5m2] : rows) {
    const auto expected = [](int bits) {
      return bits < 0 ? std::nullopt : std::optional(Buffer{static_cast<uint8_t>(bits)});
    };
    EXPECT_EQ(narrow(DataType::kFp8E4M3, value), expected(e4m3)) << value;
    EXPECT_EQ(narrow(DataType::kFp8E5M2, value), expected(e5m2)) << value;
  }
  EXPECT_EQ(OldWidth(DataType::kFp8E4M3, *Ok(FindGeneration("G4-early"))), 4U);
  EXPECT_EQ(OldWidth(DataType::kFp8E5M2, *Ok(FindGeneration("0.100"))), 4U);
  EXPECT_FALSE(OldWidth(DataType::kFp8E5M2, *Ok(FindGeneration("G4"))));
}

TEST(TosaNumbers, FloatIsAnotherNameOfFp32) {
  for (const Generation& generation : GenerationsOf(Format::kTosa)) {
    const wire::Layout& tensor = SchemaOf(generation).LayoutNamed("TosaTensor");
    EXPECT_EQ(tensor.FindField("type")->enumeration->OfName("FLOAT")->number,
              NumberOfType(DataType::kF32, generation));
  }
}

TEST(TosaNumbers, OperatorsAndTagsMoveAsTheSchemasMovedThem) {
  const auto numbers = [](std::string_view name, const char* generation_name) {
    const Generation& generation = *Ok(FindGeneration(generation_name));
    const OperatorFacts* facts = OperatorOfName(name, generation);
    return facts ? std::pair<uint32_t, int>(NumberOfOperator(*facts, generation),
                                            TagOfOperator(*facts, generation))
                 : std::pair(0U, 0);
  };
  const std::tuple<const char*, const char*, uint32_t, int> rows[] = {
      {"RESCALE", "0.90", 63, 11},
      {"RESCALE", "G4-early", 63, 8},
      {"RESCALE", "1.0", 66, 66},
      {"RESHAPE", "0.80", 54, 6},
      {"RESHAPE", "G4", 54, 0},
      {"CONCAT", "G4", 52, 5},
      {"RESIZE", "G4", 61, 6},
      {"MAXIMUM", "0.100", 25, 0},
      {"MAXIMUM", "G4", 25, 21},
      {"RFFT2D", "0.90", 70, 23},
      {"YIELD", "G5-early", 72, 72},
      {"YIELD", "G5", 0, 0},
      {"VARIABLE", "G5-early", 73, 73},
      {"VARIABLE", "G5", 72, 72},
      {"WHILE_LOOP", "G5-early", 71, 71},
      {"CONST_SHAPE", "1.0", 75, 75},
      {"DIM", "0.70", 0, 0},
      {"DIM", "0.80", 72, 5},
      {"DIM", "1.0", 0, 0},
      {"DIM", "1.1", 79, 79},
      {"FULLY_CONNECTED", "1.0", 0, 0}};
  for (const auto& [name, generation, number, tag] : rows)
    EXPECT_EQ(numbers(name, generation), std::pair(number, tag)) << name << " " << generation;
}

TEST(TosaLimits, RefusesASmallFileThatSharesItsWayToGigabytes) {
  EXPECT_THAT(Read(File{.inputs = 20000, .copies = 20000}.Bytes()),
              FailsWith(ErrorKind::kUnsupported, "shared offsets make these"));
}

TEST(TosaLimits, CountsOutsideDataEachTimeThatATensorSharesIt) {
  File file{.outside = Buffer(1 << 20), .offset = 1000, .result_copies = 15};
  EXPECT_TRUE(ReadAll(file.Bytes()));
  file.result_copies = 25;
  EXPECT_THAT(ReadAll(file.Bytes()),
              FailsWith(ErrorKind::kUnsupported, "shared offsets make these"));
}

TEST(TosaLimits, RefusesTooManyTensorsOrOperatorsBeforeReadingAny) {
  for (const auto& [field, what] : {std::pair{fbs::TosaBasicBlock::VT_TENSORS, "tensors"},
                                    {fbs::TosaBasicBlock::VT_OPERATORS, "operators"}}) {
    wire::Writer out({}, 1024);
    const Ref block = out.Table({{field, out.Data(Buffer(size_t{4} * (kMaxGraphItems + 1)), 4, 4)},
                                 {fbs::TosaBasicBlock::VT_INPUTS, out.Data({}, 4, 4)}});
    const Ref blocks = out.builder().CreateVector(std::vector{block}).Union();
    const Ref root = out.Table(
        {{fbs::TosaGraph::VT_VERSION, out.EmptyTable()}, {fbs::TosaGraph::VT_REGIONS, blocks}});
    EXPECT_THAT(
        Read(out.Seal(root, "TOSA")),
        FailsWith(ErrorKind::kUnsupported, fmt::format("4194305 {} are past the limit", what)));
  }
}

}  // namespace
}  // namespace tensorvet::tosa
