// android.os.MessageQueue: a Looper sleeps here until a message is due, a thread wakes it, or a watched file is ready.
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>

#include "runtime.h"

namespace {

// MessageQueue.OnFileDescriptorEventListener's.
enum { kInput = 1, kOutput = 2, kError = 4 };

struct Queue {
  const int files = epoll_create1(EPOLL_CLOEXEC), alarm = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  std::atomic<bool> is_polling = false;

  Queue() { Watch(alarm, kInput); }

  ~Queue() {
    close(files);
    close(alarm);
  }

  void Watch(int file, int events) {
    epoll_ctl(files, EPOLL_CTL_DEL, file, nullptr);
    epoll_event wanted = {(events & kInput ? EPOLLIN : 0u) | (events & kOutput ? EPOLLOUT : 0u), {.fd = file}};
    if (events) epoll_ctl(files, EPOLL_CTL_ADD, file, &wanted);
  }
};

Queue& At(jlong address) { return *reinterpret_cast<Queue*>(address); }

void Poll(JNIEnv* env, jobject java_queue, jlong address, jint timeout) {
  static jmethodID dispatch = env->GetMethodID(env->GetObjectClass(java_queue), "dispatchEvents", "(II)I");
  Queue& queue = At(address);
  epoll_event ready[16];
  queue.is_polling = true;
  int count = epoll_wait(queue.files, ready, std::size(ready), timeout);
  queue.is_polling = false;
  for (int i = 0; i < count; i++) {
    int file = ready[i].data.fd, got = ready[i].events;
    if (eventfd_t wakes; file == queue.alarm) {
      eventfd_read(file, &wakes);
      continue;
    }
    int events = (got & EPOLLIN ? kInput : 0) | (got & EPOLLOUT ? kOutput : 0) | (got & (EPOLLERR | EPOLLHUP) ? kError : 0);
    int still_wanted = env->CallIntMethod(java_queue, dispatch, file, events);
    if (env->ExceptionCheck()) return;
    queue.Watch(file, still_wanted);
  }
}

}  // namespace

void RegisterMessageQueue(JNIEnv* env) {
  Register(env, "android/os/MessageQueue", {
    {"nativeInit", "()J", [] { return reinterpret_cast<jlong>(new Queue); }},
    {"nativeDestroy", "(J)V", [](JNIEnv*, jclass, jlong queue) { delete &At(queue); }},
    {"nativePollOnce", "(JI)V", Poll},
    {"nativeWake", "(J)V", [](JNIEnv*, jclass, jlong queue) { eventfd_write(At(queue).alarm, 1); }},
    {"nativeIsPolling", "(J)Z", [](JNIEnv*, jclass, jlong queue) -> jboolean { return At(queue).is_polling; }},
    {"nativeSetFileDescriptorEvents", "(JII)V", [](JNIEnv*, jclass, jlong queue, jint file, jint events) { At(queue).Watch(file, events); }},
  });
}
