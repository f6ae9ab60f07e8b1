// Which tests an execution of Surefire takes.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { literalPattern } from '../../core/literal-pattern.js';
import { ENGINES, type NamePattern, type TestRule } from '../../core/test-rule.js';
import { listOf, splitList, textOf, type Parameters, type Surefire } from './answer.js';

const DEFAULT_INCLUDES = ['**/Test*.java', '**/*Test.java', '**/*Tests.java', '**/*TestCase.java'];
const DEFAULT_EXCLUDES = ['**/*$*'];

export function surefireRule(surefire: Surefire, module: string): Partial<TestRule> {
  const { parameters } = surefire;
  const provided = providerEngines(surefire);
  const named = listOf(parameters, 'includeJUnit5Engines');
  return {
    ...namePatterns(parameters, module),
    tags: tagExpressions(textOf(parameters, 'groups')),
    excludeTags: tagExpressions(textOf(parameters, 'excludedGroups')),
    engines: named.length > 0 ? named : provided.engines,
    excludeEngines: [...listOf(parameters, 'excludeJUnit5Engines'), ...provided.excludeEngines],
  };
}

function namePatterns(parameters: Parameters, module: string): Pick<TestRule, 'includes' | 'excludes'> {
  const listed = (name: string, defaults: string[]): string[] => {
    const file = textOf(parameters, `${name}File`);
    const lines = file === undefined ? [] : readFileSync(resolve(module, file), 'utf8').split(/[\r\n]/);
    const texts = [...listOf(parameters, name), ...lines.filter((line) => !/^\s*#/.test(line)).flatMap(splitList)];
    return texts.length > 0 ? texts : defaults;
  };
  const [includes, excludes] = [listed('includes', DEFAULT_INCLUDES), listed('excludes', DEFAULT_EXCLUDES)];
  const chosen = listOf(parameters, 'test');
  const texts = chosen.length > 0 ? chosen : [...includes, ...excludes.map((text) => text.replace(/^!?/, '!'))];
  return {
    includes: texts.filter((text) => !text.startsWith('!')).map(namePattern),
    excludes: texts.filter((text) => text.startsWith('!')).map((text) => namePattern(text.slice(1).trim())),
  };
}

/** `Class`, `Class#one+two` or `%regex[class#method]`. */
function namePattern(text: string): NamePattern {
  const regex = /^%regex\[(.*)\]$/s.exec(text)?.[1];
  const [classes, methods] = (regex ?? text).split('#').map((part) => part.trim() || undefined);
  if (regex !== undefined) return { classFile: classes, method: methods };
  return {
    classFile: classes && classFilePattern(classes),
    method: methods?.replace(/\s/g, '').split('+').map(antPattern).join('|'),
  };
}

/** A class is named with dots or as a path, with or without an extension, and in any package. */
function classFilePattern(text: string): string {
  const [, stem = '', extension] = /^(.*?)(\.java|\.class|\.\*)?$/s.exec(text) ?? [];
  const keepsDots = stem.includes('/') && (extension === undefined || extension === '.*');
  return `${antPattern(`**/${keepsDots ? stem : stem.replaceAll('.', '/')}`)}(?:\\.class)?`;
}

/** An Ant pattern for a path, as a regular expression. */
function antPattern(pattern: string): string {
  const segments = pattern.replaceAll('\\', '/').replace(/\/$/, '/**').split('/').filter(Boolean);
  const sources = segments.map((segment, index) => {
    const isLast = index === segments.length - 1;
    if (segment === '**') return isLast ? '.*' : '(?:.*/)?';
    const parts = segment.split(/\*+/).map((part) => part.split('?').map(literalPattern).join('[^/]'));
    return parts.join('[^/]*') + (isLast ? '' : '/');
  });
  return sources.join('');
}

/** The JUnit 4 provider has operators of its own for categories, which become those of tags. */
function tagExpressions(groups: string | undefined): string[] {
  return splitList(groups ?? '').map((expression) =>
    expression
      .replace(/&&|(?<=[\s)])AND(?=[\s(])/g, '&')
      .replace(/\|\||(?<=[\s)])OR(?=[\s(])/g, '|')
      .replace(/(?<=^|[\s(])NOT(?=[\s(])/g, '!')
      .replace(/\.class\b/g, ''),
  );
}

/**
 * Surefire takes one provider unless the plugin's dependencies name some, and so leaves out the tests of other
 * frameworks. Where that would leave out all of a project's Jupiter tests, as before 2.22, they run all the same.
 */
function providerEngines(surefire: Surefire): Pick<TestRule, 'engines' | 'excludeEngines'> {
  const artifacts = new Set([
    ...surefire.artifacts,
    ...surefire.pluginDependencies.map((it) => it.split(':')[1] ?? ''),
  ]);
  const [major = 0, minor = 0] = surefire.version.split(/\D/).map(Number);
  const has = (artifact: string): boolean => artifacts.has(artifact);
  const runsAll = major > 3 || (major === 3 && minor >= 6);
  const namesProviders = [...artifacts].some((name) => /^surefire-(junit|testng)/.test(name));
  const hasPlatform = has('junit-platform-commons') || has('junit-platform-engine');
  const knowsPlatform = major > 2 || minor >= 22;
  if (runsAll || namesProviders || (hasPlatform && !knowsPlatform)) return { engines: [], excludeEngines: [] };
  if (!hasPlatform) return { engines: has('testng') ? [ENGINES.testng] : [], excludeEngines: [] };
  // Surefire adds the Vintage engine only when it has had to add Jupiter's.
  const hasVintage = has('junit-vintage-engine') || (has('junit-jupiter-api') && !has('junit-jupiter-engine'));
  const absent = [...(hasVintage ? [] : [ENGINES.vintage]), ...(has('testng-engine') ? [] : [ENGINES.testng])];
  return { engines: [], excludeEngines: absent };
}
