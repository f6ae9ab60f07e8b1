// Finds the line of a checkout that a failed test should be blamed on.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { groupBy } from '../core/collections.js';
import { methodName, packageOf, simpleName } from '../core/test-id.js';
import { declaredPackage, decodeText } from '../core/text.js';
import type { Attempt, TestResult } from '../events/events.js';

export interface SourceLocation {
  /** Relative to the workspace, with forward slashes. */
  file: string;
  line?: number;
}

const FRAME = /^[ \t]*at (?:[\w.@]*\/+)?([^\s(]+)\.[^.\n]*\(([^():\n]+):(\d+)\)\r?$/gm;
const BUILD_OUTPUT = /(^|\/)(build|target|out)\//;

export class SourceLocator {
  readonly #workspace: string;
  readonly #pathsByName: Map<string, string[]>;

  constructor(workspace: string) {
    this.#workspace = workspace;
    const options = { cwd: workspace, ignore: ['**/node_modules'], followSymbolicLinks: false };
    const paths = globSync('**/*.{java,kt,groovy,scala}', options).sort();
    // A copy that a build made comes after the original.
    paths.sort((a, b) => Number(BUILD_OUTPUT.test(a)) - Number(BUILD_OUTPUT.test(b)));
    this.#pathsByName = groupBy(paths, (path) => posix.basename(path));
  }

  /** The test's own frame, else a frame of the test's class, else any in the workspace, else its declaration. */
  locate(test: TestResult, attempt: Attempt, sourceFile: string | undefined): SourceLocation | undefined {
    const trace = attempt.failures?.[0]?.trace ?? attempt.threads?.split('\n"')[0] ?? '';
    // A suite that made the test puts its own name first.
    const method = methodName(test.name.replace(/^.* > /s, ''));
    const frames = [...trace.matchAll(FRAME)].map(([text, className = '', name = '', line]) => {
      const isOwnClass = outermost(className) === outermost(test.className);
      const isOwnMethod = text.includes(`.${method}(`);
      return { className, name, line: Number(line), rank: Number(isOwnClass) + Number(isOwnMethod) };
    });
    for (const { className, name, line } of frames.sort((a, b) => b.rank - a.rank)) {
      const file = line > 0 ? this.#find(className, name, test.module) : undefined;
      if (file !== undefined) return { file, line };
    }
    const stem = simpleName(outermost(test.className));
    const names = sourceFile === undefined ? [`${stem}.java`, `${stem}.kt`] : [sourceFile];
    const file = names.map((name) => this.#find(test.className, name, test.module)).find(Boolean);
    return file === undefined ? undefined : { file, line: declarationLine(join(this.#workspace, file), method, stem) };
  }

  #find(className: string, fileName: string, module = ''): string | undefined {
    // A module's id is its folder as a rule, with slashes or colons.
    const folder = `/${module.replace(/@.*|^:/g, '').replaceAll(':', '/')}/`;
    const rank = (path: string): number => Number(!`/${path}`.includes(folder));
    const paths = this.#pathsByName.get(fileName)?.toSorted((a, b) => rank(a) - rank(b));
    return paths?.find((path) => declaredPackage(join(this.#workspace, path)) === packageOf(className));
  }
}

function outermost(className: string): string {
  return className.replace(/(?<=[^.])\$.*/, '');
}

function declarationLine(file: string, method: string, className: string): number | undefined {
  const lines = decodeText(readFileSync(file)).split('\n');
  const declarations = [
    `void ${method}(`,
    `fun ${method}(`,
    `fun \`${method}\`(`,
    `> ${method}(`,
    `class ${className}`,
  ];
  return declarations.map((words) => lines.findIndex((line) => line.includes(words)) + 1).find((line) => line > 0);
}
