#pragma once

#include "lower/image.h"
#include "lower/program.h"
#include "scheduler/timeline.h"

// The parts of a Program that are for people.
namespace nngen {

// Fills in the layers, the tensors and the timeline.
void describe_program(Program& program, const IntegerGraph& graph, const Schedule& schedule,
                      const Hardware& hardware, const ParameterImage& image, const std::vector<Task>& tasks,
                      const std::vector<TaskTime>& times);

}  // namespace nngen
