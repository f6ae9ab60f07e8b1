// Builds workload/ for the JVM and for WebAssembly, and records what it prints on the JVM.
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { builtOnce, compile, mavenJars, readFiles, writeFiles } from '../../../scripts/support/toolchain.js';

export interface BuiltWorkload {
  /** The class files that both the JVM and TeaVM were given. */
  classes: string;
  /** Holds wasm/workload.wasm and wasm/workload-on-jvm.txt. */
  resources: string;
}

const SOURCES = fileURLToPath(new URL('../workload', import.meta.url));
const DRIVER = fileURLToPath(new URL('driver', import.meta.url));
const MAIN = 'workload.Workload';
const TEAVM = ['teavm-tooling', 'teavm-classlib'].map((name) => `org.teavm:${name}:0.12.3`);

// JDK 19 moved the encoding of System.out to the second property.
const UTF_8 = ['-Dfile.encoding=UTF-8', '-Dstdout.encoding=UTF-8'];

export async function buildWorkload(): Promise<BuiltWorkload> {
  const classes = await compile(readFiles(SOURCES), []);
  const driver = readFiles(DRIVER);
  const resources = await builtOnce(['teavm', TEAVM, classes, driver], async (draft) => {
    console.error('Compiling the Java workload to WebAssembly');
    const { stdout } = await execa('java', [...UTF_8, '-cp', classes, MAIN], { stripFinalNewline: false });
    writeFiles(draft, { 'wasm/workload-on-jvm.txt': stdout });
    const teavm = await mavenJars(TEAVM);
    const classPath = [...teavm, await compile(driver, teavm), classes].join(delimiter);
    const module = join(draft, 'wasm', 'workload.wasm');
    await execa('java', ['-XX:TieredStopAtLevel=1', '-cp', classPath, 'JavaToWasm', MAIN, module]);
  });
  return { classes, resources };
}
