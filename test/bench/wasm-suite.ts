// The spec suite of examples/wasm-to-dex, against a hand-written launcher of the same tests.
import { join } from 'node:path';
import { prepareWasmExample } from '../../examples/wasm-to-dex/prepare.js';
import { CLI } from '../../scripts/support/script.js';
import { writeFiles } from '../../scripts/support/toolchain.js';
import { ratio, type Figure } from './figure.js';
import { medians, type Stopwatch } from './stopwatch.js';

const ON_DEVICE = '/data/local/tmp/artrun-baseline.jar';
/** Reflection on a large stack, with no reporting. */
const LAUNCHER = `package wasmtodex;
import java.lang.reflect.*;
import java.util.*;
import org.junit.jupiter.api.*;
import org.junit.platform.suite.api.SelectClasses;

public class Launcher {
  public static void main(String[] arguments) throws Exception {
    Thread thread = new Thread(null, () -> {
      try {
        int count = 0;
        for (Class<?> type : SpecV1.class.getAnnotation(SelectClasses.class).value()) {
          Constructor<?> constructor = type.getDeclaredConstructor();
          Object instance = constructor.newInstance();
          TreeMap<Integer, Method> tests = new TreeMap<>();
          for (Method method : type.getDeclaredMethods()) {
            Order order = method.getAnnotation(Order.class);
            if (order != null && !method.isAnnotationPresent(Disabled.class)) tests.put(order.value(), method);
          }
          for (Method test : tests.values()) {
            test.invoke(instance);
            count++;
          }
        }
        System.out.println(count + " passed");
      } catch (ReflectiveOperationException e) {
        e.printStackTrace();
        System.exit(1);
      }
    }, "tests", 8 << 20);
    thread.start();
    thread.join();
  }
}`;

/** Both sides get the same archive, built and pushed beforehand. */
export async function* wasmSuite(watch: Stopwatch): AsyncGenerator<Figure> {
  const { inputs } = await prepareWasmExample();
  const archive = join(watch.folder, 'wasm.jar');
  writeFiles(watch.folder, { 'launcher/wasmtodex/Launcher.java': LAUNCHER });
  watch.time(process.execPath, [CLI, 'build', ...inputs, '--src', 'launcher', '-o', archive], /^/);
  watch.adb(['push', archive, ON_DEVICE], /1 file pushed/);
  const passed = /^2\d{4} passed/m;
  const artrun = (more: string[]) => async (): Promise<number> => {
    const seconds = watch.artrunTest(['--apk', archive, '--suite', 'SpecV1', ...more], passed);
    await watch.deviceIsIdle();
    return seconds;
  };
  const { byHand, one, auto } = await medians(5, {
    byHand: () => watch.adb(['shell', `dalvikvm64 -Xmx512m -cp ${ON_DEVICE} wasmtodex.Launcher`], passed),
    one: artrun([]),
    auto: artrun(['--jobs', 'auto']),
  });
  watch.adb(['shell', `rm ${ON_DEVICE}`]);
  yield ratio('The Wasm spec suite in one VM', one, ['by hand', byHand]);
  yield ratio('The Wasm spec suite with --jobs auto', auto, ['by hand', byHand], 0.6);
}
