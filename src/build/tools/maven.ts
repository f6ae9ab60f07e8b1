// Runs mvn and reads what it writes.
import { readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { findJdk, javaEnvironment } from './jdk.js';
import type { ToolRequest } from '../request.js';
import { runTool, type ToolResult } from './run-tool.js';

export const BUILD_CLASSPATH = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath';

export async function runMaven(
  request: ToolRequest,
  mvn: string,
  args: string[],
  cwd: string,
  variables: Record<string, string> = {},
): Promise<ToolResult> {
  const env = { ...javaEnvironment(await findJdk()), ...variables };
  return runTool(request, mvn, ['--batch-mode', '-DoutputEncoding=UTF-8', ...args], { cwd, env });
}

export function readClassPathFile(path: string): string[] {
  return splitClassPath(readFileSync(path, 'utf8'));
}

export function splitClassPath(text: string): string[] {
  return text.split(delimiter).filter((entry) => entry !== '' && !entry.endsWith('.pom'));
}

/** Maven's account of the failure, without its progress before and its advice on flags after. */
export function mavenErrors(output: string): string {
  const start = Math.max(output.indexOf('[ERROR]'), 0);
  const advice = output.search(/^\[ERROR\] (-> \[Help 1\]|To see the full stack trace)/m);
  return output
    .slice(start, advice > start ? advice : undefined)
    .split(/\r?\n/)
    .filter((line) => !line.startsWith('[INFO]') && line.trim() !== '[ERROR]')
    .join('\n')
    .replaceAll(' -> [Help 1]', '')
    .trimEnd();
}
