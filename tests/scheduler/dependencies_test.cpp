#include "scheduler/dependencies.h"

#include <gtest/gtest.h>

namespace nngen {
namespace {

Task task_using(Queue queue, Interval bytes, bool writes) {
  return {queue, 0, Transfer{}, {{banks_memory, bytes, writes}}};
}

TEST(Dependencies, FollowOverlappingUsesOnly) {
  const Dependencies graph =
      find_dependencies({task_using(load_queue, {0, 8}, true), task_using(load_queue, {8, 16}, true),
                         task_using(compute_queue, {4, 8}, false), task_using(store_queue, {4, 8}, false),
                         task_using(load_queue, {7, 9}, true)},
                        true);
  EXPECT_TRUE(boost::edge(2, 0, graph).second);
  EXPECT_TRUE(boost::edge(3, 0, graph).second);
  EXPECT_TRUE(boost::edge(4, 2, graph).second);
  EXPECT_TRUE(boost::edge(4, 3, graph).second);
  EXPECT_EQ(boost::num_edges(graph), 4);
}

}  // namespace
}  // namespace nngen
