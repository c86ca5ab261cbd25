#include "lib/tflite/decode.h"

#include "lib/tflite/decode_state.h"
#include "tensorvet/graph_edits.h"
#include "tensorvet/wording.h"

namespace tensorvet::tflite {
namespace {

using wire::Table;

class Decoder {
 public:
  explicit Decoder(const SharedBytes& file) : state_(file) {}

  Result<Reading> Run() {
    const Table root = state_.reader.Root();
    const auto version = root.Scalar<uint32_t>(fbs::Model::VT_VERSION);
    TV_TRY(state_.reader.status());
    if (version != kSchemaVersion) {
      return Fail(ErrorKind::kUnsupported,
                  "the TFLite schema version is {}, but runtimes take only {} [{}]", version,
                  kSchemaVersion, NameOf(Rule::kVersionStamp));
    }
    if (!state_.reader.HasIdentifier(fbs::ModelIdentifier())) {
      findings_.Add(Rule::kVersionStamp, "file", "bytes 4 to 7 are not TFL3, so LiteRT refuses it");
    }
    state_.NoteOtherFields(root, fbs::Model::VT_EXTERNAL_BUFFERS);

    ReadBuffers(root);
    DecodeCodes(state_, root);
    DecodeExternalBuffers(state_, root);
    const Extras external = state_.TakeExtras();
    ReadSubgraphs(root);
    for (const Extra& extra : external) state_.AddExtra(extra);
    DecodeModelExtras(state_, root);
    graph_.extras = state_.TakeExtras();
    TV_TRY(state_.reader.status());

    if (state_.has_other_fields)
      graph_.unmodelled.emplace_back("the file has fields of a later schema");
    graph_.source_generation = &kGenerations[state_.stored];
    return Reading(std::move(graph_), std::move(state_.violations), kGenerations[state_.needed]);
  }

 private:
  void ReadBuffers(const Table& root) {
    const wire::Offsets buffers = root.Children(fbs::Model::VT_BUFFERS);
    if (!buffers.present()) findings_.Add(Rule::kTablePresent, "model", "buffers is absent");
    if (!state_.Admit(state_.buffers, buffers.size(), "buffers")) return;
    for (uint32_t i = 0; i < buffers.size(); ++i) {
      const Table buffer = buffers.TableAt(i);
      std::optional<Bytes>& data =
          state_.buffers.emplace_back(buffer.Vector(fbs::Buffer::VT_DATA, 1));
      if (!buffer.HasAnyAfter(fbs::Buffer::VT_DATA)) continue;
      const std::optional<Bytes> outside =
          state_.Outside(buffer, fbs::Buffer::VT_OFFSET, fbs::Buffer::VT_SIZE);
      if (!data) data = outside;
      state_.NoteOtherFields(buffer, fbs::Buffer::VT_SIZE);
    }
  }

  void ReadSubgraphs(const Table& root) {
    const wire::Offsets subgraphs = root.Children(fbs::Model::VT_SUBGRAPHS);
    if (subgraphs.size() == 0) findings_.Add(Rule::kTablePresent, "model", "it has no subgraphs");
    if (!state_.Admit(state_.subgraphs, subgraphs.size(), "subgraphs")) return;
    // All names come first, since a message says which subgraph it means only if there are several.
    for (uint32_t i = 0; i < subgraphs.size(); ++i) {
      const Table subgraph = state_.subgraphs.emplace_back(subgraphs.TableAt(i)).table;
      const std::string_view name = subgraph.String(fbs::SubGraph::VT_NAME).value_or("");
      graph_.blocks.push_back({name, name});
      state_.NoteOtherFields(subgraph, fbs::SubGraph::VT_DEBUG_METADATA_INDEX);
    }
    for (block_ = 0; block_ < state_.subgraphs.size(); ++block_) ReadTensors();
    for (const auto& [id, table] : state_.with_details) DecodeDetails(state_, table, id);
    for (block_ = 0; block_ < state_.subgraphs.size(); ++block_) ReadNodes();
    SettleRanks();
  }

  void ReadTensors() {
    Subgraph& subgraph = state_.subgraphs[block_];
    const wire::Offsets tensors = subgraph.table.Children(fbs::SubGraph::VT_TENSORS);
    if (!tensors.present()) findings_.Add(Rule::kTablePresent, BlockPlace(), "tensors is absent");
    if (!state_.Admit(graph_.tensors, tensors.size(), "tensors")) return;
    subgraph.first = static_cast<TensorId>(graph_.tensors.size());
    for (; subgraph.count < tensors.size(); ++subgraph.count) {
      graph_.tensors.emplace_back().block = block_;
      DecodeTensor(state_, tensors.TableAt(subgraph.count), subgraph.first + subgraph.count);
    }
  }

  // The file has operators alone. Each input, constant and output gets a node here.
  void ReadNodes() {
    const Subgraph& subgraph = state_.subgraphs[block_];
    const Bytes inputs = subgraph.table.Vector(fbs::SubGraph::VT_INPUTS, 4).value_or(Bytes());
    const Bytes outputs = subgraph.table.Vector(fbs::SubGraph::VT_OUTPUTS, 4).value_or(Bytes());
    const wire::Offsets operators = subgraph.table.Children(fbs::SubGraph::VT_OPERATORS);
    const std::vector<TensorId> constants = ConstantsOf(subgraph, inputs, operators);
    const size_t count = (inputs.size() + outputs.size()) / 4 + constants.size() + operators.size();
    if (!state_.Admit(graph_.nodes, count, "operators")) return;
    if (graph_.operands.empty()) graph_.operands.reserve(3 * graph_.nodes.capacity());

    for (uint32_t i = 0; i < inputs.size() / 4; ++i) {
      AddNode(NodeKind::kInput, i).outputs = Only(Resolve(LoadAt<int32_t>(inputs, i)));
    }
    for (const TensorId id : constants) AddNode(NodeKind::kConstant).outputs = Only(id);
    for (uint32_t i = 0; i < operators.size(); ++i) AddOperator(operators.TableAt(i));
    for (uint32_t i = 0; i < outputs.size() / 4; ++i) {
      AddNode(NodeKind::kOutput, i).inputs = Only(Resolve(LoadAt<int32_t>(outputs, i)));
    }
  }

