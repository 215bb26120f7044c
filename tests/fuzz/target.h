#pragma once

#include <filesystem>
#include <string>

namespace nngen::fuzz {

class Dice;

// Each uses its input as the tool would. A refusal is the one good way to fail.
void use_board(const std::string& bytes);
void use_darknet(const std::string& bytes);
void use_design(const std::string& bytes);
void use_npy(const std::string& bytes);
void use_onnx(const std::string& bytes);
void use_tflite(const std::string& bytes);

// These know their format, so that most mutants get past its parser.
void mutate_design(std::string& bytes, Dice& dice);
void mutate_onnx(std::string& bytes, Dice& dice);

// For the readers that take a path.
const std::filesystem::path& scratch_folder();

}  // namespace nngen::fuzz
