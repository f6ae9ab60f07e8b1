// The messages are those that ART 11 gave.
import { describe, expect, test } from 'vitest';
import { compareVerdicts } from '../../../src/features/compare-jvm/compare-verdicts.js';
import { proveCauses } from '../../../src/features/compare-jvm/experiments.js';

const type = (name, superclass = 'java.lang.Object', interfaces = []) => ({
  name,
  superclass,
  interfaces,
  origin: { label: 'lib.jar' },
});
const classes = [
  type('org.json.JSONObject'),
  type('p.Bean'),
  type('p.Heir', 'p.Base'),
  type('p.Base', undefined, ['javax.tools.Tool']),
];
const device = (isVirtual) => ({
  apiLevel: 30,
  isVirtual,
  replacedClasses: new Map([['org.json.JSONObject', 'lib.jar']]),
});
const CIRCUMSTANCES = {
  code: { classes, find: (name) => classes.find((each) => each.name === name) },
  devices: new Map([
    ['virtual', device(true)],
    ['phone', device(false)],
  ]),
};

const result = (name, verdict, more = {}) => ({
  className: 'p.T',
  name,
  verdict,
  durationMs: 1,
  device: 'phone',
  ...more,
});
function failed(name, trace, more = {}, values = {}) {
  const [, type, message = ''] = /^([\w.$]+)(?:: (.*))?/.exec(trace);
  return result(name, 'failed', {
    failures: [{ type, message, trace, isAssertion: /Assert/.test(type), ...values }],
    ...more,
  });
}
const passing = (...names) => names.map((name) => result(name, 'passed'));
const groups = (onArt, onJvm) =>
  compareVerdicts(onArt, onJvm, CIRCUMSTANCES).causes.map(({ title, differences }) => `${differences.length} ${title}`);
const causeOf = (trace, device = 'phone', values = {}) =>
  compareVerdicts([failed('a', trace, { device }, values)], passing('a'), CIRCUMSTANCES).causes[0];

const noMethod = (member, owner) =>
  `java.lang.NoSuchMethodError: No virtual method ${member} in class L${owner}; or its super classes (declaration of 'x' appears in /apex/core-oj.jar)`;
const noClass = (name) => `java.lang.NoClassDefFoundError: Failed resolution of: L${name};`;
const noAlgorithm = (message) => `java.security.NoSuchAlgorithmException: ${message}`;
const TO_LIST = noMethod('toList()Ljava/util/List;', 'java/util/stream/Stream');

test.each([
  [TO_LIST, 'missing API: java.util.stream.Stream.toList(): List, which came with API 34'],
  [noMethod('getFirst()Ljava/lang/Object;', 'java/util/Stack'), 'which came with API 35'],
  [
    noMethod('<init>([BII)V', 'java/math/BigInteger'),
    'new java.math.BigInteger(byte[], int, int), which came with API 33',
  ],
  [
    noMethod('getModule()Ljava/lang/Module;', 'java/lang/Class'),
    'getModule(): Module, which no API level up to 37 has',
  ],
  [noClass('java/net/http/HttpClient'), 'the package java.net.http, which no API level'],
  [noClass('java/lang/ClassValue'), 'java.lang.ClassValue, which came with API 34'],
  [`a.AssertionError: Unexpected exception\nCaused by: ${TO_LIST}`, 'Stream.toList()'],
  [noMethod('toMap()Ljava/util/Map;', 'org/json/JSONObject'), "the device's own org.json replaces that of lib.jar"],
  ['org.json.JSONException: No value for a\n\tat org.json.JSONObject.get(J)', "the device's own org.json"],
  [noMethod('isRecord()Z', 'java/lang/Class'), 'isRecord(): boolean, which came with API 34'],
  ['java.lang.ClassNotFoundException: p.Heir', 'the package javax.tools'],
  ['a.AssertionError: expected:<Jan 1, 1970, 12:00 AM> but was:<Jan 1, 1970 at 12:00\u202fAM>', 'from ICU'],
  ['a.AssertionError: expected:<10:00 PST> but was:<10:00 GMT-08:00>', 'from ICU'],
  ['java.nio.file.ProviderNotFoundException: Provider not found', 'the file system jar'],
  [noAlgorithm('JKS KeyStore not available'), 'the JDK has the algorithm JKS KeyStore'],
  ['java.security.NoSuchProviderException: no such provider: SUN', 'the security provider SUN'],
  ['java.nio.charset.UnsupportedCharsetException: x-IBM834', 'the charset x-IBM834'],
  ['java.util.regex.PatternSyntaxException: Syntax\n\tat java.util.regex.Pattern.compileImpl(Native Method)', "ICU's"],
  [
    'java.lang.ClassNotFoundException: p.Bean\n\tat p.Own.read(Own.java:1)\n\tat p.Own.loadClass(Own.java:2)',
    'only DEX',
  ],
  ["java.lang.UnsupportedOperationException: can't load this type of class file", 'only DEX'],
  ['javax.xml.parsers.ParserConfigurationException: No validating SAXParser implementation available', 'XML parsers'],
  ['java.lang.AssertionError: expected:</ by zero> but was:<divide by zero>', "an exception's message"],
  [
    'a.AssertionError: expected:<Can not set int field p.B.n to p.C> but was:<field p.B.n has type int, got p.C>',
    'message',
  ],
  ['a.AssertionError: expected [Hôte] but found [H\ufffdte]', 'read as UTF-8'],
  ['a.AssertionError: expected [ip6-localhost/::1] but found [localhost/127.0.0.1]', 'loopback'],
  [
    'java.lang.IllegalArgumentException: Unsupported flags: 256\n\tat java.util.regex.Pattern.<init>(P.java:1)',
    'flags',
  ],
  ['java.lang.UnsatisfiedLinkError: Native library (com/sun/jna/android-x86-64/libjnidispatch.so) not found', 'native'],
  [
    'org.xml.sax.SAXNotRecognizedException: x\n\tat org.apache.harmony.xml.ExpatReader.setFeature(E.java:1)',
    'a feature',
  ],
])('names a cause on any device (%#)', (trace, title) => {
  for (const serial of ['phone', 'virtual']) expect(causeOf(trace, serial).title).toContain(title);
});

