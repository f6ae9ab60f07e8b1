// From am's bundles to what happened to tests (AndroidX: InstrumentationResultPrinter.java).
import { AmOutput, type Bundle } from './am-output.js';
import { untoldFailures } from './summary.js';

const STARTED = 1;
const PASSED = 0;
const ENDINGS = new Map<number, Told['how']>([
  [PASSED, 'passed'],
  [-1, 'failed'],
  [-2, 'failed'],
  [-3, 'ignored'],
  [-4, 'assumed'],
]);
/** `Activity.RESULT_OK`, with which a runner finishes whether or not tests failed. */
const FINISHED = -1;
const UNCAUGHT = /^\nProcess crashed (while|before) executing/;
const NO_FAILURES = /^OK \(\d+ tests?\)/m;
const MAX_TEXT_LINES = 50;

/** A test as the runner calls it. Without `given`, it is the class itself. */
export interface Named {
  className: string;
  given?: string;
}

/** After `untold`, the runner went on without saying how the test ended. */
export interface Told {
  test: Named;
  how: 'passed' | 'failed' | 'ignored' | 'assumed' | 'untold';
  stack?: string;
}

export interface RunListener {
  started(test: Named): void;
  ended(told: Told): void;
}

export type RunEnd =
  /** `isJUnits` if it closed with JUnit's summary. */
  | { how: 'finished'; isJUnits: boolean }
  /** The runner never started. */
  | { how: 'refused'; message: string }
  /** `stack` is that of an exception that nothing caught. */
  | { how: 'died'; message: string; running?: Named; stack?: string };

export class RunReader {
  /** The runner has told of an uncaught exception. It then repeats or garbles its last status, so no later one counts. */
  uncaught: string | undefined;
  readonly #listener: RunListener;
  readonly #output = new AmOutput();
  readonly #text: string[] = [];
  readonly #failed: string[] = [];
  #running: Named | undefined;
  #hasStarted = false;
  #owesSummary = false;
  #refusal: string | undefined;
  #result: { code: number; values: Bundle } | undefined;

  constructor(listener: RunListener) {
    this.#listener = listener;
  }

  read(data: Buffer): void {
    for (const message of this.#output.read(data)) {
      if (message.kind === 'result') this.#result = message;
      else if (message.kind !== 'text') this.#onStatus(message.code, message.values);
      else if (message.text.trim() && this.#text.length < MAX_TEXT_LINES) this.#text.push(message.text);
    }
  }

  /** `stderr` is am's own. */
  end(stderr = ''): RunEnd {
    const { code, values } = this.#result ?? {};
    const printed = [...this.#text, stderr].join('\n').trim();
    const aborted = /^INSTRUMENTATION_ABORTED: (.*)/m.exec(printed)?.[1];
    const death = values?.get('longMsg') ?? values?.get('shortMsg');
    if (code === FINISHED && death === undefined && this.uncaught === undefined) {
      const summary = values?.get('stream') ?? '';
      this.#leaveUntold();
      const untold = untoldFailures(summary, this.#failed);
      for (const { header, stack } of untold) {
        this.#listener.ended({ test: { className: header }, how: 'failed', stack });
      }
      // A failure may have been lost on the way, so JUnit has to confirm that there was none.
      if (this.#owesSummary && this.#failed.length + untold.length === 0 && !NO_FAILURES.test(summary)) {
        return { how: 'died', message: "the runner ended without JUnit's word that no test had failed" };
      }
      return { how: 'finished', isJUnits: /^Time: /m.test(summary) };
    }
    const hasRun = this.#hasStarted || code !== undefined || aborted !== undefined || this.uncaught !== undefined;
    if (!hasRun && (this.#refusal ?? printed)) return { how: 'refused', message: this.#refusal ?? printed };
    const message =
      death ??
      aborted ??
      (code === undefined ? 'the output of am instrument broke off' : `the runner gave up, with the code ${code}`);
    return { how: 'died', message, running: this.#running, stack: this.uncaught };
  }

  #onStatus(code: number, values: Bundle): void {
    this.#result = undefined; // It was only a part of some text.
    if (this.uncaught !== undefined) return;
    if (UNCAUGHT.test(values.get('stream') ?? '')) return void (this.uncaught = values.get('stack') ?? '');
    this.#refusal ??= values.get('Error');
    this.#owesSummary ||= values.get('id') === 'AndroidJUnitRunner';
    // Tests and libraries send statuses of their own.
    const [className, given] = [values.get('class'), values.get('test')];
    if (className === undefined || given === undefined) return;
    const test = isOfClass(className, given) ? { className } : { className, given };
    // Nothing in the output is escaped, so a failure's own text can pose as the code of a pass.
    const how = code === PASSED && values.has('stack') ? 'failed' : ENDINGS.get(code);
    if (code === STARTED) {
      this.#leaveUntold();
      [this.#running, this.#hasStarted] = [test, true];
      this.#listener.started(test);
    } else if (how && className === this.#running?.className && test.given === this.#running.given) {
      this.#running = undefined;
      if (how === 'failed') this.#failed.push(given === 'null' ? className : `${given}(${className})`);
      this.#listener.ended({ test, how, stack: values.get('stack') });
    }
  }

  #leaveUntold(): void {
    if (this.#running) this.#listener.ended({ test: this.#running, how: 'untold' });
    this.#running = undefined;
  }
}

function isOfClass(className: string, given: string): boolean {
  return given === 'null' || given === 'initializationError' || className.startsWith('junit.framework.TestSuite');
}
