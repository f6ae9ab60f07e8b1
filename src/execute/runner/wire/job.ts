// The commands that the runner's Commands class reads.

export const Command = {
  dumpThreads: Buffer.of(2),
  /** After a failure under `stopAtFailure`. */
  goOn: Buffer.of(3),
  noMoreJobs: Buffer.of(4),
};
const JOB = 1;

/** A key is `Class#name`. Lists of pairs are flat. */
export interface Job {
  name: string;
  runner: string;
  framework: string;
  /** Look for native output after every test, however quick. */
  hasNativeCode?: boolean;
  stopAtFailure?: boolean;
  /** Classes to verify on every core before this job starts. */
  verifyFirst?: string[];

  /** For `spec`: the methods to call, in order. */
  tests?: string[];
  instancePerClass?: boolean;
  /** Pairs of class and method. */
  beforeAll?: string[];
  beforeEach?: string[];
  afterEach?: string[];
  afterAll?: string[];
  /** Pairs of test and declaring class. */
  inherited?: string[];
  /** Pairs of test and exception class. */
  expected?: string[];
  disabled?: string[];

  /** For JUnit: the classes to select. */
  roots?: string[];
  /** The keys of the wanted tests; without it, all that are not in `skip` or `fatal`. */
  only?: string[];
  skip?: string[];
  /** Tests that ended a VM, and must not run again. */
  fatal?: string[];
  /** Tests to run if a wanted one follows them. */
  replay?: string[];
  /** Unique ids that take the place of their method's. */
  cases?: string[];
  /** Classes that a `suite()` method may name, but that run as units of their own. */
  foreignClasses?: string[];
  /** Pairs of key and value. */
  configuration?: string[];
  beforeSuite?: string[];
  afterSuite?: string[];
  plainJUnit4?: boolean;
  consoleArguments?: string[];
}

export function encodeJob(job: Job): Buffer {
  const texts: string[] = [];
  for (const [key, value] of Object.entries(job) as [string, Job[keyof Job]][]) {
    if (typeof value === 'string') texts.push(key, value);
    else if (value === true) texts.push(key, '');
    else if (value && value.length > 0) texts.push(key, value.join('\0'));
  }
  const bytes = Buffer.allocUnsafe(texts.reduce((size, text) => size + 4 + Buffer.byteLength(text), 5));
  bytes[0] = JOB;
  let offset = bytes.writeUInt32BE(texts.length / 2, 1);
  for (const text of texts) {
    const length = bytes.write(text, offset + 4);
    offset = bytes.writeUInt32BE(length, offset) + length;
  }
  return bytes;
}