test.each([
  ['java.lang.NoClassDefFoundError: org.apache.xalan.processor.TransformerFactoryImpl', {}, 'TransformerFactory'],
  [
    'java.lang.RuntimeException: No XPathFactory implementation found for the object model: http://java.sun.com/jaxp/xpath/dom',
    {},
    'XPathFactory',
  ],
  [noClass('android/os/Looper'), {}, 'android.os.Looper'],
  [noClass('java/util/concurrent/Flow'), {}, 'which API 30 has'],
])('blames the virtual device only there (%#)', (trace, values, lack) => {
  expect(causeOf(trace, 'virtual', values)).toMatchObject({
    kind: 'virtual-device',
    title: expect.stringContaining(lack),
  });
  expect(causeOf(trace, 'phone', values).kind).toBe('unknown');
});

test("a ProtocolException is put down to Android's HTTP client only if that threw it", () => {
  const thrownIn = (frame) =>
    causeOf(`java.net.ProtocolException: unexpected end of stream\n\tat ${frame}.read(A.java:1)`).kind;
  expect(['com.android.okhttp.internal.http.Http1xStream', 'p.Client'].map(thrownIn)).toEqual(['jdk-only', 'unknown']);
});

test('a trait is to blame only if the JVM fails alike with it, and not without', async () => {
  const at = (name, line, message = 'no') =>
    failed(name, `a.AssertionError: ${message}\n\tat p.T.${name}(T.java:${line})`);
  const onArt = ['alike', 'elsewhere', 'otherWords', 'always'].map((name) => at(name, 1));
  const trial = ({ arguments: words }) =>
    Promise.resolve([
      at('always', 1),
      ...(words.length > 0 ? [] : [at('alike', 1), at('elsewhere', 2), at('otherWords', 1, 'x')]),
    ]);
  const proven = await proveCauses(onArt, { classPath: [], arguments: ['-Djava.locale.providers=COMPAT'] }, trial, {});
  expect([...proven].map(([name, { kind }]) => `${name} ${kind}`)).toEqual(['p.T#alike locale-data']);
  const control = () => Promise.resolve([at('always', 1)]);
  expect((await proveCauses(onArt, { classPath: [], arguments: [] }, control, {})).size).toBe(0);
});

test('a refusal that was only logged counts where the parser is then null, and nowhere else', () => {
  const stderr = 'java.lang.UnsupportedOperationException: This parser does not support specification "Unknown"';
  const onNull = (method) =>
    `java.lang.NullPointerException: Attempt to invoke virtual method 'a.B ${method}()' on a null`;
  const kindOf = (trace, more) =>
    compareVerdicts([failed('a', trace, more)], passing('a'), CIRCUMSTANCES).causes[0].kind;
  expect(kindOf(onNull('javax.xml.parsers.SAXParser.getXMLReader'), { stderr })).toBe('jdk-only');
  expect(kindOf(onNull('javax.xml.parsers.SAXParser.getXMLReader'), {})).toBe('unknown');
  expect(kindOf(onNull('p.Bean.size'), { stderr })).toBe('unknown');
});

