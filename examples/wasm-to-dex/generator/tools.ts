// The programs that preparing the example needs.
import which from 'which';
import { UserError } from '../../../src/core/errors.js';

const WABT = 'apt-get install wabt, or brew install wabt';
const JDK = 'apt-get install default-jdk-headless, or brew install openjdk';
const SOURCES = {
  wast2json: WABT,
  wasm2wat: WABT,
  wat2wasm: WABT,
  clang: 'apt-get install clang, or brew install llvm',
  'wasm-ld': 'apt-get install lld, or brew install lld',
  java: JDK,
  javac: JDK,
  mvn: 'apt-get install maven, or brew install maven',
  cargo: 'install Rust with rustup, or name a folder of .wast files with --spec DIR',
};

export function requireTools(...tools: (keyof typeof SOURCES)[]): void {
  const missing = tools.filter((tool) => which.sync(tool, { nothrow: true }) === null);
  if (missing.length === 0) return;
  const hints = new Set(missing.map((tool) => SOURCES[tool]));
  throw new UserError(`the Wasm example needs ${missing.join(', ')} on PATH`, [...hints].join('\n  '));
}
