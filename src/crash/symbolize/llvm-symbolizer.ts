// Finds and runs llvm-symbolizer.
import { delimiter } from 'node:path';
import { execa } from 'execa';
import { glob } from 'tinyglobby';
import { sdkRoots } from '../../core/sdk-roots.js';

/** One function at an address. Names are as the linker has them. */
export interface Place {
  FunctionName: string;
  FileName: string;
  Line: number;
  StartAddress?: string;
}

const IN_NDK = 'toolchains/llvm/prebuilt/*/bin/llvm-symbolizer{,.exe}';
const TIMEOUT_MS = 120_000;

export async function findSymbolizer(): Promise<string | undefined> {
  const { ANDROID_NDK_HOME, ANDROID_NDK_ROOT, PATH = '' } = process.env;
  const places = [
    ...[ANDROID_NDK_HOME, ANDROID_NDK_ROOT].map((ndk) => [ndk, IN_NDK] as const),
    ...sdkRoots().map((sdk) => [sdk, `{ndk/*,ndk-bundle}/${IN_NDK}`] as const),
    ...PATH.split(delimiter).map((folder) => [folder, 'llvm-symbolizer{,.exe,-[0-9]*}'] as const),
  ];
  for (const [cwd, pattern] of places) {
    const found = cwd ? await glob(pattern, { cwd, absolute: true, expandDirectories: false }) : [];
    const newest = found.sort(new Intl.Collator('en', { numeric: true }).compare).at(-1);
    if (newest !== undefined) return newest;
  }
  return undefined;
}

/** For each address, the functions inlined there, innermost first, and then the one that holds them. */
export async function lookUp(symbolizer: string, library: string, addresses: string[]): Promise<Map<string, Place[]>> {
  const { stdout } = await execa(
    symbolizer,
    [`--obj=${library}`, '--output-style=JSON', '--inlines', '--no-demangle'],
    {
      input: addresses.join('\n') + '\n',
      timeout: TIMEOUT_MS,
      // Otherwise it asks servers for the debug information that a library lacks.
      env: { DEBUGINFOD_URLS: '' },
    },
  );
  const answers = stdout.split('\n').map((line) => JSON.parse(line) as { Address: string; Symbol?: Place[] });
  return new Map(answers.map((answer) => [answer.Address, answer.Symbol ?? []]));
}
