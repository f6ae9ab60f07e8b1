// Preloaded into adb, which starts its server by running itself. Under the launcher, /proc/self/exe is the loader.
#include <cstdlib>
#include <string>

namespace android::base {
std::string GetExecutablePath() { return getenv("LAUNCHER"); }
}  // namespace android::base
