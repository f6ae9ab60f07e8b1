// Java APIs that test libraries use, that some or all Android versions lack, and that d8 does not supply.
import type { Redirect } from './rules.js';

const HELP = 'dev/artrun/shims';

function type(name: string, until?: number): Redirect {
  const [from, simpleName] = [name.replaceAll('.', '/'), name.slice(name.lastIndexOf('.') + 1)];
  return { kind: 'type', from, to: `${HELP}/${simpleName}`, gives: simpleName, needs: ['backports'], until };
}

/** `owners` and `descriptor` are regular expressions, the second for the start of a descriptor after its `(`. */
function method(gives: string, owners: string, descriptor: string, until?: number): Redirect {
  const from = String.raw`javax?/${owners}\.${/\.(\w+)/.exec(gives)?.[1]}\(${descriptor}.*`;
  return { kind: 'call', from, to: `${HELP}/Backports`, gives, needs: ['backports'], until };
}

const CHARSET = 'Ljava/nio/charset/Charset;';
const COLLECTIONS = String.raw`util/(concurrent/)?\w+`;
const INPUT_STREAMS = String.raw`io/\w*InputStream`;

export const BACKPORTS: Redirect[] = [
  type('java.lang.ClassValue', 34),
  method('AtomicBoolean.getPlain', 'util/concurrent/atomic/AtomicBoolean', '', 33),
  method('AtomicBoolean.setPlain', 'util/concurrent/atomic/AtomicBoolean', '', 33),
  method('ByteArrayOutputStream.toString(Charset)', 'io/ByteArrayOutputStream', CHARSET, 33),
  method('CharSequence.isEmpty', 'lang/(CharSequence|StringBuilder|StringBuffer)', '', 35),
  method('Class.getPackageName', 'lang/Class', '', 31),
  method('Class.isRecord', 'lang/Class', '', 34),
  method('Collection.toArray(IntFunction)', COLLECTIONS, 'Ljava/util/function/IntFunction;', 33),
  method('Collectors.toUnmodifiableList', 'util/stream/Collectors', '', 33),
  method('Collectors.toUnmodifiableSet', 'util/stream/Collectors', '', 33),
  method('ConcurrentHashMap.keySet', 'util/concurrent/ConcurrentHashMap', String.raw`\).*KeySetView`, 28),
  method('Enumeration.asIterator', 'util/Enumeration', '', 33),
  method('Files.readString', 'nio/file/Files', ''),
  method('Files.writeString', 'nio/file/Files', ''),
  method('InputStream.readAllBytes', INPUT_STREAMS, '', 33),
  method('InputStream.readNBytes', INPUT_STREAMS, '', 33),
  method('InputStream.transferTo', INPUT_STREAMS, '', 33),
  method('List.getFirst', 'util/(Array)?List', '', 35),
  method('List.getLast', 'util/(Array)?List', '', 35),
  method('Path.of', 'nio/file/Path', '', 34),
  method('SourceVersion.isName', 'lang/model/SourceVersion', ''),
  method('Stream.iterate', 'util/stream/Stream', 'Ljava/lang/Object;Ljava/util/function/Predicate;', 34),
  method('Stream.takeWhile', 'util/stream/Stream', '', 34),
  method('Stream.toList', 'util/stream/Stream', '', 34),
  method('String.formatted', 'lang/String', '', 34),
  method('String.lines', 'lang/String', '', 33),
  method('Type.getTypeName', String.raw`lang/reflect/\w*Type\w*`, '', 28),
  method('URLDecoder.decode', 'net/URLDecoder', `Ljava/lang/String;${CHARSET}`, 33),
  method('URLEncoder.encode', 'net/URLEncoder', `Ljava/lang/String;${CHARSET}`, 33),
];

/** No type, which the code under test would have to share. */
export const FOR_TEST_SOURCES = BACKPORTS.filter(({ kind }) => kind === 'call');

export const FOR_JUNIT_6: Redirect[] = [
  ...FOR_TEST_SOURCES,
  method('ServiceLoader.stream', 'util/ServiceLoader', '', 35),
  { ...type('java.util.ServiceLoader.Provider', 35), from: String.raw`java/util/ServiceLoader\$Provider` },
  method('Runtime.version', 'lang/Runtime', ''),
  { ...type('java.lang.Runtime.Version'), from: String.raw`java/lang/Runtime\$Version` },
].map((redirect) => ({ ...redirect, gives: 'the methods of Java 17 that it calls' }));

export const JAVA_PATTERNS: Redirect = {
  ...method('Pattern.compile', 'util/regex/Pattern', ''),
  gives: "Java's reading of its regular expressions",
};

const ANNOTATED: Pick<Redirect, 'gives' | 'needs'> = { gives: 'AnnotatedType', needs: ['annotated-types'] };

export const ANNOTATED_TYPES: Redirect[] = [
  {
    kind: 'call',
    from: String.raw`java/lang/(Class|reflect/(Parameter|Executable|Method|Constructor))\.getAnnotated(Type|ReturnType|Superclass|Interfaces)\(.*`,
    to: `${HELP}/AnnotatedTypes`,
    ...ANNOTATED,
  },
  { kind: 'type', from: String.raw`java/lang/reflect/(Annotated\w*Type\w*)`, to: `${HELP}/$1`, ...ANNOTATED },
];

/** Groovy's invokedynamic needs SwitchPoint, and more of method handles than ART has. */
export const GROOVY_CALLS: Redirect = {
  ...type('java.lang.invoke.SwitchPoint'),
  gives: 'plain calls in place of invokedynamic',
  needs: ['backports', 'groovy'],
};

/** Android has only the property listeners of this package. */
export const JAVA_BEANS: Redirect = {
  kind: 'type',
  from: String.raw`java/beans/(Introspect\w+|BeanInfo|\w+Descriptor)`,
  to: 'com/googlecode/openbeans/$1',
  gives: 'OpenBeans for java.beans',
  needs: ['beans'],
};
