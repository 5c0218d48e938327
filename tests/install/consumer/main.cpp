// Writes a table, reads it back, and finds the ratio that decides its target.

#include <winze/base/random.h>
#include <winze/discover/discover.h>
#include <winze/io/table_reader.h>
#include <winze/io/table_writer.h>

#include <cstdio>

using namespace winze;

Table loans() {
  Random random{0, "loans"};
  std::vector<double> debt;
  std::vector<double> income;
  std::vector<double> y;
  for (int row = 0; row < 1500; ++row) {
    debt.push_back(std::exp(random.normal()));
    income.push_back(std::exp(random.normal()));
    y.push_back(debt.back() / income.back() > 1.3 ? 1 : 0);
  }
  return Table({Column({"debt"}, debt), Column({"income"}, income), Column({"y"}, y)});
}

int main() try {
  Context context;
  io::write_table(loans(), "table.parquet", context);
  const Table table = io::read_table("table.parquet", {}, context);
  const Recipe recipe = discover(make_dataset(Table({table[0], table[1]}), {table[2]}), {}, context);
  const std::string best = recipe.features.at(0).name;
  std::puts(best.c_str());
  return best.find("debt") != std::string::npos && best.find("income") != std::string::npos ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
