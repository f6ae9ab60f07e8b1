// Prepares the example's inputs, for run.ts, the tests and the benchmark.
import { fileURLToPath } from 'node:url';
import { JUNIT_5 } from '../../scripts/support/toolchain.js';
import { type Counts, generate } from './generator/generate.js';
import { specScripts } from './generator/spec-scripts.js';
import { requireTools } from './generator/tools.js';
import { buildWorkload } from './teavm/build-workload.js';

export interface WasmExampleOptions {
  /** A folder of .wast files to use in place of the crate's. */
  specFolder?: string;
  /** Keeps only the scripts whose test class has a matching name. */
  only?: RegExp;
}

export interface WasmExample {
  /** artrun's input flags, with no command and no selection. */
  inputs: string[];
  /** artrun's arguments that run the spec suite. */
  specArguments: string[];
  counts: Counts;
}

const COMPILER_LIBRARIES = ['com.dylibso.chicory:runtime:1.5.1', 'com.linkedin.dexmaker:dexmaker:2.28.3'];
const JUNIT = [
  `org.junit.jupiter:junit-jupiter-api:${JUNIT_5}`,
  `org.junit.platform:junit-platform-suite-api:1${JUNIT_5.slice(1)}`,
];
const JMH = 'org.openjdk.jmh:jmh-core:1.37';
const JAVA_TOOLS = ['java', 'javac', 'mvn'] as const;

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const each = (flag: string, values: string[]): string[] => values.flatMap((value) => [flag, value]);

export async function prepareWasmExample({ specFolder, only = /./ }: WasmExampleOptions = {}): Promise<WasmExample> {
  requireTools('wast2json', 'wasm2wat', 'wat2wasm', 'clang', 'wasm-ld', ...JAVA_TOOLS);
  const scripts = (await specScripts(specFolder)).filter(({ className }) => only.test(className));
  const { sources, resources, counts } = await generate(scripts);
  const workload = await buildWorkload();
  const inputs = [
    ...each('--src', [here('compiler'), here('tests'), sources]),
    ...each('--classpath', [resources, workload.resources]),
    ...each('--dependency', [...COMPILER_LIBRARIES, ...JUNIT]),
  ];
  return { inputs, specArguments: ['test', ...inputs, '--suite', 'SpecV1'], counts };
}

/** artrun's input flags for the JMH benchmarks, which need neither the spec's scripts nor their tools. */
export async function prepareWasmBenchmarks(): Promise<string[]> {
  requireTools(...JAVA_TOOLS);
  const { classes, resources } = await buildWorkload();
  const sharedWithTests = ['tests/wasmtodex/Modules.java', 'tests/wasmtodex/WasiHost.java'];
  return [
    ...each('--src', ['compiler', 'benchmarks', ...sharedWithTests].map(here)),
    ...each('--classpath', [classes, resources]),
    ...each('--dependency', [...COMPILER_LIBRARIES, JMH]),
  ];
}
