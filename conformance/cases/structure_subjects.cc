// Bindings, connections, and constants in company.
#include "conformance/cases/graphs.h"
#include "conformance/cases/subjects.h"

namespace tensorvet {
namespace {

using enum DataType;
using enum Rule;

class StructureCatalog {
 public:
  explicit StructureCatalog(SubjectList& list) : list_(list), format_(list.format()) {}

  void AddAll() {
    Connections();
    LooseEnds();
    AddSeveralConstants(list_, kConstantData);
    Divisions();
    list_.Fixed(kBufferIdentifier, "plain", PassThroughGraph(format_, info_, "identified"));
  }

 private:
  void LooseEnds() {
    const TensorInfo info(kI32, {7});
    list_.AddDirect(kGraphConnection, "input-as-output", PassThroughGraph(format_, info));
    list_.AddDirect(kGraphConnection, "constant-as-output",
                    ConstantGraph(format_, info, SomeValues(kI32, 7, 0)));
    list_.Built(kGraphConnection, "unused-input", [this](GraphBuilder& g) {
      g.Input("unused", info_);
      const TensorId a = g.Input("a", info_);
      g.Output("out", g.Division("x", a, a, info_));
    });
    list_.Built(kGraphConnection, "unused-constant", [this](GraphBuilder& g) {
      const TensorId a = g.Input("a", info_);
      g.Constant("unused", info_, data_);
      g.Output("out", g.Division("x", a, a, info_));
    });
    list_.Built(kGraphConnection, "unused-result", [this](GraphBuilder& g) {
      const TensorId a = g.Input("a", info_);
      g.Output("out", g.Division("x", a, a, info_));
      g.Division("unused", a, a, info_);
    });
    list_.Built(kGraphConnection, "output-that-is-used-again", [this](GraphBuilder& g) {
      const TensorId a = g.Input("a", info_);
      const TensorId between = g.Division("between", a, a, info_);
      g.Output("first", between);
      g.Output("second", g.Division("x", between, a, info_));
    });
  }

  void Connections() {
    list_.Built(kGraphConnection, "operands-against-input-order", [this](GraphBuilder& g) {
      const TensorId a = g.Input("a", info_);
      g.Output("out", g.Division("x", g.Input("b", info_), a, info_));
    });
    list_.Built(kGraphConnection, "one-source-twice", [this](GraphBuilder& g) {
      const TensorId a = g.Input("a", info_);
      g.Output("out", g.Division("x", a, a, info_));
    });
    list_.Built(kGraphConnection, "two-outputs-of-one-tensor", [this](GraphBuilder& g) {
      const TensorId a = g.Input("a", info_);
      g.Output("first", a);
      g.Output("second", a);
    });
    list_.Built(kGraphConnection, "two-separate-paths", [this](GraphBuilder& g) {
      const TensorId a = g.Input("a", info_);
      g.Output("first", g.Input("b", {kF32, {4}}));
      g.Output("second", a);
    });
    list_.Built(kGraphConnection, "diamond", [this](GraphBuilder& g) {
      const TensorId a = g.Input("a", info_);
      const TensorId c = g.Constant("c", info_, data_);
      const TensorId left = g.Division("left", a, c, info_);
      g.Output("out", g.Division("x", left, g.Division("right", c, a, info_), info_));
    });
    list_.Built(kGraphConnection, "chain-of-300", [this](GraphBuilder& g) {
      const TensorId a = g.Input("a", info_);
      TensorId last = a;
      for (int i = 0; i < 300; ++i) last = g.Division(fmt::format("d{}", i), last, a, info_);
      g.Output("out", last);
    });
    list_.Built(kBindingId, "against-layer-order", [this](GraphBuilder& g) {
      const TensorId a = g.Input("a", info_, 1);
      const TensorId b = g.Input("b", {kF32, {4}}, 0);
      g.Output("first", a, 1);
      g.Output("second", b, 0);
    });
  }

  void Divisions() {
    for (const DataType type : DivisibleTypesOf(NewestOf(format_))) {
      // Readers that fold constants as they load meet a zero beside an unknown size.
      list_.Add(kDivisionBroadcast, fmt::format("{}-zero-by-unknown-size", NameOf(type)),
                [type](const Generation& generation) {
                  GraphBuilder g(generation.format);
                  const TensorInfo dynamic = DivisibleInfo(type, {kUnknown, 3});
                  const TensorId zero =
                      g.Constant("zero", DivisibleInfo(type, {1, 1}), Buffer(PackedSize(type, 1)));
                  g.Output("out",
                           AddDivision(g, generation, "x", zero, g.Input("b", dynamic), dynamic));
                  return Sample{&generation, g.Finish()};
                });
      list_.Add(kDivisionOperands, std::string(NameOf(type)), [type](const Generation& generation) {
        return Sample{&generation,
                      DivisionGraph(generation, DivisibleInfo(type, {2, 1}),
                                    DivisibleInfo(type, {1, 3}), DivisibleInfo(type, {2, 3}))};
      });
    }
  }

  SubjectList& list_;
  Format format_;
  TensorInfo info_{kI32, {2, 3}};
  Buffer data_ = SomeValues(kI32, 6, 0);
};

}  // namespace

void AddSeveralConstants(SubjectList& list, Rule rule) {
  list.Built(rule, "equal-and-zero-constants", [](GraphBuilder& g) {
    const TensorInfo row(kI32, {1, 4});
    const TensorInfo column(kI32, {4, 1});
    const TensorInfo square(kI32, {4, 4});
    const Buffer values = SomeValues(kI32, 4, 0);
    Buffer zeros_after_one(values.size());
    zeros_after_one[0] = 1;
    TensorId last = g.Constant("zeros", square, Buffer(4 * values.size()));
    last = g.Division("x1", last, g.Constant("row", row, values), square);
    last = g.Division("x2", last, g.Constant("same_row", row, values), square);
    last = g.Division("x3", last, g.Constant("column", column, values), square);
    last = g.Division("x4", last, g.Input("a", square), square);
    g.Output("out",
             g.Division("x5", g.Constant("mostly_zeros", row, zeros_after_one), last, square));
  });
  list.Built(rule, "constants-of-odd-lengths", [](GraphBuilder& g) {
    const Buffer bytes{1, 0, 1, 1, 0, 0, 1, 0, 1, 1, 1, 0};
    g.Output("first", g.Constant("three", {kBool, {3}}, Bytes(bytes).first(3)));
    g.Output("second", g.Constant("floats", {kF32, {3}}, bytes));
    g.Output("third", g.Constant("nine", {kBool, {9}}, Bytes(bytes).first(9)));
    g.Output("fourth", g.Constant("integers", {kI32, {3}}, bytes));
  });
}

void AddStructureSubjects(SubjectList& list) { StructureCatalog(list).AddAll(); }

}  // namespace tensorvet