test.each([
  [noClass('javax/inject/Inject'), {}],
  [noClass('p/Absent'), {}],
  ['java.lang.ClassNotFoundException: p.Absent\n\tat p.Own.loadClass(Own.java:2)', {}],
  [
    'java.lang.ClassNotFoundException: p.Bean\n\tat dalvik.system.BaseDexClassLoader.findClass(A.java:1)\n\tat p.Own.loadClass(Own.java:2)',
    {},
  ],
  [noAlgorithm('Whirlpool MessageDigest not available'), {}],
  ['java.lang.IllegalStateException: p.Point', {}],
  [`a.AssertionError: got ${TO_LIST}`, {}],
  ['a.AssertionError', { expected: '10:00 PST', actual: '11:00 PST' }],
  ['a.AssertionError', { expected: '10:00 GMT+01:00', actual: '10:00 GMT+02:00' }],
  ['a.AssertionError', { expected: 'a, b', actual: 'a b' }],
  [noAlgorithm('TLS SSLContext not available'), {}],
  ['a.AssertionError', { expected: 'Hôte', actual: 'H\ufffdtel' }],
  ['java.lang.IllegalArgumentException: Unsupported flags: 256\n\tat p.Own.<init>(Own.java:1)', {}],
  ['java.lang.UnsatisfiedLinkError: No implementation found for int p.Bean.size()', {}],
])('names no cause where there is doubt (%#)', (trace, values) => {
  expect(causeOf(trace, 'virtual', values).kind).toBe('unknown');
});

describe('groups', () => {
  test('follow a failed initialiser to later tests, and put the largest first', () => {
    const onArt = [
      failed('a', 'a.Odd: at 1'),
      failed('b', `java.lang.ExceptionInInitializerError\nCaused by: ${TO_LIST}\n\tat p.C.<clinit>(C.java:1)`),
      failed('c', 'java.lang.NoClassDefFoundError: p.C'),
      failed('d', 'java.lang.NoClassDefFoundError: <clinit> failed for class p.C; see exception in other thread'),
      failed('e', 'a.Odd: at 2'),
    ];
    expect(groups(onArt, passing(...'abcde'))).toEqual([
      expect.stringMatching(/^3 missing API/),
      '2 failed on ART: Odd: at …',
    ]);
  });

  test('put tests behind a failed set-up or source of cases down to its cause', () => {
    const onArt = [
      failed('initializationError', TO_LIST),
      result('a', 'not-run'),
      failed('m', TO_LIST, { className: 'p.U' }),
    ];
    const onJvm = [...passing('a', 'b[1]'), result('m[1]', 'passed', { className: 'p.U' })];
    expect(groups(onArt, onJvm)).toEqual([expect.stringMatching(/^5 missing API/)]);
  });

  test('put the tests of a suite that could not be made down to its failure', () => {
    const onArt = [failed('initializationError', TO_LIST, { className: 'p.Suite' }), ...passing('a[1]')];
    const onJvm = [...passing('a[1]'), result('a[2]', 'passed', { unit: 'p.Suite' })];
    expect(groups(onArt, onJvm)).toEqual([expect.stringMatching(/^2 missing API/)]);
  });

  test('tell tests that one side lacks from cases that it lacks', () => {
    expect(groups(passing('a[1]', 'mine'), passing('a[1]', 'a[2]', 'x', 'y'))).toEqual([
      '2 only the JVM has these tests',
      '1 only ART has these tests',
      '1 only the JVM has these cases of a test that both run',
    ]);
  });

  test('put the cases that a crash cut off down to the crash', () => {
    const onArt = [result('a[1]', 'crashed', { reason: 'SIGABRT' }), result('b', 'not-run')];
    expect(groups(onArt, passing('a[1]', 'a[2]'))).toEqual(['2 crashed on ART: SIGABRT', '1 not run on ART']);
  });

  test('a known failure counts as a failure, and those of both sides are counted', () => {
    const known = { verdict: 'skipped', known: { reason: 'why', verdict: 'failed' } };
    const onArt = [failed('a', TO_LIST, known), failed('b', 'a.E', known)];
    const event = compareVerdicts(onArt, [...passing('a'), failed('b', 'a.E')], CIRCUMSTANCES);
    expect(event).toMatchObject({ compared: 2, failedOnBoth: 1, causes: [{ kind: 'missing-api', differences: [0] }] });
  });
});
