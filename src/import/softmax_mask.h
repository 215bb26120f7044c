#pragma once

#include "import/builder.h"

// Attention hides scores from a Softmax by adding minus infinity or a huge negative number. No integer scale
// holds both that and the scores, so hidden scores are put just far enough below the lowest score instead.
namespace nngen {

bool is_softmax_mask(const Operand& operand);

// Gives the same Softmax as scores + mask, along any axis.
Operand apply_softmax_mask(GraphBuilder& builder, const Operand& scores, const Operand& mask);

}  // namespace nngen
