// Whose code a frame of a Java trace is.

const TEST_LIBRARIES = (
  'org.junit. junit. org.opentest4j. org.hamcrest. org.assertj. com.google.common.truth. org.testng. io.kotest. ' +
  'org.spockframework. spock. net.jqwik. io.cucumber. org.mockito. io.mockk. org.easymock. net.bytebuddy. ' +
  'com.android.dx. kotlin.test. androidx.test. dev.artrun.'
).split(' ');

/** What only passes a call on. */
const PLUMBING = (
  'java.lang.reflect.Method.invoke java.lang.reflect.Constructor.newInstance java.lang.reflect.Proxy.invoke ' +
  'java.lang.invoke. jdk.internal.reflect. sun.reflect. org.codehaus.groovy. groovy.lang. kotlin.coroutines. ' +
  'kotlinx.coroutines. kotlin.reflect.jvm.'
).split(' ');

const PLATFORM = /^(?:javax?|jdk|sun|android|dalvik|libcore|com\.android|kotlin)\./;

/** A test library's own tests are about its frames, so these are then no framework's. */
export function isFrameworkFrame(frame: string, testClass = ''): boolean {
  const isIn = (prefix: string): boolean => frame.startsWith(prefix) && !testClass.startsWith(prefix);
  return TEST_LIBRARIES.some(isIn) || PLUMBING.some(isIn);
}

export function isOwnFrame(frame: string, testClass = ''): boolean {
  if (testClass !== '' && frame.startsWith(testClass)) return true;
  return !PLATFORM.test(frame) && !isFrameworkFrame(frame, testClass);
}
