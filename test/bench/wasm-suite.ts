// The spec suite of examples/wasm-to-dex, as an input of the benchmark.
import { prepareWasmExample } from '../../examples/wasm-to-dex/prepare.js';

/** The words after `artrun test`. The first run with them also compiles the suite. */
export async function wasmSuiteWords(): Promise<string[]> {
  const { inputs } = await prepareWasmExample();
  return [...inputs, '--suite', 'SpecV1'];
}
