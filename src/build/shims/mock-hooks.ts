// Puts the hooks that stand in for a mocking library's agent into the classes that tests may mock.
import { cachedValue } from '../../core/cache.js';
import { encodeName } from '../../core/dex-names.js';
import { hashValue } from '../../core/hash.js';
import { packEntries } from '../class-path/folder-jars.js';
import { platformJars } from '../compile/javac.js';
import { withZip } from '../../core/zip.js';
import { readJar, type Jar } from '../jar.js';
import type { Build } from '../request.js';
import { rewriteJar, runTransformer, transformerKey } from './rewrite.js';
import type { Rule } from './rules.js';
import { TEST_LIBRARIES } from './test-libraries.js';

/** No method of theirs gets a hook. */
const LEFT_ALONE = new RegExp(
  [
    '^(junit|org/(junit|hamcrest|opentest4j|assertj)|net/bytebuddy|kotlin|kotlinx/coroutines)/',
    ...TEST_LIBRARIES.map(({ classes }) => classes.source),
  ].join('|'),
);
/** These call the device on behalf of a test or the code under test, so their calls are hooked all the same. */
const GO_BETWEENS =
  /^(kotlin|kotlinx\/coroutines|io\/kotest\/matchers|org\/(hamcrest|assertj|amshove\/kluent))\/(?!.*\/bytebuddy\/)/;
/** Where Hooks.java looks up what can be mocked. */
const LIST = 'dev/artrun/shims/hooked.txt';

/** Internal names of classes. */
interface Targets {
  methods: string[];
  constructors: string[];
  /** The device's own classes, whose static methods are hooked where they are called. */
  statics: string[];
  /** Those whose inherited methods `calls` and `opened` provide for. */
  covered: string[];
  /** Final methods of the device's, as `owner.name(descriptor)`, which are hooked likewise. */
  calls: string[];
  /** They lose their `final`. */
  opened: string[];
}

type Share = Omit<Targets, 'covered'>;

/** `mockers` are the classes that use a mocking library. */
export async function addMockHooks(
  build: Build,
  classPath: Jar[],
  mockers: string[],
): Promise<{ jars: Jar[]; classes: number }> {
  const key = hashValue([
    transformerKey(),
    LEFT_ALONE.source,
    GO_BETWEENS.source,
    classPath.map((jar) => jar.key),
    mockers,
    platformJars(),
  ]);
  const { targets, shares } = await cachedValue('mock-targets', key, async () => {
    const request = [classPath.map(({ path }) => path), [LEFT_ALONE.source], mockers.map(encodeName), platformJars()];
    const reply = await runTransformer(build, 'MockTargets', request, 'read what the tests mock');
    const [methods = [], constructors = [], statics = [], covered = [], calls = [], opened = []] = reply.map((row) =>
      row.map(String),
    );
    const found = { targets: { methods, constructors, statics, covered, calls, opened }, shares: new Array<Share>() };
    for (const jar of classPath) found.shares.push(await shareOf(jar, found.targets));
    return found;
  });
  const jars: Jar[] = [];
  for (const [i, jar] of classPath.entries()) jars.push(await hook(build, jar, shares[i] ?? targets));
  const lines = (['methods', 'constructors', 'statics', 'covered'] as const).flatMap((what) =>
    targets[what].map((name) => `${what} ${name.replaceAll('/', '.')}\n`),
  );
  const list = await packEntries(new Map([[LIST, Buffer.from(lines.join(''))]]), {
    label: "artrun's hooks",
    holdsTests: false,
  });
  return { jars: [...jars, list], classes: targets.methods.length + targets.statics.length };
}

/** Only what concerns the jar is in its cache key, so that an edit of a test seldom has a library dexed again. */
async function shareOf(jar: Jar, { methods, constructors, statics, calls, opened }: Targets): Promise<Share> {
  const paths = new Set(await withZip(jar.path, jar.label, (zip) => Promise.resolve(zip.names)));
  const isHeld = (name: string): boolean => paths.has(`${name}.class`);
  const mayCall = statics.length + calls.length > 0 && [...paths].some(hasCallsHooked);
  const classes = mayCall ? [...(await readJar(jar)).classes] : [];
  const ownerOf = (target: string): string => target.replace(/\..*/s, '');
  const owners = [...new Set([...statics, ...calls].map(ownerOf))];
  const users = classes.filter(([path, bytes]) => owners.some((owner) => mayUse(path, bytes, owner)));
  const isUsed = (target: string): boolean => users.some(([path, bytes]) => mayUse(path, bytes, target));
  return {
    methods: methods.filter(isHeld),
    constructors: constructors.filter(isHeld),
    opened: opened.filter(isHeld),
    statics: statics.filter(isUsed),
    calls: calls.filter(isUsed),
  };
}

function hasCallsHooked(path: string): boolean {
  return path.endsWith('.class') && (GO_BETWEENS.test(path) || !LEFT_ALONE.test(path));
}

/** `target` is a class, or `owner.name(descriptor)`. */
function mayUse(path: string, bytes: Buffer, target: string): boolean {
  return hasCallsHooked(path) && target.split(/\.|(?=\()/).every((part) => bytes.includes(part));
}

async function hook(build: Build, jar: Jar, share: Share): Promise<Jar> {
  const rules = (['methods', 'constructors', 'statics', 'calls', 'opened'] as const).flatMap((what) =>
    share[what].map((target): Rule => [`hook-${what}`, target]),
  );
  if (rules.length === 0) return jar;
  const paths = new Set(share.methods.map((name) => `${name}.class`));
  const called = [...share.statics, ...share.calls];
  const selects = (path: string, bytes: Buffer): boolean =>
    paths.has(path) || called.some((target) => mayUse(path, bytes, target));
  return (await rewriteJar(build, jar, rules, selects)).jar;
}
