// C++ and Rust names, through the Firefox profiler's demangler. Its entry point suits only webpack, so it is wired up here.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { runInNewContext } from 'node:vm';
import { packageFile } from '../../core/package-root.js';

interface Bindings {
  demangle_any(name: string): string;
  __wbg_set_wasm(exports: unknown): void;
}

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: { __wbindgen_start(): void } };
};

const MAX_NAME_CHARS = 4096;
/** Each back-reference can double the result, so a name with more than this gets a deadline. */
const SAFE_BACK_REFERENCES = 16;
const DEADLINE_MS = 500;

let bindings: Bindings | undefined;
let hasMissedDeadline = false;

/** Undefined if `symbol` is not a mangled name. */
export function demangle(symbol: string): string | undefined {
  if (!/^_[ZR]/.test(symbol) || symbol.length > MAX_NAME_CHARS) return undefined;
  const isRisky = (symbol.match(/[STB][\dA-Za-z]{0,2}_/g)?.length ?? 0) > SAFE_BACK_REFERENCES;
  if (isRisky && hasMissedDeadline) return undefined;
  const demangler = (bindings ??= load());
  const run = (): string => demangler.demangle_any(symbol);
  try {
    const name = isRisky ? (runInNewContext('run()', { run }, { timeout: DEADLINE_MS }) as string) : run();
    // A name that it cannot read comes back as it was, or less its underscore.
    return (symbol.endsWith(name) && name.length >= symbol.length - 1) || name.length > MAX_NAME_CHARS
      ? undefined
      : name;
  } catch {
    // A trap or the deadline leaves the instance in an unknown state.
    bindings = undefined;
    hasMissedDeadline ||= isRisky;
    return undefined;
  }
}

function load(): Bindings {
  const require = createRequire(packageFile('package.json'));
  const glue = require('gecko-profiler-demangle/index_bg.js') as Bindings;
  const module = new WebAssembly.Module(readFileSync(require.resolve('gecko-profiler-demangle/index_bg.wasm')));
  const { exports } = new WebAssembly.Instance(module, { './index_bg.js': glue });
  glue.__wbg_set_wasm(exports);
  exports.__wbindgen_start();
  return glue;
}