  // The converter stores no data for a constant without elements. That is told from other such
  // tensors by having no other source.
  std::vector<TensorId> ConstantsOf(const Subgraph& subgraph, Bytes inputs,
                                    const wire::Offsets& operators) {
    std::vector<TensorId> constants;
    constants.reserve(subgraph.count);
    std::vector<bool> has_source;
    for (uint32_t position = 0; position < subgraph.count; ++position) {
      Tensor& tensor = graph_.tensors[subgraph.first + position];
      if (!tensor.constant && !tensor.variable && tensor.shape && tensor.shape->is_static() &&
          tensor.shape->KnownElements() == 0) {
        if (has_source.empty()) has_source = Sourced(subgraph, inputs, operators);
        tensor.constant = !has_source[position];
        if (tensor.constant) tensor.data = Bytes();
      }
      if (tensor.constant) constants.push_back(subgraph.first + position);
    }
    return constants;
  }

  // For each tensor of `subgraph`, whether it is an input or a result.
  static std::vector<bool> Sourced(const Subgraph& subgraph, Bytes inputs,
                                   const wire::Offsets& operators) {
    std::vector<bool> has_source(subgraph.count);
    const auto mark = [&](Bytes positions) {
      for (size_t i = 0; i < positions.size() / 4; ++i) {
        const auto position = LoadAt<uint32_t>(positions, i);
        if (position < subgraph.count) has_source[position] = true;
      }
    };
    mark(inputs);
    for (uint32_t i = 0; i < operators.size(); ++i) {
      mark(operators.TableAt(i).Vector(fbs::Operator::VT_OUTPUTS, 4).value_or(Bytes()));
    }
    return has_source;
  }

  Node& AddNode(NodeKind kind, uint32_t binding = 0) {
    Node& node = graph_.nodes.emplace_back();
    node.kind = kind;
    node.binding = static_cast<int32_t>(binding);
    node.block = block_;
    return node;
  }

  void AddOperator(const Table& table) {
    Node& node = AddNode(NodeKind::kOpaque);
    node.inputs =
        ResolveAll(table.Vector(fbs::Operator::VT_INPUTS, 4).value_or(Bytes()), /*may_omit=*/true);
    node.outputs = ResolveAll(table.Vector(fbs::Operator::VT_OUTPUTS, 4).value_or(Bytes()),
                              /*may_omit=*/false);
    DecodeOperator(state_, table, static_cast<NodeId>(graph_.nodes.size() - 1));
  }

  IndexRange Only(TensorId id) {
    graph_.operands.push_back({.tensor = id});
    return {static_cast<uint32_t>(graph_.operands.size() - 1), 1};
  }

  IndexRange ResolveAll(Bytes positions, bool may_omit) {
    const IndexRange range{static_cast<uint32_t>(graph_.operands.size()),
                           static_cast<uint32_t>(positions.size() / 4)};
    // Roughly what an operand takes in memory.
    constexpr uint64_t kOperandCost = 16;
    if (!state_.reader.Spend(kOperandCost * range.count)) return {};
    for (uint32_t i = 0; i < range.count; ++i) {
      const auto position = LoadAt<int32_t>(positions, i);
      graph_.operands.push_back(
          {.tensor = may_omit && position == kNoTensor ? Omitted() : Resolve(position)});
    }
    return range;
  }

  TensorId Resolve(int32_t position) {
    const Subgraph& subgraph = state_.subgraphs[block_];
    const TensorId id = subgraph.IdOf(position);
    if (id == kNoId && state_.reader.Spend(wire::kViolationCost)) {
      findings_.Add(Rule::kGraphConnection, BlockPlace(),
                    fmt::format("it uses tensor {}, but has {}", position,
                                Counted(subgraph.count, "tensor")));
    }
    return id;
  }

  TensorId Omitted() {
    TensorId& id = state_.subgraphs[block_].omitted;
    if (id != kNoId) return id;
    id = AppendTensor(graph_, OmittedOperand());
    graph_.tensors[id].block = block_;
    return id;
  }

  // A writer that knows has_rank sets it on each scalar. An older one sets it nowhere.
  void SettleRanks() {
    if (!state_.sets_has_rank) return;
    for (const TensorId id : state_.unflagged) {
      if (graph_.tensors[id].constant) continue;
      graph_.tensors[id].shape = Shape::Unranked();
      state_.Needs(kT5);
    }
  }

  std::string BlockPlace() const { return fmt::format("subgraph {}", block_); }

  DecodeState state_;
  StatedGraph& graph_ = state_.graph;
  Findings& findings_ = state_.findings;
  uint32_t block_ = 0;
};

}  // namespace

Result<Reading> Decode(const SharedBytes& file) { return Decoder(file).Run(); }

}  // namespace tensorvet::tflite
