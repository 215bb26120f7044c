#include "design/model_files.h"
#include "design/records.h"

namespace nngen {

constexpr std::array processing_system_names{"none", "zynq_7000", "zynq_ultrascale"};

NNGEN_ENUM(ProcessingSystem, processing_system_names)
NNGEN_ENUM(AccuracyGrade, accuracy_grade_names)
NNGEN_RECORD(Range, low, high)
NNGEN_RECORD(OutputFigure, sqnr_db, whole_sqnr_db, worst_part, equal_share)
NNGEN_RECORD(AccuracyVerdict, grade, output, noisiest_layer, advice)
NNGEN_RECORD(Widening, precision, convolutions, wide_weights, wide_inputs, unwidened_cycles)
NNGEN_RECORD(KeptWeights, weights, changed, convolutions, widened)
NNGEN_RECORD(DoubledDesign, array, estimated_cycles)
NNGEN_RECORD(SpeedOption, name, value, left_out, estimated_cycles, clock_mhz)
NNGEN_RECORD(BuildRecord, model_file, model_sha256, options, synthetic_calibration, calibration_frames,
             sqnr_frames, held_out, outputs, verdict, widening, own_scales, kept_weights, layer_sqnr_db,
             weight_scales, doubled, speed_options)

std::string encode_origin(const Board& board, const BuildRecord& record) {
  return pack_record({{"processing_system", board.processing_system},
                      {"board_part", board.board_part},
                      {"board_connections", board.board_connections},
                      {"record", record}});
}

BuildRecord decode_origin(std::string_view bytes, CompiledDesign& design) {
  Board& board = design.board;
  board.dsp_kind = design.hardware.dsp_kind;
  board.axi_width = design.hardware.axi_width;
  BuildRecord record = decode_record(bytes, [&](const nlohmann::json& origin) {
    origin.at("processing_system").get_to(board.processing_system);
    origin.at("board_part").get_to(board.board_part);
    origin.at("board_connections").get_to(board.board_connections);
    nlohmann::json stored = origin.at("record");
    stored.emplace("speed_options", nlohmann::json::array());  // Older designs have none.
    return stored.get<BuildRecord>();
  });
  const size_t outputs = design.graph.outputs.size();
  const std::optional<int>& noisiest = record.verdict.noisiest_layer;
  if (record.outputs.size() != outputs || record.verdict.output >= outputs ||
      (noisiest && static_cast<size_t>(*noisiest) >= design.graph.layers.size()))
    refuse("its figures are not those of the design's graph");
  return record;
}

}  // namespace nngen
