#include "io/names.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <set>
#include <utility>

namespace nngen {
namespace {

constexpr size_t max_identifier_length = 48;
constexpr size_t max_file_stem_length = 200;

constexpr std::string_view reserved_words =
    // Verilog and SystemVerilog
    " accept_on alias always always_comb always_ff always_latch and assert assign assume automatic before"
    " begin bind bins binsof bit bool break buf bufif0 bufif1 byte case casex casez cell chandle checker"
    " class clocking cmos config const constraint context continue cover covergroup coverpoint cross"
    " deassign default defparam design disable dist do edge else end endcase endchecker endclass"
    " endclocking endconfig endfunction endgenerate endgroup endinterface endmodule endpackage"
    " endprimitive endprogram endproperty endsequence endspecify endtable endtask enum event eventually"
    " expect export extends extern final first_match for force foreach forever fork forkjoin function"
    " generate genvar global highz0 highz1 if iff ifnone ignore_bins illegal_bins implements implies import"
    " incdir include initial inout input inside instance int integer interconnect interface intersect join"
    " join_any join_none large let liblist library local localparam logic longint macromodule mailbox"
    " matches medium modport module nand negedge nettype new nexttime nmos nor noshowcancelled not notif0"
    " notif1 null or output package packed parameter pmos posedge primitive priority program property"
    " protected pull0 pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase"
    " randsequence rcmos real realtime ref reg reject_on release repeat restrict return rnmos rpmos rtran"
    " rtranif0 rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared semaphore sequence"
    " shortint shortreal showcancelled signed small soft solve specify specparam static std string strong"
    " strong0 strong1 struct super supply0 supply1 sync_accept_on sync_reject_on table tagged task this"
    " throughout time timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior trireg type"
    " typedef union unique unique0 unsigned until until_with untyped use uwire var vectored virtual void"
    " wait wait_order wand weak weak0 weak1 while wildcard wire with within wor wreal xnor xor"
    // VHDL, in which a block design may be wrapped
    " abs access after all architecture array attribute block body buffer bus component configuration"
    " constant disconnect downto elsif entity exit file generic group guarded impure in inertial is label"
    " linkage literal loop map mod next of on open others out port postponed procedure process range record"
    " register reject rem report rol ror select severity shared signal sla sll sra srl subtype then to"
    " transport unaffected units variable when"
    // C
    " auto char double float goto inline long short sizeof switch volatile"
    // Names that the top module, its primitives and the simulator use
    " clk resetn irq core top dsp48e1 dsp48e2 ";

std::string lower_cased(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

std::string file_stem(std::string_view name) {
  std::string stem;
  for (const unsigned char byte : name) {
    const bool continues_character = (byte & 0xC0) == 0x80;
    if (!continues_character) stem += std::isalnum(byte) || byte == '.' || byte == '-' ? byte : '_';
  }
  return stem.empty() ? "_" : stem.substr(0, max_file_stem_length);
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j)
      diagonal =
          std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1])}));
  }
  return row.back();
}

}  // namespace

std::string near_miss(std::string_view typed, const std::vector<std::string>& choices) {
  const std::string word = lower_cased(std::string(typed.substr(0, max_identifier_length)));
  const auto distance = [&](const std::string& choice) {
    return word.size() > 4 && choice.starts_with(word) ? 1 : edit_distance(word, choice);
  };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest == choices.end() || distance(*nearest) > std::max<size_t>(2, word.size() / 3)) return "";
  return "; did you mean '" + *nearest + "'?";
}

std::string safe_identifier(std::string_view name) {
  std::string result;
  for (const unsigned char byte : name) {
    if (std::isalnum(byte)) {
      result += static_cast<char>(byte);
    } else if (!result.empty() && result.back() != '_') {
      result += '_';
    }
  }
  if (result.empty()) return "network";
  if (std::isdigit(result.front())) result.insert(0, "nn_");
  result.resize(std::min(result.size(), max_identifier_length));
  if (result.back() == '_') result.pop_back();
  const bool reserved = reserved_words.find(" " + lower_cased(result) + " ") != std::string_view::npos;
  return reserved ? "nn_" + result : result;
}

std::vector<std::string> distinct_file_stems(const std::vector<std::string>& names) {
  std::vector<std::string> stems(names.size());
  std::set<std::string> taken;
  const auto claim = [&](size_t index, const std::string& stem) {
    if (stems[index].empty() && taken.insert(stem).second) stems[index] = stem;
  };
  // A name that needs no cleaning comes first, and a numbered one last.
  for (size_t i = 0; i < names.size(); ++i) {
    if (file_stem(names[i]) == names[i]) claim(i, names[i]);
  }
  for (size_t i = 0; i < names.size(); ++i) claim(i, file_stem(names[i]));
  for (size_t i = 0; i < names.size(); ++i) {
    for (int number = 2; stems[i].empty(); ++number) {
      claim(i, file_stem(names[i]) + "_" + std::to_string(number));
    }
  }
  return stems;
}

std::string printable(std::string_view text) {
  std::string result(text);
  const auto is_control = [](unsigned char byte) { return byte != '\n' && std::iscntrl(byte); };
  std::replace_if(result.begin(), result.end(), is_control, '?');
  return result;
}

}  // namespace nngen
