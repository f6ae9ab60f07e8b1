// Failures that share a cause: one is shown, and the rest are counted.
import type { Failure } from '../../core/failure.js';
import { shortTestName } from '../../core/test-id.js';
import { count, grouped } from '../../core/words.js';
import { isOwnFrame } from '../../crash/diagnose/framework-frames.js';
import { headlineOf, RootCauses, rootOf } from '../../crash/diagnose/root-cause.js';
import type { TestResult } from '../../events/events.js';
import { tellingAttempt } from '../describe-attempt.js';
import type { Colors } from './console.js';
import { oneLine, problemLines } from './problem.js';

const MAX_NAMES = 3;
/** For the summary, which with the failures before it is to fit in about 150 lines. */
const MAX_FOLDS = 8;
const MAX_EXAMPLES = 5;
const EXAMPLE_LINES = 6;

/** Their messages name what is lacking, which is the same cause wherever it is asked for. */
const LACK =
  /\.(?:NoSuch(?:Method|Field)Error|ClassNotFoundException|UnsatisfiedLinkError|VerifyError|NoSuch(?:Algorithm|Provider)Exception|UnsupportedCharsetException)$/;

interface Fold {
  first: TestResult;
  isShown: boolean;
  headline: string;
  names: string[];
  amount: number;
}

export class SameFailures {
  readonly #roots = new RootCauses();
  readonly #folds = new Map<string, Fold>();

  /** Whether the summary stands for this one. Without room to show it, it does so for the first of a cause too. */
  folds(result: TestResult, hasRoom = true): boolean {
    const { verdict, failures = [], className, reason } = result;
    const causes = verdict === 'failed' ? failures.map((failure) => this.#causeOf(failure, className)) : [];
    if (causes[0] === undefined && hasRoom) return false;
    const headline = causes[0]?.headline ?? reason ?? (verdict === 'passed' ? 'flaky' : verdict);
    const exact = JSON.stringify([result.device, causes.map(({ identity }) => identity)]);
    // What finds no room is folded more freely, so that few examples cover much.
    const isExact = hasRoom || (causes.length > 0 && this.#folds.has(exact));
    const key = isExact ? exact : headline.replace(/[<"[].*|\d+/g, '');
    const fold = this.#folds.get(key);
    if (!fold) this.#folds.set(key, { first: result, isShown: hasRoom, headline, names: [], amount: 0 });
    else if (++fold.amount <= MAX_NAMES) fold.names.push(shortTestName(result));
    return fold !== undefined || !hasRoom;
  }

  /** It is brief where another summary by cause follows. */
  lines(colors: Colors, isBrief = false): string[] {
    const sizeOf = ({ amount, isShown }: Fold): number => amount + (isShown ? 0 : 1);
    const folds = [...this.#folds.values()].filter(sizeOf).sort((a, b) => sizeOf(b) - sizeOf(a));
    const label = colors.red('SAME');
    const lines: string[] = [];
    let [examples, rest] = [0, 0];
    for (const [index, fold] of folds.entries()) {
      const { first, isShown, headline, names, amount } = fold;
      if (isBrief || index >= MAX_FOLDS || (!isShown && ++examples > MAX_EXAMPLES)) {
        rest += sizeOf(fold);
        continue;
      }
      const name = shortTestName(first);
      const example = { ...tellingAttempt(first), className: first.className };
      if (!isShown) lines.push(...problemLines(name, example, colors).slice(0, EXAMPLE_LINES));
      if (amount === 0) continue;
      const more = amount > names.length ? ` and ${grouped(amount - names.length)} more` : '';
      lines.push(
        `${label}  ${oneLine(`${count(amount, 'more test')} failed like ${name}  ${headline}`)}`,
        colors.dim(`  ${oneLine(names.join(', '))}${more}`),
      );
    }
    const hint = `${colors.red('MORE')}  ${count(rest, 'more test')} failed; --show-failed prints all, and the reports have them`;
    return rest > 0 ? [...lines, hint] : lines;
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
