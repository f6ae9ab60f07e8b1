// Failures that share a cause: the first is shown in full, and the rest are counted.
import type { Failure } from '../../core/failure.js';
import { shortTestName } from '../../core/test-id.js';
import { count, grouped } from '../../core/words.js';
import { isOwnFrame } from '../../crash/diagnose/framework-frames.js';
import { headlineOf, RootCauses, rootOf } from '../../crash/diagnose/root-cause.js';
import type { TestResult } from '../../events/events.js';
import type { Colors } from './console.js';
import { oneLine } from './problem.js';

const MAX_NAMES = 3;

/** Their messages name what is lacking, which is the same cause wherever it is asked for. */
const LACK =
  /\.(?:NoSuch(?:Method|Field)Error|ClassNotFoundException|UnsatisfiedLinkError|VerifyError|NoSuch(?:Algorithm|Provider)Exception|UnsupportedCharsetException)$/;

interface Fold {
  first: string;
  headline: string;
  names: string[];
  amount: number;
}

export class SameFailures {
  readonly #roots = new RootCauses();
  readonly #folds = new Map<string, Fold>();

  /** Whether an earlier failure stands for this one. */
  folds(result: TestResult): boolean {
    const { verdict, failures = [], className } = result;
    const causes = verdict === 'failed' ? failures.map((failure) => this.#causeOf(failure, className)) : [];
    if (causes[0] === undefined) return false;
    const key = JSON.stringify([result.device, causes.map(({ identity }) => identity)]);
    const fold = this.#folds.get(key);
    if (!fold)
      this.#folds.set(key, { first: shortTestName(result), headline: causes[0].headline, names: [], amount: 0 });
    else if (++fold.amount <= MAX_NAMES) fold.names.push(shortTestName(result));
    return fold !== undefined;
  }

  /** `maxFolds` keeps it short where another summary follows. */
  lines(colors: Colors, maxFolds = Infinity): string[] {
    const folds = [...this.#folds.values()].filter(({ amount }) => amount > 0).sort((a, b) => b.amount - a.amount);
    const label = colors.red('SAME');
    const lines = folds.slice(0, maxFolds).flatMap(({ first, headline, names, amount }) => {
      const rest = amount > names.length ? ` and ${grouped(amount - names.length)} more` : '';
      return [
        `${label}  ${oneLine(`${count(amount, 'more test')} failed like ${first}  ${headline}`)}`,
        colors.dim(`  ${oneLine(names.join(', '))}${rest}`),
      ];
    });
    const rest = folds.slice(maxFolds).reduce((sum, { amount }) => sum + amount, 0);
    return rest > 0 ? [...lines, `${label}  ${count(rest, 'more test')} failed like one that is shown above`] : lines;
  }

  /** Any other throwable is the same only if it came from the same line of the project's code. */
  #causeOf(failure: Failure, testClass: string): { identity: unknown; headline: string } {
    const chain = this.#roots.chainOf(failure);
    const root = rootOf(chain);
    const headline = headlineOf(root);
    if (LACK.test(root.type) && root.message !== '') return { identity: [root.type, root.message], headline };
    const site = chain
      .toReversed()
      .flatMap(({ frames }) => frames)
      .find((frame) => isOwnFrame(frame, testClass));
    return { identity: [root.type, root.message, failure.expected, failure.actual, site ?? failure.trace], headline };
  }
}
