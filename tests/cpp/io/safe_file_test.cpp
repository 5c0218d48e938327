#include "winze/base/safe_file.h"

#include <gtest/gtest.h>

#include "scratch_folder.h"
#include "winze/base/error.h"

namespace winze {
namespace {

namespace fs = std::filesystem;

TEST(SafeFile, LeavesTheOldFileUntilCommit) {
  const ScratchFolder folder;
  const std::string path = folder.file("a", "old");
  {
    SafeFile abandoned(path);
    abandoned.write("new");
    EXPECT_EQ(read_file(path), "old");
  }
  require_writable(folder / "b");
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(folder.entries(), 1);
  write_file(path, "new");
  EXPECT_EQ(read_file(path), "new");
  EXPECT_EQ(folder.entries(), 1);
}

TEST(SafeFile, KeepsPermissionsAndLinks) {
  const ScratchFolder folder;
  const std::string path = folder.file("private", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("private", folder / "link");
  write_file(folder / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(read_file(path), "new");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(SafeFile, RefusesWhatIsNoFile) {
  const ScratchFolder folder;
  EXPECT_THROW(require_writable(folder / "absent/a"), FileError);
  EXPECT_THROW(require_writable(folder / "."), FileError);
  EXPECT_THROW(require_writable(""), FileError);
  EXPECT_THROW(read_file(folder / "absent"), FileError);
  EXPECT_THROW(read_file(folder / "."), FileError);
}

TEST(SafeFile, KnowsAnInputUnderOtherNames) {
  const ScratchFolder folder;
  const std::string input = folder.file("in.csv", "a");
  fs::create_symlink(input, folder / "soft.csv");
  fs::create_hard_link(input, folder / "hard.csv");
  for (const char* name : {"./in.csv", "soft.csv", "hard.csv"}) {
    EXPECT_THROW(require_distinct(folder / name, input), FileError) << name;
  }
  EXPECT_THROW(require_distinct(folder / "out.parquet", folder / "."), FileError);
  EXPECT_NO_THROW(require_distinct(folder / "out.csv", input));
}

}  // namespace
}  // namespace winze
