// Preloaded into a process, this gives it 16 mocked CPUs, and a real limit that
// leaves room for ROOM_FOR_THREADS more threads.

// NOLINTBEGIN: the names are the C library's.
#define _GNU_SOURCE

#include <linux/capability.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { kCpus = 16, kCannotLimit = 77 };

long __sysconf(int name);
long sysconf(int name) {
  return name == _SC_NPROCESSORS_ONLN ? kCpus : __sysconf(name);
}

int sched_getaffinity(pid_t thread, size_t bytes, cpu_set_t* set) {
  (void)thread;
  CPU_ZERO_S(bytes, set);
  for (int cpu = 0; cpu < kCpus; ++cpu) CPU_SET_S(cpu, bytes, set);
  return 0;
}

// The limit counts all of a user's threads, and root is exempt. So the process
// takes a user of its own, who may still read root's files.
static int BecomeOwnUser(void) {
  if (getuid() != 0) return unshare(CLONE_NEWUSER) == 0;
  const char* const shared = getenv("SHARED_USER");
  const uid_t user = shared != NULL ? atoi(shared) : 3000000 + getpid();
  struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  struct __user_cap_data_struct kept[2] = {
      {1 << CAP_DAC_OVERRIDE, 1 << CAP_DAC_OVERRIDE, 0}, {0, 0, 0}};
  return prctl(PR_SET_KEEPCAPS, 1) == 0 && setuid(user) == 0 &&
         syscall(SYS_capset, &header, kept) == 0;
}

__attribute__((constructor)) static void Limit(void) {
  const char* const room = getenv("ROOM_FOR_THREADS");
  if (room == NULL) return;
  const struct rlimit limit = {1 + atoi(room), 1 + atoi(room)};
  if (!BecomeOwnUser() || setrlimit(RLIMIT_NPROC, &limit) != 0)
    _exit(kCannotLimit);
}
// NOLINTEND
