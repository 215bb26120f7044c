// Einsum as transposes, sums and batched matrix products.
#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>

#include "import/composites.h"
#include "import/onnx/call.h"

namespace nngen::onnx_import {
namespace {

// An operand with a letter for each axis.
struct Lettered {
  Operand operand;
  std::string letters;

  Shape sizes(const std::string& wanted) const {
    Shape shape;
    for (const char letter : wanted) shape.push_back(operand.shape[letters.find(letter)]);
    return shape;
  }
};

std::string letters_in(std::string letters, const std::string& set, bool inside = true) {
  std::erase_if(letters, [&](char letter) { return (set.find(letter) != std::string::npos) != inside; });
  return letters;
}

bool are_distinct_letters(const std::string& letters) {
  return std::ranges::all_of(letters, [&](unsigned char letter) {
    return std::isalpha(letter) && std::ranges::count(letters, letter) == 1;
  });
}

// The axes that are not wanted are summed.
Operand arrange_letters(GraphBuilder& builder, const Lettered& x, const std::string& wanted) {
  std::vector<int> summed, order;
  for (const char letter : letters_in(x.letters, wanted, false)) summed.push_back(x.letters.find(letter));
  for (const char letter : wanted) order.push_back(x.letters.find(letter));
  order.insert(order.end(), summed.begin(), summed.end());
  const Operand sum =
      summed.empty() ? x.operand : builder.apply(Reduce{Reduce::Kind::sum, summed}, {x.operand});
  return builder.reshape(builder.transpose(sum, order), x.sizes(wanted));
}

Lettered contract_pair(GraphBuilder& builder, const Lettered& a, const Lettered& b, const std::string& kept) {
  const std::string shared = letters_in(a.letters, b.letters);
  if (a.sizes(shared) != b.sizes(shared)) refuse("its operands differ in size along one of '{}'", shared);
  const std::string batch = letters_in(shared, kept), inner = letters_in(shared, kept, false),
                    rows = letters_in(letters_in(a.letters, shared, false), kept),
                    columns = letters_in(letters_in(b.letters, shared, false), kept);
  const auto matrices = [&](const Lettered& x, const std::string& down, const std::string& across) {
    return builder.reshape(
        arrange_letters(builder, x, batch + down + across),
        {element_count(x.sizes(batch)), element_count(x.sizes(down)), element_count(x.sizes(across))});
  };
  const Operand left = matrices(a, rows, inner), right = matrices(b, inner, columns);
  Shape shape = a.sizes(batch + rows);
  std::ranges::copy(b.sizes(columns), std::back_inserter(shape));
  return {builder.reshape(matrix_product(builder, left, right), shape), batch + rows + columns};
}

// Without an arrow, the result has the letters that occur once, in alphabetical order.
std::string result_letters(const std::string& equation) {
  if (const size_t arrow = equation.find("->"); arrow != std::string::npos) return equation.substr(arrow + 2);
  std::string once = equation;
  std::erase_if(once, [&](char letter) { return letter == ',' || std::ranges::count(equation, letter) > 1; });
  std::ranges::sort(once);
  return once;
}

std::vector<std::string> terms_of(const std::string& equation) {
  std::vector<std::string> terms;
  boost::split(terms, equation.substr(0, equation.find("->")), [](char c) { return c == ','; });
  return terms;
}

// Gives the axes that an ellipsis stands for letters that the equation does not use.
std::string without_ellipses(const std::string& equation, const std::vector<Operand>& operands) {
  const std::string dots = "...";
  std::vector<std::string> terms = terms_of(equation);
  if (equation.find(dots) == std::string::npos || terms.size() != operands.size()) return equation;
  const std::string spare =
      letters_in("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz", equation, false);
  const auto last_spare = [&](int64_t count) {
    return spare.substr(spare.size() - std::clamp<int64_t>(count, 0, std::ssize(spare)));
  };
  int64_t most = 0;
  for (size_t i = 0; i < terms.size(); ++i) {
    if (terms[i].find(dots) == std::string::npos) continue;
    const int64_t count = operands[i].rank() - std::ssize(terms[i]) + std::ssize(dots);
    boost::replace_first(terms[i], dots, last_spare(count));
    most = std::max(most, count);
  }
  const bool has_arrow = equation.find("->") != std::string::npos;
  const std::string result =
      has_arrow ? result_letters(equation) : dots + letters_in(result_letters(equation), dots, false);
  return boost::join(terms, ",") + "->" + boost::replace_first_copy(result, dots, last_spare(most));
}

Results convert_einsum(Call& call) {
  auto equation = call.required<std::string>("equation");
  std::erase(equation, ' ');
  const std::vector<Operand> operands = call.all_inputs();
  equation = without_ellipses(equation, operands);
  const std::string left = equation.substr(0, equation.find("->")), result = result_letters(equation);
  const std::vector<std::string> terms = terms_of(equation);
  if (!std::ranges::all_of(terms, are_distinct_letters) || !are_distinct_letters(result))
    refuse("the equation '{}' is not supported: it has a diagonal, or a sign that is no letter", equation);
  if (letters_in(result, left) != result ||
      !std::ranges::equal(
          terms, operands, {}, [](const std::string& term) { return std::ssize(term); }, &Operand::rank))
    refuse("the equation '{}' does not suit its operands", equation);

  Lettered product{operands[0], terms[0]};
  for (size_t i = 1; i < terms.size(); ++i) {
    const std::string kept = std::accumulate(terms.begin() + i + 1, terms.end(), result);
    product = contract_pair(call.builder, product, {operands[i], terms[i]}, kept);
  }
  return {arrange_letters(call.builder, product, result)};
}

}  // namespace

Converters einsum_converters() { return {{"Einsum", convert_einsum}}; }

}  // namespace nngen::onnx_import
