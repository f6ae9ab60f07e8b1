// Narrows a selection as AndroidJUnitRunner does for `-e size`, `-e annotation` and the like.
import { UserError } from '../../core/errors.js';
import { javaRegExp } from '../../core/java-pattern.js';
import { methodName, withoutCaseIndex } from '../../core/test-id.js';
import type { ClassPath } from '../../dex/class-path.js';
import { ruleOut, type Reach } from '../suites/reach.js';
import { UNSEEN, type Test } from '../test-tree.js';
import { annotationsOf, markOf } from './marks.js';

type Accepts = (test: Test, reach: Reach) => boolean;

const SIZES = new Map([
  ['small', 'SmallTest'],
  ['medium', 'MediumTest'],
  ['large', 'LargeTest'],
]);

export function selectByArguments(
  reaches: Reach[],
  given: [key: string, value: string][],
  classPath: ClassPath,
): Reach[] {
  if (given.length === 0) return reaches;
  const filters = given.map(([key, value]) => filterFor(key, value, classPath));
  const accepts: Accepts = (test, reach) => filters.every((filter) => filter(test, reach));
  const unwanted = namesIn(new Map(given).get('notClass') ?? '');
  // The runner finds the members of a suite that is left out by themselves.
  const freed = reaches.map((reach) => ({
    ...reach,
    suites: reach.suites.filter(({ name }) => !unwanted.includes(name)),
  }));
  // A runner's further tests are cases of the methods that the DEX shows, where it shows any.
  const kept = ruleOut(freed, (test, reach) =>
    test.name === UNSEEN && reach.tree.tests.length > 1
      ? reach.tests.some((it) => it !== test && accepts(it, reach))
      : accepts(test, reach),
  );
  if (kept.length > 0) return kept;
  throw new UserError(
    `no selected test matches ${given.map(([key, value]) => `-e ${key}=${value}`).join(' ')}`,
    'artrun list shows the tests',
  );
}

function filterFor(key: string, value: string, classPath: ClassPath): Accepts {
  const names = namesIn(value);
  const has = (test: Test, name: string): boolean => annotationsOf(test, classPath).some(({ type }) => type === name);
  const isInPackage = (test: Test): boolean => names.some((name) => test.testClass.name.startsWith(`${name}.`));
  switch (key) {
    case 'size':
      return bySize(value, classPath);
    case 'annotation':
      return (test) => names.every((name) => has(test, name));
    case 'notAnnotation':
      return (test) => !names.some((name) => has(test, name));
    case 'class':
      return (test, { suites }) =>
        names.some((name) => isNamed(test, withoutCaseIndex(name)) || suites.some((suite) => suite.name === name));
    case 'notClass':
      return (test) => !names.some((name) => isNamed(test, name));
    case 'package':
      return isInPackage;
    case 'notPackage':
      return (test) => !isInPackage(test);
    default:
      return byPattern(value);
  }
}

/** A method's size hides its class's. */
function bySize(size: string, classPath: ClassPath): Accepts {
  const wanted = SIZES.get(size);
  if (wanted === undefined) throw new UserError(`-e size=${size} names no size`, 'write small, medium or large');
  const marks = [...SIZES.values()];
  return (test) =>
    annotationsOf(test, classPath)
      .map(markOf)
      .find((mark) => marks.includes(mark ?? '')) === wanted;
}

function namesIn(list: string): string[] {
  return list.split(',').map((name) => name.trim());
}

/** A class takes in those inside it. */
function isNamed({ testClass, name }: Test, given: string): boolean {
  return `${testClass.name}$`.startsWith(`${given}$`) || given === `${testClass.name}#${methodName(name)}`;
}

function byPattern(source: string): Accepts {
  const pattern = javaRegExp(source);
  if (!pattern)
    throw new UserError(`-e tests_regex=${source} is not a regular expression, or is one that only Java reads`);
  return ({ testClass, name }) => pattern.test(`${testClass.name}#${name}`);
}
